import { once } from "node:events";
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import type { Adapter } from "../adapters/adapter.ts";
import { UNCOUNTED_REPLY_BYTES } from "../load/body-memory.ts";
import type { ReplyLease } from "../load/reply-lease.ts";
import { Spacing } from "../load/spacing.ts";
import { Turns } from "../load/turns.ts";
import { decodeBody } from "../read/body.ts";
import { decoder } from "../read/encoding.ts";
import { MB } from "../settings.ts";
import { Chunks } from "./chunks.ts";
import { replyHeaders } from "./headers.ts";
import { ReplyReader } from "./reply-reader.ts";

/** A longer reply is passed on unchecked. A stream of 64,000 tokens has about half of this. */
const MAX_HELD_BYTES = 16 * MB;
const MAX_ERROR_MB = 1;
export const KEEP_ALIVE_MS = 5000;
/** A client that takes nothing of its reply for this long is cut off, and its call's memory is freed. */
export const MAX_UNREAD_MS = 5 * 60_000;

/** A model's stream comes in far smaller chunks. */
const BULK_BYTES = 16 * 1024;
const bulkTurns = new Turns();
/** Recording a reply that keeps this much takes several milliseconds, and one of megabytes takes tens. */
const SLOW_TO_RECORD_BYTES = MB / 4;
const slowRecords = new Spacing();

interface HttpResponse {
  statusCode: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** A reply that is arriving from a provider. It can be held, and then or at once be passed on, byte for byte. */
export class ProviderReply {
  readonly status: number;
  /** Null if the reply is only relayed. */
  readonly reader: ReplyReader | null;
  readonly lease: ReplyLease;
  /** Set if holding stopped at its limit, or for lack of room. */
  isTooLargeToHold = false;
  #heldBytes = 0;
  readonly #upstream: HttpResponse;
  readonly #chunks: Chunks;
  readonly #held: Buffer[] = [];

  constructor(upstream: HttpResponse, readWith: Adapter | undefined, lease: ReplyLease) {
    this.status = upstream.statusCode;
    this.reader = readWith ? new ReplyReader(readWith, upstream.statusCode, upstream.headers, lease) : null;
    this.#upstream = upstream;
    this.lease = lease;
    this.#chunks = new Chunks(upstream.body);
  }

  get headers(): IncomingHttpHeaders {
    return this.#upstream.headers;
  }

  /**
   * Reads the reply into memory, and says whether all of it is there. It stops early at `isEnough` and at the limit.
   * It never rejects: a reply that breaks off does so for the agent too, when it is passed on.
   */
  async hold(isEnough: () => boolean = () => false): Promise<boolean> {
    try {
      while (!isEnough() && !this.isTooLargeToHold) {
        const chunk = this.reader?.isComplete ? null : await this.#chunks.next();
        if (!chunk) return true;
        await this.#read(chunk);
        this.#held.push(chunk);
        this.#heldBytes += chunk.length;
        this.isTooLargeToHold = this.#heldBytes > MAX_HELD_BYTES || !this.lease.covers(this.#heldBytes);
        // A reply that cannot be read cannot be checked.
        if (this.#heldBytes > UNCOUNTED_REPLY_BYTES && !this.reader?.understood) break;
      }
    } catch {
      // The chunks fail again for whoever reads on.
    }
    return false;
  }

  /** Holds an error reply, and returns its body. It is empty if it cannot be decoded. */
  async errorText(): Promise<string> {
    await this.hold();
    return decodeBody(Buffer.concat(this.#held), this.#encoding, MAX_ERROR_MB).then(String, () => "");
  }

  /** What is held, and the rest as it comes, for a stage that takes the reply over. `reader` reads no more of it. */
  async *chunks(): AsyncGenerator<Buffer> {
    yield* this.#held.splice(0);
    for (let chunk = await this.#chunks.next(); chunk; chunk = await this.#chunks.next()) yield chunk;
  }

  /** Gives up a reply that the agent will not get. */
  discard(): void {
    this.#upstream.body.destroy();
  }

  /**
   * While a stream is held, sends the agent bytes that it ignores, until the function returned is called.
   * The headers must then go out before it is known which reply follows, so they name no length or encoding.
   */
  keepAlive(response: ServerResponse): () => void {
    const bytes = this.reader?.keepAlive;
    if (!bytes) return () => {};
    const timer = setInterval(() => {
      const { "content-length": _length, "content-encoding": _encoding, ...headers } = this.#upstream.headers;
      if (!response.headersSent) response.writeHead(this.status, replyHeaders(headers));
      response.write(bytes);
    }, KEEP_ALIVE_MS);
    return () => clearInterval(timer);
  }

  /**
   * Sends what is held, and the rest as it comes. The agent may call again, at any gateway, as soon as it has the
   * whole reply, so `record` is awaited before the last byte is sent. It may be called more than once.
   */
  async passOn(response: ServerResponse, signal: AbortSignal, record: () => Promise<void>): Promise<void> {
    signal.throwIfAborted();
    let turn: Promise<void> | undefined;
    const recordInTurn = (): Promise<void> => {
      if ((this.reader?.keptBytes ?? 0) < SLOW_TO_RECORD_BYTES) return record();
      turn ??= slowRecords.take(this.lease.caller);
      return turn.then(record);
    };
    const output = decoder(response.headersSent ? this.#encoding : undefined, (piece) =>
      response.write(piece) ? undefined : drained(response, signal),
    );
    if (!response.headersSent) response.writeHead(this.status, replyHeaders(this.#upstream.headers));
    const held = this.#held.length > 1 ? Buffer.concat(this.#held.splice(0)) : this.#held.pop();
    if (!held && !this.#chunks.hasArrived) response.flushHeaders();
    const send = (chunk: Buffer): Promise<void> | void =>
      this.reader?.isComplete ? recordInTurn().then(() => output.write(chunk)) : output.write(chunk);
    if (held) await send(held);
    await this.#chunks.handTo((chunk) => {
      const reading = this.#read(chunk);
      return reading ? reading.then(() => send(chunk)) : send(chunk);
    });
    await recordInTurn();
    await output.end();
    response.end();
  }

  /** Node reads up to 2 MB from each socket in a round, so replies that come in bulk would keep other callers waiting. */
  #read(chunk: Buffer): Promise<void> | void {
    const turn = chunk.length >= BULK_BYTES && bulkTurns.take(this.lease.caller);
    return turn instanceof Promise ? turn.then(() => this.reader?.read(chunk)) : this.reader?.read(chunk);
  }

  get #encoding(): string | undefined {
    return this.#upstream.headers["content-encoding"]?.toString();
  }
}

async function drained(response: ServerResponse, signal: AbortSignal): Promise<void> {
  if (!response.writableNeedDrain) return;
  const timer = setTimeout(() => response.destroy(), MAX_UNREAD_MS);
  await once(response, "drain", { signal }).finally(() => clearTimeout(timer));
}
