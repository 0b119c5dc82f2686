import { createHash, randomBytes } from "node:crypto";
import type { IncomingHttpHeaders, ServerResponse } from "node:http";

// biome-ignore lint/suspicious/noExplicitAny: these are wire bodies, which tests pick apart freely
export type Json = any;

/** A request as the provider received it. */
export interface Seen {
  api: "messages" | "chat" | "responses" | "gemini" | "converse" | null;
  /** From the body or the path. */
  model: string;
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  raw: Buffer;
  /** Null if it is not JSON. */
  body: Json;
  /** The whole history, with whatever `previous_response_id` stands for. */
  history: Json[];
  /** How many replies the history holds. */
  turn: number;
  /** What came after the last reply, as JSON text. */
  latest: string;
  tools: string[];
}

export interface Say {
  text?: string;
  /** Signed over the history, on the Anthropic API. */
  thinking?: string;
  toolCalls?: { name: string; input: unknown; id?: string; namespace?: string }[];
  /** Awaited in the middle of a stream. */
  midway?(): Promise<unknown>;
}

/** What to say, an error to answer with, or a function that writes the response itself. */
export type Move = Say | { status: number; message: string } | ((response: ServerResponse) => unknown);
export type Script = (seen: Seen) => Move | Promise<Move>;

/** A request that the real provider would refuse. */
export class Refused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** One that it would refuse with a 400. */
export class Invalid extends Refused {
  constructor(message: string) {
    super(400, message);
  }
}

/** One API's rules and shapes. */
export interface Wire {
  history(body: Json): Json[];
  isReply(message: Json): boolean;
  /** Throws `Invalid`. */
  check(seen: Seen): void;
  /** The reply as a body, as the events of a stream, and as it appears in a later history. */
  answer(seen: Seen, say: Say): { body: Json; events: [name: string | null, data: Json][]; messages: Json[] };
}

export function freshId(prefix: string): string {
  return prefix + randomBytes(12).toString("hex");
}

/** Equal for two values that a provider takes as the same prompt. */
export function digest(value: unknown): string {
  const text = JSON.stringify(value, (name, item) => {
    if (name === "cache_control" || item === null) return undefined;
    if ((name === "content" || name === "system") && typeof item === "string")
      return [{ text: item, type: "text" }];
    if (typeof item !== "object" || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).sort(([a], [b]) => a.localeCompare(b)));
  });
  return createHash("sha256").update(text).digest("base64");
}

/** The text in two pieces, as a stream would bring it. */
export function halves(text: string): string[] {
  const characters = [...text];
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")];
}
