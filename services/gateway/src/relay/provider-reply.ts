import { once } from "node:events";
import type { ServerResponse } from "node:http";
import type { Dispatcher } from "undici";
import type { Adapter } from "../adapters/adapter.ts";
import { decodeBody } from "../read/body.ts";
import { replyHeaders } from "./headers.ts";
import { ReplyReader } from "./reply-reader.ts";

const MAX_ERROR_MB = 1;

/** A reply that is arriving from a provider. It can be held, and then or at once be passed on, byte for byte. */
export class ProviderReply {
  readonly status: number;
  /** Null if the reply is only relayed. */
  readonly reader: ReplyReader | null;
  readonly #upstream: Dispatcher.ResponseData;
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #held: Buffer[] = [];

  constructor(upstream: Dispatcher.ResponseData, readWith: Adapter | undefined) {
    this.status = upstream.statusCode;
    this.reader = readWith ? new ReplyReader(readWith, upstream.statusCode, upstream.headers) : null;
    this.#upstream = upstream;
    this.#chunks = upstream.body[Symbol.asyncIterator]();
  }

  /** Reads the rest of the reply into memory. */
  async hold(): Promise<void> {
    for (let chunk = await this.#next(); chunk; chunk = await this.#next()) this.#held.push(chunk);
  }

  /** Holds an error reply, and returns its body. It is empty if it cannot be decoded. */
  async errorText(): Promise<string> {
    await this.hold();
    const encoding = this.#upstream.headers["content-encoding"]?.toString();
    return decodeBody(Buffer.concat(this.#held), encoding, MAX_ERROR_MB).then(String, () => "");
  }

  /**
   * Sends what is held, and the rest as it comes. The agent may call again, at any gateway, as soon as it has the
   * whole reply, so `record` is awaited before the last byte is sent. It may be called more than once.
   */
  async passOn(response: ServerResponse, signal: AbortSignal, record: () => Promise<void>): Promise<void> {
    response.writeHead(this.status, replyHeaders(this.#upstream.headers));
    const held = this.#held.length > 0 ? Buffer.concat(this.#held.splice(0)) : null;
    if (!held && this.#upstream.body.readableLength === 0) response.flushHeaders();
    for (let chunk = held ?? (await this.#next()); chunk; chunk = await this.#next()) {
      if (this.reader?.isComplete) await record();
      if (!response.write(chunk)) await once(response, "drain", { signal });
    }
    await record();
    response.end();
  }

  async #next(): Promise<Buffer | null> {
    const { done, value } = await this.#chunks.next();
    if (done) return null;
    await this.reader?.read(value);
    return value;
  }
}
