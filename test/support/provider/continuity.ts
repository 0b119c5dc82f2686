import { digest, type Json, type Wire } from "./script.ts";

/** Checks that a request holding one of the provider's replies begins with the history that the reply answered. */
export class Continuity {
  readonly #answered = new Map<string, Set<string>>();
  readonly #wire: Wire;

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  record(history: Json[], reply: Json[]): void {
    const name = nameOf(reply);
    this.#answered.set(name, (this.#answered.get(name) ?? new Set<string>()).add(this.#digest(history)));
  }

  holds(history: Json[]): boolean {
    const end = history.findLastIndex(this.#wire.isReply) + 1;
    const start = history.slice(0, end).findLastIndex((message) => !this.#wire.isReply(message)) + 1;
    const histories = end > 0 && this.#answered.get(nameOf(history.slice(start, end)));
    return !histories || histories.has(this.#digest(history.slice(0, start)));
  }

  /** Clients write a reply back in their own way, so only its place counts. */
  #digest(history: Json[]): string {
    return digest(history.map((message) => (this.#wire.isReply(message) ? "reply" : message)));
  }
}

/** A reply's tool-call ids, or else its text. */
function nameOf(reply: Json[]): string {
  const parts = reply.flatMap((message) => [
    message,
    ...(message.tool_calls ?? []),
    ...(message.parts ?? []),
    ...(typeof message.content === "string" ? [{ text: message.content }] : (message.content ?? [])),
  ]);
  const ids = parts.flatMap(
    (part) =>
      part.call_id ??
      part.toolUse?.toolUseId ??
      part.thoughtSignature ??
      (part.type === "tool_use" || part.function ? part.id : []),
  );
  return (ids.length > 0 ? ids : parts.flatMap((part) => part.text ?? [])).join();
}
