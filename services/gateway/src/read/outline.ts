// A large request is parsed and hashed on another thread. What comes back is small, whatever the request's size.
import { type Exchange, type Fields, fieldsOf, listOf, readConversation } from "@onbook/transcripts";
import type { Adapter, Messages } from "../adapters/adapter.ts";
import type { Span } from "../adapters/splice.ts";
import { shortened, TooManyValues } from "../load/shorten.ts";
import { MB } from "../settings.ts";
import type { HashedStep } from "./history.ts";
import { LazyStep, messagesIn, type ParsedRequest, parseRequest, type Seeder } from "./parse.ts";
import type { Lookup } from "./prefixes.ts";
import { asGiven } from "./smolagents.ts";

export const MAX_MESSAGES = 50_000;
/** An action or an observation that takes more than this has its long texts cut, as they would be in its step anyway. */
const PART_BYTES = MB;
/** What one may still take then. Only a great many small values need more. */
const SHORTENED_CHARACTERS = 4 * MB;

export interface Outline {
  /** JSON, in which a list of messages is left empty. */
  body: string;
  history: Span;
  /** The hashes are those of the whole texts. */
  steps: Omit<HashedStep, "observation" | "action">[];
  /** Messages with their long texts masked and cut, as JSON lists, with the indexes of those messages. */
  replaced: { indexes: number[]; json: string }[];
}

export function outlineRequest(
  adapter: Adapter,
  bytes: Buffer,
  seedOf: Seeder,
  lookup: Lookup,
  mask: (text: string) => string,
): Outline {
  const { body, messages, steps, historySpan } = parseRequest(adapter, bytes, seedOf, lookup);
  if (messages.length > MAX_MESSAGES) throw new TooManyValues();
  const history = historySpan();
  const isList = Array.isArray(body[adapter.historyField]);
  const spans = isList ? history.members : [];
  const bytesOf = (indexes: number[]): number =>
    indexes.reduce((sum, index) => sum + (spans[index]?.end ?? 0) - (spans[index]?.start ?? 0), 0);

  const replaced: Outline["replaced"] = [];
  let from = 0;
  for (const end of [...steps.map((step) => step.end), spans.length]) {
    const step = Array.from({ length: end - from }, (_, offset) => from + offset);
    from = end;
    if (bytesOf(step) <= PART_BYTES) continue;
    // An action's signature must stay whole, however large the observation beside it.
    const isObserved = (index: number): boolean =>
      Array.isArray(adapter.dialect.readMessage(messages.at(index) as Fields));
    for (const indexes of [step.filter(isObserved), step.filter((index) => !isObserved(index))]) {
      if (bytesOf(indexes) <= PART_BYTES) continue;
      const part = indexes.map((index) => messages.at(index));
      replaced.push({ indexes, json: shortened(part, SHORTENED_CHARACTERS, mask) });
    }
  }

  const rest = isList ? { ...body, [adapter.historyField]: [] } : body;
  const restBytes = bytes.length - (isList ? history.end - history.start : 0);
  return {
    body: restBytes > PART_BYTES ? shortened(rest, SHORTENED_CHARACTERS, mask) : JSON.stringify(rest),
    history: { ...history, members: spans },
    steps: steps.map(({ before, key, signed, end, beforeLastResult }) => ({
      before,
      key,
      signed,
      end,
      beforeLastResult,
    })),
    replaced,
  };
}

/** The request as `parseRequest` gives it, but for long texts. Only its last step is parsed here unless asked for. */
export function fromOutline(adapter: Adapter, bytes: Buffer, outline: Outline): ParsedRequest {
  const body = fieldsOf(JSON.parse(outline.body));
  const { historyField, dialect } = adapter;
  const isList = Array.isArray(body[historyField]);
  const messages = isList ? messagesOf(bytes, outline) : (adapter.messagesOf ?? listOf)(body[historyField]);
  if (isList) body[historyField] = messages.slice(Math.max(0, messages.length - 1));

  const exchangeAt = (index: number): Exchange => {
    const [previous, next] = [outline.steps[index - 1], outline.steps[index + 1]];
    const { exchanges } = readConversation(dialect, messages.slice(previous?.end ?? 0, next?.end));
    // After an earlier step, the first exchange holds only that step's action.
    const exchange = exchanges[previous ? 1 : 0] as Exchange;
    return { ...exchange, action: exchange.action && asGiven(exchange.action) };
  };
  const steps = outline.steps.map(
    (step, index): HashedStep =>
      index < outline.steps.length - 1
        ? new LazyStep(step, index, exchangeAt)
        : { ...exchangeAt(index), ...step },
  );
  return { body, messages, steps, opening: Symbol(), historySpan: () => outline.history };
}

function messagesOf(bytes: Buffer, { history, replaced }: Outline): Messages {
  const parts = new Map(replaced.flatMap((part) => part.indexes.map((index) => [index, part] as const)));
  return messagesIn(bytes, history.members, [], (index, parsed) => {
    const part = parts.get(index);
    if (!part) return;
    const list = listOf(JSON.parse(part.json));
    for (const [place, at] of part.indexes.entries()) parsed[at] = list[place];
  });
}
