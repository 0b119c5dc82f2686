import { Client } from "undici";
import { Author, POLICY } from "./steps.ts";

export interface Route {
  url: string;
  headers?: Record<string, string>;
}

const TOOLS = [{ type: "function", function: { name: "bash", parameters: { type: "object" } } }];
const CLOSING = Buffer.from("]}");

/** One run on Chat Completions, which sends its whole history with every call. */
export class Agent {
  steps = 0;
  readonly #author: Author;
  readonly #client: Client;
  readonly #headers: Record<string, string>;
  /** The request without its closing brackets, so that the driver spends next to nothing on a call. */
  #history: Buffer;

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
    this.#history = Buffer.from(JSON.stringify({ model: "bench", tools: TOOLS, messages }).slice(0, -2));
  }

  /** The size of its next request. */
  get bytes(): number {
    return this.#history.length + CLOSING.length;
  }

  /** Makes one call, and returns how many milliseconds that took. */
  async call(): Promise<number> {
    const request = { path: "/v1/chat/completions", method: "POST", headers: this.#headers };
    const body = Buffer.concat([this.#history, CLOSING]);
    const began = performance.now();
    const response = await this.#client.request({ ...request, body });
    const text = await response.body.text();
    const took = performance.now() - began;
    if (response.statusCode !== 200) throw new Error(`A call was answered ${response.statusCode}: ${text}`);
    const { message } = JSON.parse(text).choices[0];
    const result = {
      role: "tool",
      tool_call_id: message.tool_calls[0].id,
      content: this.#author.observation().text,
    };
    this.#history = Buffer.concat([
      this.#history,
      Buffer.from(`,${JSON.stringify(message)},${JSON.stringify(result)}`),
    ]);
    this.steps++;
    return took;
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
