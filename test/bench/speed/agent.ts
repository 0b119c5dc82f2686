import { Client } from "undici";
import { Author, POLICY } from "./steps.ts";

export interface Route {
  url: string;
  headers?: Record<string, string>;
}

const TOOLS = [{ type: "function", function: { name: "bash", parameters: { type: "object" } } }];
const CLOSING = "]}";
const MOST_BYTES = 300_000;

/** One run on Chat Completions, which sends its whole history with every call. */
export class Agent {
  steps = 0;
  /** The size of its next request. */
  bytes: number;
  readonly #author: Author;
  readonly #client: Client;
  readonly #headers: Record<string, string>;
  /** Its next request, which grows in place so that the driver spends next to nothing on a call. */
  readonly #request = Buffer.allocUnsafe(MOST_BYTES);

  constructor(
    readonly runId: string,
    { url, headers }: Route,
  ) {
    this.#author = new Author(runId);
    this.#client = new Client(url);
    this.#headers = {
      "content-type": "application/json",
      authorization: "Bearer dummy-key-for-benchmarks",
      "x-onbook-run": runId,
      ...headers,
    };
    const messages = [
      { role: "system", content: POLICY },
      { role: "user", content: this.#author.task() },
    ];
    this.bytes = this.#request.write(JSON.stringify({ model: "bench", tools: TOOLS, messages }));
  }

  /** Makes one call. Returns the milliseconds until it reached the provider, and until its answer was back. */
  async call(): Promise<{ reached: number; took: number }> {
    const request = { path: "/v1/chat/completions", method: "POST", headers: this.#headers };
    const body = this.#request.subarray(0, this.bytes);
    const began = process.hrtime.bigint();
    const response = await this.#client.request({ ...request, body });
    const text = await response.body.text();
    const took = Number(process.hrtime.bigint() - began) / 1e6;
    if (response.statusCode !== 200) throw new Error(`A call was answered ${response.statusCode}: ${text}`);
    const { message } = JSON.parse(text).choices[0];
    const result = {
      role: "tool",
      tool_call_id: message.tool_calls[0].id,
      content: this.#author.observation().text,
    };
    const end = this.bytes - CLOSING.length;
    this.bytes =
      end + this.#request.write(`,${JSON.stringify(message)},${JSON.stringify(result)}${CLOSING}`, end);
    this.steps++;
    // All processes of a machine share this clock.
    return { reached: Number(BigInt(`${response.headers["x-arrived-ns"]}`) - began) / 1e6, took };
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
