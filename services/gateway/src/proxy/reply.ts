import type { IncomingHttpHeaders } from "node:http";
import { type Assembler, type Dialect, fieldsOf, type Reply } from "@onbook/transcripts";
import { createParser } from "eventsource-parser";
import { MB } from "../settings.ts";
import { type Decoder, decoder } from "./encoding.ts";

/** Far more than any model writes. Past it a reply is still relayed, but no longer read. */
const MAX_REPLY_BYTES = 128 * MB;

/** Reads a copy of a reply as it is relayed. Nothing that goes wrong here reaches the agent. */
export class ReplyReader {
  /** False once the reply has turned out to be unreadable. */
  understood = true;
  private readonly assembler: Assembler | null;
  private readonly pieces: Uint8Array[] = [];
  private decoding: Decoder | null = null;
  private sawLastEvent = false;
  private remaining: number;
  private size = 0;

  constructor(
    private readonly dialect: Dialect,
    private readonly status: number,
    private readonly headers: IncomingHttpHeaders,
  ) {
    this.assembler = headers["content-type"]?.includes("text/event-stream") ? dialect.assembler() : null;
    this.remaining = Number(headers["content-length"] ?? Number.POSITIVE_INFINITY);
  }

  /** Returns true for the chunk after which the client will take the reply as complete. */
  async read(chunk: Buffer): Promise<boolean> {
    this.remaining -= chunk.length;
    try {
      this.decoding ??= decoder(this.headers["content-encoding"], this.sink());
      if (this.understood) await this.decoding.write(chunk);
    } catch {
      this.understood = false;
    }
    return this.sawLastEvent || this.remaining <= 0;
  }

  /** The reply so far. `interruption` says why no more of it will come, unless it simply ended. */
  reply(interruption: string | null): Reply {
    const reply = this.parse();
    const isOk = this.status < 300;
    const isEmpty = !reply.id && !reply.text && !reply.stopReason && reply.toolCalls.length === 0;
    if (isOk && !interruption && !reply.error && isEmpty) this.understood = false;
    if (!isOk) return { ...reply, error: `HTTP ${this.status}${reply.error ? `: ${reply.error}` : ""}` };
    if (!this.understood) return { ...reply, error: interruption ?? "the gateway could not read the reply" };
    const isCutOff = this.assembler && !this.sawLastEvent && !reply.stopReason?.match(/^(?!in_progress)/);
    return { ...reply, error: reply.error ?? interruption ?? (isCutOff ? "the stream ended early" : null) };
  }

  private parse(): Reply {
    try {
      const body = this.assembler?.body() ?? fieldsOf(JSON.parse(Buffer.concat(this.pieces).toString()));
      return this.dialect.readReply(body);
    } catch {
      return this.dialect.readReply({});
    }
  }

  private sink(): (piece: Uint8Array) => void {
    const { assembler } = this;
    const text = new TextDecoder();
    const parser = createParser({
      onEvent: ({ data }) => {
        if (data === "[DONE]") this.sawLastEvent = true;
        else if (data.startsWith("{") && assembler?.add(JSON.parse(data))) this.sawLastEvent = true;
      },
    });
    return (piece) => {
      this.size += piece.length;
      if (this.size > MAX_REPLY_BYTES) throw new RangeError("The reply is too large to read.");
      if (assembler) parser.feed(text.decode(piece, { stream: true }));
      else this.pieces.push(piece);
    };
  }
}
