import { MAX_RECORD_BYTES, type OnbookEvent } from "@onbook/schemas";
import { cut } from "@onbook/service";
import { type Secret, withMask } from "./mask.ts";

/** The most characters that one text keeps. It is several times what a review reads of it. */
export const MAX_TEXT_LENGTH = 64_000;
/** No id is longer, so cutting never changes one. */
const MIN_TEXT_LENGTH = 250;
/** With texts at their shortest, this many parts, calls or labels always fit. */
const MAX_ITEMS = 256;
/** The fields that hold what people, models and tools wrote. The rest are ids, names and symbols. */
const PROSE = new Set(["task", "policy", "text", "reasoning", "arguments", "error", "content", "comment"]);

/** The event with its secrets masked, and cut down until the log takes it. Every cut is marked. */
export function fitEvent<E extends OnbookEvent>(event: E, secrets: readonly Secret[] = []): E {
  // Masking comes first, as a cut through a key would leave a part that no pattern knows.
  const masked = withMask(
    secrets,
    event.runId,
    () => sizeBound(event),
    (mask) => mapTexts(event, (text, field) => (PROSE.has(field) ? mask(text) : text)),
  );
  if (sizeBound(masked) <= MAX_TEXT_LENGTH) return masked;
  for (let limit = MAX_TEXT_LENGTH; limit >= MIN_TEXT_LENGTH; limit /= 2) {
    const shorter = mapTexts(masked, (text) => cut(text, limit));
    if (sizeBound(shorter) <= MAX_RECORD_BYTES) return shorter;
  }
  return mapTexts(withFewerItems(masked), (text) => cut(text, MIN_TEXT_LENGTH));
}

function mapTexts<T>(value: T, change: (text: string, field: string) => string, field = ""): T {
  if (typeof value === "string") return change(value, field) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, field)) as T;
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  const copy = { ...value } as Record<string, unknown>;
  for (const name in copy) copy[name] = mapTexts(copy[name], change, name);
  return copy as T;
}

/** Never less than the size in Avro, where a number or a length takes at most 10 bytes and field names none. */
function sizeBound(value: unknown): number {
  if (typeof value === "string") return 10 + Buffer.byteLength(value);
  if (value instanceof Uint8Array) return 10 + value.length;
  if (typeof value !== "object" || value === null) return 10;
  let size = 10;
  for (const name in value) size += 10 + 3 * name.length + sizeBound(value[name as keyof object]);
  return size;
}

function withFewerItems<E extends OnbookEvent>(event: E): E {
  const note = (items: unknown[], what: string): string => `[… ${items.length - MAX_ITEMS} ${what} cut …]`;
  if (event.type === "StepObserved" && event.observation.length > MAX_ITEMS) {
    const text = note(event.observation, "parts");
    const mark = { speaker: "system", text, toolCallId: null, failed: false, exitCode: null };
    return { ...event, observation: [mark, ...event.observation.slice(-MAX_ITEMS)] };
  }
  if (event.type === "StepActed" && event.toolCalls.length > MAX_ITEMS) {
    const text = `${event.text}\n${note(event.toolCalls, "tool calls")}`;
    return { ...event, text, toolCalls: event.toolCalls.slice(0, MAX_ITEMS) };
  }
  if (!("labels" in event)) return event;
  const labels = Object.entries(event.labels).slice(0, MAX_ITEMS);
  return {
    ...event,
    labels: Object.fromEntries(labels.map(([key, value]) => [cut(key, MIN_TEXT_LENGTH), value])),
  };
}
