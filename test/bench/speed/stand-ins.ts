// The processes around Onbook in a benchmark. Each prints "ready" and its URL.
import { once } from "node:events";
import { Agent, createServer, type RequestListener, request as send } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { relay } from "../../../packages/log/bench/bare.ts";
import { heavyCaller } from "./heavy-caller.ts";
import { Author } from "./steps.ts";

const [role, ...args] = process.argv.slice(2);
const author = new Author(role);
const CHUNK_EVERY_MS = 50;
/** So that the first chunk travels alone, as a model's does. */
const REST_AFTER_MS = 10;

/** A streamed reply of at least that size, which is written no faster than it is read. */
function longStream(megabytes: number): Readable {
  const event = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: author.text(1000) } }] })}\n\n`;
  return Readable.from([...Array(16 * megabytes).fill(Buffer.from(event.repeat(64))), "data: [DONE]\n\n"]);
}

/** A chat server that counts its calls and their bytes, and says both at /metrics. */
function chat(): RequestListener {
  let [calls, bytes] = [0, 0];
  return (request, response) => {
    if (request.url === "/metrics") return void response.end(`calls ${calls}\nbytes ${bytes}\n`);
    response.setHeader("x-arrived-ns", `${process.hrtime.bigint()}`);
    const megabytes = Number(request.headers["x-reply-mb"]);
    if (megabytes) return void request.resume().on("end", () => longStream(megabytes).pipe(response));
    const answer = (): void => {
      const choices = [{ index: 0, message: { role: "assistant", ...act() }, finish_reason: "tool_calls" }];
      const usage = { prompt_tokens: 5000, completion_tokens: 200, total_tokens: 5200 };
      calls++;
      response.setHeader("content-type", "application/json");
      response.end(
        JSON.stringify({ id: author.id(), object: "chat.completion", model: "bench", choices, usage }),
      );
    };
    request.on("data", (chunk) => (bytes += chunk.length));
    request.on("end", answer);
  };
}

const called = (id: string, name: string, given: string): object => ({
  id,
  type: "function",
  function: { name, arguments: given },
});

function act(): { content: string; tool_calls: object[] } {
  const { text, toolCalls } = author.action();
  return { content: text, tool_calls: toolCalls.map((call) => called(call.id, call.name, call.arguments)) };
}

/**
 * Streams each reply as text and then a tool call. After `/hold`, streams stop at their first chunk. `/go?CHUNKS` gives
 * each of those that many more, a word at a time.
 */
function streaming(): RequestListener {
  let held: ((chunks: number) => void)[] | null = null;
  return (request, response) => {
    const [path, query] = (request.url ?? "").split("?");
    if (path === "/hold" || path === "/go") {
      // Spread out, as the streams of a real fleet are not in step.
      for (const [index, go] of held?.entries() ?? []) setTimeout(go, index % CHUNK_EVERY_MS, Number(query));
      held = path === "/hold" ? [] : null;
      return void response.end();
    }
    const head = { id: author.id(), object: "chat.completion.chunk", created: 1, model: "bench" };
    const event = (delta: object, finish_reason: string | null = null): string =>
      `data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
    const { content, tool_calls } = act();
    const end = (): void =>
      void response.end(
        `${event({ tool_calls: [{ index: 0, ...tool_calls[0] }] })}${event({}, "tool_calls")}data: [DONE]\n\n`,
      );
    const go = (chunks: number): void => {
      let left = chunks;
      const timer = setInterval(() => {
        if (left-- > 0) return void response.write(event({ content: ` w${left}` }));
        clearInterval(timer);
        end();
      }, CHUNK_EVERY_MS);
    };
    request.resume().on("end", () => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.write(event({ role: "assistant", content: `So: ${content}` }));
      if (held) held.push(go);
      else setTimeout(end, REST_AFTER_MS);
    });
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
  provider: () => serve(chat()),
  "streaming-provider": () => serve(streaming()),
  "heavy-caller": () => serve(heavyCaller(args[0])),
  pipe: () => serve(pipe(args[0])),
  relay: () => relay(args[0], args[1], args[2]).then(() => ""),
};
console.log(`ready ${await ROLES[role]()}`);
