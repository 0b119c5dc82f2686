import type { Usage } from "@onbook/schemas";
import type { Assembler, Fields } from "@onbook/transcripts";
import type { Adapter, EventSplitter, StreamFormat } from "../adapters/adapter.ts";
import { assembledSize } from "../load/reply-lease.ts";
import { choicesIn, firstForbidden, type Withheld } from "./forbidden.ts";
import type { Enforcer } from "./lessons.ts";

/** Closes an event whose own blank line is missing, or ends in a lone carriage return. */
const BLANK_LINE = Buffer.from("\n\n");

/**
 * Lets a stream's events through whole until one of them starts a tool call, and from there holds them until the calls
 * are known to be allowed. The last event waits too, so that a command in the text can still be refused.
 */
export class StreamGate {
  /** Set once the reply has turned out to have a forbidden call. Nothing more is then let through. */
  withheld: Withheld | null = null;
  /** Whether the agent has something to gain from the events that are ready: text, or the end. */
  isWorthSending = false;
  /** The tokens that the events let through have reported. */
  passedUsage: Usage | null = null;
  readonly #adapter: Adapter;
  readonly #format: StreamFormat;
  readonly #enforcer: Enforcer;
  readonly #splitter: EventSplitter;
  /** One for each of the reply's alternatives. */
  readonly #assemblers = new Map<unknown, Assembler>();
  readonly #streamedCalls: Assembler | undefined;
  #ready: Uint8Array[] = [];
  #held: Uint8Array[] = [];
  #isHolding = false;
  #hasEnded = false;
  #fedBytes = 0;
  #sentBytes = 0;
  readonly #assembledSize = assembledSize(() => this.#bodies());

  constructor(adapter: Adapter, format: StreamFormat, enforcer: Enforcer) {
    this.#adapter = adapter;
    this.#format = format;
    this.#enforcer = enforcer;
    this.#streamedCalls = adapter.streamedCalls?.();
    this.#splitter = format.splitter((bytes) => this.#takeEvent(bytes));
  }

  /** The bytes that have not gone to the agent yet, and the reply as it is assembled. */
  get keptBytes(): number {
    return this.#fedBytes - this.#sentBytes + this.#assembledSize(this.#fedBytes);
  }

  /** Throws if the stream's framing is broken. */
  feed(piece: Uint8Array): void {
    this.#fedBytes += piece.length;
    this.#splitter.feed(piece);
    if (this.#hasEnded) this.#settle();
  }

  end(): void {
    this.#splitter.end();
    this.#settle();
  }

  /** The bytes that may go to the agent, each time those that are new. */
  takeReady(): Buffer {
    const ready = Buffer.concat(this.#ready.splice(0));
    this.#sentBytes += ready.length;
    return ready;
  }

  #bodies(): Fields[] {
    return [...this.#assemblers.values(), this.#streamedCalls].flatMap((it) => (it ? [it.body()] : []));
  }

  #takeEvent(bytes: Uint8Array): void {
    const end = (): void => {
      this.#startHolding();
      this.#hasEnded = true;
    };
    try {
      const feed = this.#format.parser((event) => this.#read(event) && end(), end);
      feed(bytes);
      feed(BLANK_LINE);
    } catch {
      // No client can read a call from this event either.
    }
    (this.#isHolding ? this.#held : this.#ready).push(bytes);
  }

  /** Says whether the event is the stream's last. */
  #read(whole: Fields): boolean {
    const adapter = this.#adapter;
    let isLast = false;
    this.#streamedCalls?.add(whole);
    for (const [index, event] of choicesIn(adapter, whole)) {
      const content = adapter.contentOf(event);
      if (content === "tool_call" || adapter.hasCall?.(event)) this.#startHolding();
      this.isWorthSending ||= content === "text" && !this.#isHolding;
      const assembler = this.#assemblers.get(index) ?? adapter.dialect.assembler();
      this.#assemblers.set(index, assembler);
      if (assembler.add(event)) isLast = true;
    }
    return isLast;
  }

  #startHolding(): void {
    if (this.#isHolding) return;
    this.#isHolding = true;
    const [first] = this.#assemblers.values();
    this.passedUsage = first ? this.#adapter.dialect.readReply(first.body()).usage : null;
  }

  #settle(): void {
    if (this.withheld) return;
    this.#hasEnded = false;
    this.#startHolding();
    this.withheld = firstForbidden(this.#adapter, this.#bodies(), this.#enforcer);
    if (this.withheld) return;
    this.#ready = this.#ready.concat(this.#held);
    this.#held = [];
    this.isWorthSending = true;
  }
}
