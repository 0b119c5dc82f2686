import { finished } from "node:stream/promises";
import { Client, type Dispatcher } from "undici";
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
    stream = false,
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
    this.bytes = this.#request.write(
      JSON.stringify({ model: "bench", tools: TOOLS, ...(stream && { stream }), messages }),
    );
  }

  /** Makes one call. Returns the milliseconds until it reached the provider, and until its answer was back. */
  async call(): Promise<{ reached: number; took: number }> {
    const began = process.hrtime.bigint();
    const response = await this.#send();
    const text = await response.body.text();
    const took = Number(process.hrtime.bigint() - began) / 1e6;
    this.#goOn(JSON.parse(text).choices[0].message);
    // All processes of a machine share this clock.
    return { reached: Number(BigInt(`${response.headers["x-arrived-ns"]}`) - began) / 1e6, took };
  }

  /** Makes one streamed call. Returns the milliseconds until the first byte of its body, and its chunks of text. */
  async stream(onOpen?: () => void): Promise<{ firstByte: number; chunks: number }> {
    const began = performance.now();
    const { body } = await this.#send();
    const pieces: Buffer[] = [];
    let firstByte = 0;
    body.on("data", (piece) => {
      if (pieces.push(piece) > 1) return;
      firstByte = performance.now() - began;
      onOpen?.();
    });
    await finished(body);
    const deltas = Buffer.concat(pieces)
      .toString()
      .split("\n\n")
      .flatMap((event) =>
        event.startsWith("data: {") ? (JSON.parse(event.slice(6)).choices[0]?.delta ?? []) : [],
      );
    const texts = deltas.flatMap(({ content }) => content || []);
    const [{ index: _index, ...call }] = deltas.flatMap((delta) => delta.tool_calls ?? []);
    this.#goOn({ role: "assistant", content: texts.join(""), tool_calls: [call] });
    return { firstByte, chunks: texts.length };
  }

  async #send(): Promise<Dispatcher.ResponseData> {
    const request = { path: "/v1/chat/completions", method: "POST", headers: this.#headers };
    const response = await this.#client.request({ ...request, body: this.#request.subarray(0, this.bytes) });
    if (response.statusCode === 200) return response;
    throw new Error(`A call was answered ${response.statusCode}: ${await response.body.text()}`);
  }

  #goOn(message: { role: string; content: string; tool_calls: { id: string }[] }): void {
    const result = {
      role: "tool",
      tool_call_id: message.tool_calls[0].id,
      content: this.#author.observation().text,
    };
    const end = this.bytes - CLOSING.length;
    this.bytes =
      end + this.#request.write(`,${JSON.stringify(message)},${JSON.stringify(result)}${CLOSING}`, end);
    this.steps++;
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
