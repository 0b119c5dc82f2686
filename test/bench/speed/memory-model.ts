// A Messages server that answers every review after a delay, with two edits and silence. It prints "ready" and its URL.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Author } from "./steps.ts";

const delayMs = Number(process.argv[2]);
const author = new Author("memory-model");
const usage = { input_tokens: 1000, cache_read_input_tokens: 4000, output_tokens: 200 };
let [calls, bytes] = [0, 0];

function message(): string {
  const edits = ["memory_update_status", "memory_save_knowledge"].map((name) => ({
    ...{ type: "tool_use", id: `toolu_${author.id()}`, name },
    input: { content: author.text(200) },
  }));
  const content = [{ type: "text", text: "<no_intervention/>" }, ...edits];
  return JSON.stringify({ id: author.id(), role: "assistant", content, stop_reason: "tool_use", usage });
}

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  if (request.url === "/metrics") return void response.end(`calls ${calls}\nbytes ${bytes}\n`);
  const answer = (): void => {
    calls++;
    response.setHeader("content-type", "application/json").end(message());
  };
  request.on("data", (chunk) => (bytes += chunk.length));
  request.on("end", () => setTimeout(answer, delayMs));
});
server.listen(0, "127.0.0.1", 8192, () =>
  console.log(`ready http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
