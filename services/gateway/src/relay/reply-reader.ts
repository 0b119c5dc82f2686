import type { IncomingHttpHeaders } from "node:http";
import { type Assembler, type Dialect, type Fields, fieldsOf, listOf, type Reply } from "@onbook/transcripts";
import type { Adapter, StreamFormat } from "../adapters/adapter.ts";
import { assembledSize, type ReplyLease } from "../load/reply-lease.ts";
import { type Decoder, decoder } from "../read/encoding.ts";
import { MB } from "../settings.ts";

/** Far more than any model writes. Past it a reply is still relayed, but no longer read. */
export const MAX_REPLY_BYTES = 128 * MB;

const WHITESPACE = Buffer.from(" \r\n");
const BLANK_LINE = Buffer.from("\n\n");

/** The type of a body by its first character, or null if that does not tell. */
function sniffedType(first: string): string | null {
  if (first === "{" || first === "[") return "application/json";
  // A line of server-sent events is a comment, or starts with `data`, `event`, `id` or `retry`.
  return ":deir".includes(first) ? "text/event-stream" : null;
}

/**
 * How a reply is streamed: null if it is one document, and undefined if `piece`, its first, is blank. Compatible
 * servers leave the content type out or get it wrong, so the body decides.
 */
export function streamFormatOf(
  { streamFormat }: Pick<Adapter, "streamFormat">,
  headers: IncomingHttpHeaders,
  piece: Uint8Array,
): StreamFormat | null | undefined {
  const first = piece.find((byte) => !WHITESPACE.includes(byte));
  if (first === undefined) return undefined;
  return streamFormat(sniffedType(String.fromCharCode(first)) ?? headers["content-type"] ?? "");
}

/** Reads a copy of a reply as it is relayed. Nothing that goes wrong here reaches the agent. */
export class ReplyReader {
  /** False once the reply has turned out to be unreadable. */
  understood = true;
  /** What a stream showed first. Null until it has shown either. */
  opensWith: ReturnType<Adapter["contentOf"]> = null;
  /** Roughly how much of the reply is held, as it came or assembled. */
  keptBytes = 0;
  readonly #contentOf: Adapter["contentOf"];
  /** The body as far as it has been read, so that the check and the record parse it once. */
  #body: Fields | null = null;
  readonly #streamFormat: Adapter["streamFormat"];
  /** By the content type, until the first bytes have shown it. */
  #format: StreamFormat | null;
  #hasStarted = false;
  /** Set at the first bytes of a stream. */
  #stream: { assembler: Assembler; feed(piece: Uint8Array): void } | null = null;
  readonly #pieces: Uint8Array[] = [];
  #decoding: Decoder | null = null;
  #sawLastEvent = false;
  #remaining: number;
  #size = 0;
  /** The bytes that are kept as they came: all of a document, and of a stream those since its last event. */
  #unparsed = 0;
  readonly #assembledSize = assembledSize(() => this.#stream?.assembler.body());
  readonly #dialect: Dialect;
  readonly #lease: ReplyLease | undefined;
  readonly #status: number;
  readonly #headers: IncomingHttpHeaders;

  constructor(
    { dialect, streamFormat, contentOf }: Adapter,
    status: number,
    headers: IncomingHttpHeaders,
    lease?: ReplyLease,
  ) {
    this.#lease = lease;
    this.#dialect = dialect;
    this.#contentOf = contentOf;
    this.#status = status;
    this.#headers = headers;
    this.#format = streamFormat(headers["content-type"] ?? "");
    this.#streamFormat = streamFormat;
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

  /** It returns a promise only for a compressed reply, and never fails. */
  read(chunk: Buffer): Promise<void> | void {
    this.#remaining -= chunk.length;
    this.#body = null;
    try {
      this.#decoding ??= decoder(this.#headers["content-encoding"], (piece) => this.#take(piece));
      if (this.understood) return this.#decoding.write(chunk)?.catch(() => this.#giveUp());
    } catch {
      this.#giveUp();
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
    const isCutOff = this.#format && !this.#sawLastEvent && !reply.stopReason?.match(/^(?!in_progress)/);
    return { ...reply, error: reply.error ?? interruption ?? (isCutOff ? "the stream ended early" : null) };
  }

  /** The reply as one JSON document, however it came. It is empty if it cannot be read. */
  body(): Fields {
    try {
      this.#body ??= this.#assemble();
      return this.#body;
    } catch {
      return {};
    }
  }

  #giveUp(): void {
    this.understood = false;
    this.#pieces.length = 0;
    // It cannot be checked, so it is not held any longer.
    this.opensWith ??= "text";
  }

  #parse(): Reply {
    try {
      return this.#dialect.readReply(this.body());
    } catch {
      return this.#dialect.readReply({});
    }
  }

  #assemble(): Fields {
    if (this.#stream) {
      try {
        // Some servers end without the blank line that closes their last event.
        this.#stream.feed(BLANK_LINE);
      } catch {
        // That event was cut off, and the others still count.
      }
      return this.#stream.assembler.body();
    }
    const document: unknown = JSON.parse(Buffer.concat(this.#pieces).toString());
    if (!Array.isArray(document)) return fieldsOf(document);
    // Without `alt=sse`, Google streams its events as one JSON array.
    const assembler = this.#dialect.assembler();
    for (const event of listOf(document)) assembler.add(event);
    return assembler.body();
  }

  #take(piece: Uint8Array): void {
    this.#size += piece.length;
    this.#unparsed += piece.length;
    this.keptBytes = this.#unparsed + this.#assembledSize(this.#size);
    if (this.#size > MAX_REPLY_BYTES || this.#lease?.covers(this.keptBytes) === false) {
      // Recording so much would hold up other callers.
      this.#stream = null;
      throw new RangeError("The reply is too large to read.");
    }
    if (!this.#hasStarted) this.#start(piece);
    if (this.#stream) this.#stream.feed(piece);
    else this.#pieces.push(piece);
  }

  #start(piece: Uint8Array): void {
    const format = streamFormatOf({ streamFormat: this.#streamFormat }, this.#headers, piece);
    if (format === undefined) return;
    this.#hasStarted = true;
    this.#format = format;
    if (!this.#format) return;

    const assembler = this.#dialect.assembler();
    const end = (): void => {
      this.#sawLastEvent = true;
    };
    const feed = this.#format.parser((event) => {
      this.#unparsed = 0;
      this.opensWith ??= this.#contentOf(event);
      if (assembler.add(event)) end();
    }, end);
    this.#stream = { assembler, feed };
  }
}
