import type { ServerResponse } from "node:http";
import { Readable } from "node:stream";
import type { Usage } from "@onbook/schemas";
import type { Adapter, Provider, StreamFormat } from "../adapters/adapter.ts";
import { noRoom } from "../load/body-memory.ts";
import { type Decoder, decoder } from "../read/encoding.ts";
import { KEEP_ALIVE_MS, ProviderReply } from "../relay/provider-reply.ts";
import { streamFormatOf } from "../relay/reply-reader.ts";
import { MB } from "../settings.ts";
import { alternativesIn, firstForbidden, refusalOf, type Withheld } from "./forbidden.ts";
import type { Enforcer } from "./lessons.ts";
import { StreamGate } from "./stream-gate.ts";

/** Several times what any model writes. A longer reply is refused, since it could hold any call. */
const MAX_GATED_MB = 64;
const TOO_LARGE = `Onbook withheld the model's reply: it is over ${MAX_GATED_MB} MB, and so cannot be checked against the lessons that an operator enforces.`;

export interface GateOptions {
  adapter: Adapter;
  provider: Provider;
  enforcer: Enforcer;
  /** That of a refusal. */
  status: number;
  response: ServerResponse;
  /** The adapter that reads what the agent gets, if that is to be recorded. */
  readWith: Adapter | undefined;
  /**
   * `withheld` is null for a reply that is too large. `passedUsage` is what the part that the agent got reports.
   * Returns whether the agent has something to gain from calling again.
   */
  onRefusal(withheld: Withheld | null, passedUsage: Usage | null): boolean;
}

/**
 * The reply as the agent may have it: as it is, or with an error in place of a forbidden call. That is the whole reply if
 * nothing has been sent yet, and otherwise the stream's last event.
 */
export async function gatedReply(reply: ProviderReply, options: GateOptions): Promise<ProviderReply> {
  if (reply.status >= 300) return reply;
  const gate = new Gate(reply, options);
  if (!gate.canDecode) return reply;
  const output = gate.output();
  const stopKeepAlive = reply.keepAlive(options.response);
  const first = await output.next().finally(stopKeepAlive);
  async function* all(): AsyncGenerator<Uint8Array> {
    if (!first.done) yield first.value;
    yield* output;
  }
  const body = Readable.from(all(), { objectMode: false });
  return new ProviderReply({ ...gate.head, body }, options.readWith, reply.lease);
}

/** Decodes a reply, and lets it through as a stream or as one document, whichever it turns out to be. */
class Gate {
  /** Final once `output` has yielded. */
  head: { statusCode: number; headers: ProviderReply["headers"] };
  readonly #reply: ProviderReply;
  readonly #options: GateOptions;
  readonly #decoding: Decoder | null = null;
  /** The bytes as they came and as they were decoded, unless the reply is a stream. */
  readonly #raw: Buffer[] = [];
  readonly #pieces: Uint8Array[] = [];
  /** Undefined until the first bytes have shown it, and null for a document. */
  #format: StreamFormat | null | undefined;
  #stream: StreamGate | null = null;
  #size = 0;
  #hasSent = false;

  constructor(reply: ProviderReply, options: GateOptions) {
    this.#reply = reply;
    this.#options = options;
    this.head = { statusCode: reply.status, headers: reply.headers };
    try {
      this.#decoding = decoder(reply.headers["content-encoding"]?.toString(), (piece) => this.#take(piece));
    } catch {
      // The encoding is unknown.
    }
  }

  get canDecode(): boolean {
    return this.#decoding !== null;
  }

  /** Throws if the reply breaks off, and what was held is then never sent. */
  async *output(): AsyncGenerator<Uint8Array> {
    let sentAt = performance.now();
    try {
      for await (const chunk of this.#reply.chunks()) {
        if (!this.#stream) this.#raw.push(chunk);
        await this.#decoding?.write(chunk);
        const stream = this.#stream;
        if (stream?.withheld) return yield this.#refusal(stream.withheld);
        const isDue = performance.now() - sentAt > KEEP_ALIVE_MS;
        if (!stream || !(stream.isWorthSending || isDue)) continue;
        const ready = stream.takeReady();
        const bytes = ready.length > 0 ? ready : isDue && this.#format?.keepAlive;
        if (!bytes) continue;
        this.#hasSent = true;
        yield Buffer.from(bytes);
        sentAt = performance.now();
      }
      if (this.#size > 0) await this.#decoding?.end();
    } catch (error) {
      if (this.#size <= MAX_GATED_MB * MB) throw error;
      return yield this.#refusal(null);
    } finally {
      this.#reply.discard();
    }
    this.#stream?.end();
    const withheld = this.#stream ? this.#stream.withheld : this.#forbiddenInDocument();
    yield withheld ? this.#refusal(withheld) : (this.#stream?.takeReady() ?? Buffer.concat(this.#raw));
  }

  #take(piece: Uint8Array): void {
    const { adapter, enforcer } = this.#options;
    this.#size += piece.length;
    if (this.#size > MAX_GATED_MB * MB) throw new RangeError(TOO_LARGE);
    const kept = this.#stream ? this.#stream.keptBytes + piece.length : this.#size;
    if (!this.#reply.lease.covers(kept)) throw noRoom();
    this.#pieces.push(piece);
    if (this.#format === undefined) this.#format = streamFormatOf(adapter, this.head.headers, piece);
    if (!this.#format) return;
    if (!this.#stream) {
      this.#stream = new StreamGate(adapter, this.#format, enforcer);
      // Events are sent as they were decoded, and an error may follow them.
      const { "content-length": _length, "content-encoding": _encoding, ...headers } = this.head.headers;
      this.head.headers = headers;
    }
    for (const next of this.#pieces.splice(0)) this.#stream.feed(next);
  }

  #forbiddenInDocument(): Withheld | null {
    const { adapter, enforcer } = this.#options;
    try {
      return firstForbidden(adapter, alternativesIn(adapter, Buffer.concat(this.#pieces)), enforcer);
    } catch (error) {
      if (error instanceof SyntaxError) return null;
      throw error;
    }
  }

  #refusal(withheld: Withheld | null): Buffer {
    const { adapter, provider, status, response, onRefusal } = this.#options;
    const message = withheld ? refusalOf(withheld) : TOO_LARGE;
    const stream = this.#hasSent || response.headersSent ? this.#stream : null;
    const invitesRetry = onRefusal(withheld, stream?.passedUsage ?? null);
    if (stream) {
      const error = adapter.streamError({ message, replyId: withheld?.reply.id ?? null, invitesRetry });
      return Buffer.concat([stream.takeReady(), Buffer.from(error)]);
    }
    this.head = { statusCode: status, headers: { "content-type": "application/json" } };
    return Buffer.from(JSON.stringify(provider.errorBody(status, "invalid_request_error", message)));
  }
}
