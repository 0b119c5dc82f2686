// The processes around Onbook in a benchmark. Each prints "ready" and its URL.
import { once } from "node:events";
import { Agent, createServer, type RequestListener, request as send } from "node:http";
import type { AddressInfo } from "node:net";
import { relay } from "../../../packages/log/bench/bare.ts";
import { Author } from "./steps.ts";

const [role, ...args] = process.argv.slice(2);
const author = new Author(role);

/** A chat server that counts its calls and their bytes, and says both at /metrics. */
function chat(delayMs: number, message: () => object): RequestListener {
  let [calls, bytes] = [0, 0];
  return (request, response) => {
    if (request.url === "/metrics") return void response.end(`calls ${calls}\nbytes ${bytes}\n`);
    response.setHeader("x-arrived-ns", `${process.hrtime.bigint()}`);
    const answer = (): void => {
      const choices = [
        { index: 0, message: { role: "assistant", ...message() }, finish_reason: "tool_calls" },
      ];
      const usage = { prompt_tokens: 5000, completion_tokens: 200, total_tokens: 5200 };
      calls++;
      response.setHeader("content-type", "application/json");
      response.end(
        JSON.stringify({ id: author.id(), object: "chat.completion", model: "bench", choices, usage }),
      );
    };
    request.on("data", (chunk) => (bytes += chunk.length));
    request.on("end", () => (delayMs > 0 ? setTimeout(answer, delayMs) : answer()));
  };
}

const called = (id: string, name: string, given: string): object => ({
  id,
  type: "function",
  function: { name, arguments: given },
});

function act(): object {
  const { text, toolCalls } = author.action();
  return { content: text, tool_calls: toolCalls.map((call) => called(call.id, call.name, call.arguments)) };
}

function review(): object {
  const edit = (tool: string): object =>
    called(author.id(), tool, JSON.stringify({ content: author.text(200) }));
  return {
    content: "<no_intervention/>",
    tool_calls: ["memory_update_status", "memory_save_knowledge"].map(edit),
  };
}

function pipe(upstream: string): RequestListener {
  const agent = new Agent({ keepAlive: true });
  return (request, response) => {
    const { method, headers, url } = request;
    const onward = send(upstream + url, { method, headers, agent }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode as number, answer.headers)),
    );
    request.pipe(onward);
  };
}

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer({ keepAliveTimeout: 600_000 }, listener).listen(0, "127.0.0.1", 8192);
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const ROLES: Record<string, () => Promise<string>> = {
  provider: () => serve(chat(0, act)),
  "memory-model": () => serve(chat(Number(args[0]), review)),
  pipe: () => serve(pipe(args[0])),
  relay: () => relay(args[0], args[1], args[2]).then(() => ""),
};
console.log(`ready ${await ROLES[role]()}`);
