import type { IncomingHttpHeaders } from "node:http";
import { type Assembler, type Dialect, type Fields, fieldsOf, type Reply } from "@onbook/transcripts";
import type { Adapter, StreamFormat } from "../adapters/adapter.ts";
import { type Decoder, decoder } from "../read/encoding.ts";
import { MB } from "../settings.ts";

/** Far more than any model writes. Past it a reply is still relayed, but no longer read. */
const MAX_REPLY_BYTES = 128 * MB;

/** Reads a copy of a reply as it is relayed. Nothing that goes wrong here reaches the agent. */
export class ReplyReader {
  /** False once the reply has turned out to be unreadable. */
  understood = true;
  /** What a stream showed first. Null until it has shown either. */
  opensWith: ReturnType<Adapter["contentOf"]> = null;
  readonly #contentOf: Adapter["contentOf"];
  /** The body as far as it has been read, so that the check and the record parse it once. */
  #body: Fields | null = null;
  readonly #format: StreamFormat | null;
  readonly #assembler: Assembler | null;
  readonly #pieces: Uint8Array[] = [];
  #decoding: Decoder | null = null;
  #sawLastEvent = false;
  #remaining: number;
  #size = 0;
  readonly #dialect: Dialect;
  readonly #status: number;
  readonly #headers: IncomingHttpHeaders;

  constructor({ dialect, streamFormat, contentOf }: Adapter, status: number, headers: IncomingHttpHeaders) {
    this.#dialect = dialect;
    this.#contentOf = contentOf;
    this.#status = status;
    this.#headers = headers;
    this.#format = streamFormat(headers["content-type"] ?? "");
    this.#assembler = this.#format ? dialect.assembler() : null;
    this.#remaining = Number(headers["content-length"] ?? Number.POSITIVE_INFINITY);
  }

  get isStream(): boolean {
    return this.#format !== null;
  }

  get keepAlive(): StreamFormat["keepAlive"] {
    return this.#format?.keepAlive ?? null;
  }

  /** Whether a client that has the bytes read so far will take the reply as complete. */
  get isComplete(): boolean {
    return this.#sawLastEvent || this.#remaining <= 0;
  }

  async read(chunk: Buffer): Promise<void> {
    this.#remaining -= chunk.length;
    this.#body = null;
    try {
      this.#decoding ??= decoder(this.#headers["content-encoding"], this.#sink());
      if (this.understood) await this.#decoding.write(chunk);
    } catch {
      this.understood = false;
      // It cannot be checked, so it is not held any longer.
      this.opensWith ??= "text";
    }
  }

  /** The reply so far. `interruption` says why no more of it will come, unless it simply ended. */
  reply(interruption: string | null): Reply {
    const reply = this.#parse();
    const isOk = this.#status < 300;
    const isEmpty = !reply.id && !reply.text && !reply.stopReason && reply.toolCalls.length === 0;
    if (isOk && !interruption && !reply.error && isEmpty) this.understood = false;
    if (!isOk) return { ...reply, error: `HTTP ${this.#status}${reply.error ? `: ${reply.error}` : ""}` };
    if (!this.understood) return { ...reply, error: interruption ?? "the gateway could not read the reply" };
    const isCutOff = this.#assembler && !this.#sawLastEvent && !reply.stopReason?.match(/^(?!in_progress)/);
    return { ...reply, error: reply.error ?? interruption ?? (isCutOff ? "the stream ended early" : null) };
  }

  /** The reply as one JSON document, however it came. It is empty if it cannot be read. */
  body(): Fields {
    try {
      this.#body ??= this.#assembler?.body() ?? fieldsOf(JSON.parse(Buffer.concat(this.#pieces).toString()));
      return this.#body;
    } catch {
      return {};
    }
  }

  #parse(): Reply {
    try {
      return this.#dialect.readReply(this.body());
    } catch {
      return this.#dialect.readReply({});
    }
  }

  #sink(): (piece: Uint8Array) => void {
    const end = (): void => {
      this.#sawLastEvent = true;
    };
    const feed = this.#format?.parser((event) => {
      this.opensWith ??= this.#contentOf(event);
      if (this.#assembler?.add(event)) end();
    }, end);
    return (piece) => {
      this.#size += piece.length;
      if (this.#size > MAX_REPLY_BYTES) throw new RangeError("The reply is too large to read.");
      if (feed) feed(piece);
      else this.#pieces.push(piece);
    };
  }
}
