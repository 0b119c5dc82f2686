import {
  type Action,
  type Exchange,
  type Fields,
  fieldsOf,
  hashOf,
  listOf,
  readConversation,
} from "@onbook/transcripts";
import type { Adapter, Messages, ModelRequest } from "../adapters/adapter.ts";
import { memberAt, type Span } from "../adapters/splice.ts";
import { type HashedStep, hashSteps, replyIdKey } from "./history.ts";
import { endOf, type Lookup, type Prefix, STRIDE_BYTES } from "./prefixes.ts";

/** A request's JSON. What an earlier request began with too is parsed only if something asks for it. */
export type ParsedRequest = Pick<ModelRequest, "body" | "messages" | "historySpan"> & {
  steps: HashedStep[];
  /** The same for two requests only if they are known to have the same messages in their first step. */
  opening: symbol;
};

/** The hash that a request's first step is chained to. */
export type Seeder = (body: Fields) => string;

export function seederOf(adapter: Adapter, path: string, owner: string | null): Seeder {
  return (body) => {
    const { previousReplyId, conversationId = "" } = adapter.describe(body, path);
    return previousReplyId ? replyIdKey(owner, previousReplyId) : hashOf(owner ?? "", conversationId);
  };
}

/** Clients move their cache marks over the last few steps, so those are left out of a prefix. */
const UNSETTLED_STEPS = 3;
const PLACEHOLDER = Buffer.from("[{}");

/** Throws for bytes that are not JSON. */
export function parseRequest(
  adapter: Adapter,
  bytes: Buffer,
  seedOf: Seeder,
  { known, keep }: Lookup,
): ParsedRequest {
  const parsed = (known && readAfter(known, adapter, bytes, seedOf)) ?? readWhole(adapter, bytes, seedOf);
  // A step's key can depend on the next observation, which is complete once the message after it is there.
  const settled = parsed.steps.slice(0, -UNSETTLED_STEPS);
  const last = settled.pop();
  if (last && settled.length > 0 && bytes.length > STRIDE_BYTES) {
    const { start, members } = parsed.historySpan();
    const steps = settled.map(({ before, key, signed, end }) => ({ before, key, signed, end }));
    keep({
      seed: seedOf(parsed.body),
      opening: parsed.opening,
      listStart: start,
      spans: members.slice(0, last.end + 1),
      steps,
    });
  }
  return parsed;
}

function readWhole(adapter: Adapter, bytes: Buffer, seedOf: Seeder): ParsedRequest {
  const body = fieldsOf(JSON.parse(bytes.toString()));
  const messages = (adapter.messagesOf ?? listOf)(body[adapter.historyField]);
  const steps = hashSteps(seedOf(body), readConversation(adapter.dialect, messages).exchanges);
  let list: Span | undefined;
  return {
    body,
    messages,
    steps,
    opening: Symbol(),
    historySpan: () => (list ??= memberAt(bytes, 0, adapter.historyField)),
  };
}

/** Null if what follows the prefix changes its meaning. */
function readAfter(known: Prefix, adapter: Adapter, bytes: Buffer, seedOf: Seeder): ParsedRequest | null {
  const short = Buffer.concat([
    bytes.subarray(0, known.listStart),
    PLACEHOLDER,
    bytes.subarray(endOf(known)),
  ]);
  const body = fieldsOf(JSON.parse(short.toString()));
  const { name, start, end, members } = memberAt(short, 0, adapter.historyField);
  if (start !== known.listStart || seedOf(body) !== known.seed) return null;

  const shift = bytes.length - short.length;
  const added = members
    .slice(1)
    .map((span) => ({ ...span, start: span.start + shift, end: span.end + shift }));
  const list = { name, start, end: end + shift, members: known.spans.concat(added) };
  const messages = messagesIn(bytes, list.members, listOf(body[adapter.historyField]).slice(1));
  /** The steps that follow the observation which ends at `from`. The first exchange holds only its action. */
  const after = (from: number, to?: number): Exchange[] =>
    readConversation(adapter.dialect, messages.slice(from, to))
      .exchanges.slice(1)
      .map((exchange) => ({ ...exchange, end: exchange.end + from }));

  const { end: from, key } = known.steps.at(-1) as Prefix["steps"][number];
  const recent = hashSteps(key as string, after(from));
  const exchangeAt = (index: number): Exchange => {
    const [previous, next] = [steps[index - 1], steps[index + 1] as HashedStep];
    const found = previous
      ? after(previous.end, next.end)
      : readConversation(adapter.dialect, messages.slice(0, next.end)).exchanges;
    return found[0] as Exchange;
  };
  const steps: HashedStep[] = known.steps
    .map((step, index): HashedStep => new LazyStep(step, index, exchangeAt))
    .concat(recent);
  return { body, messages, steps, opening: known.opening, historySpan: () => list };
}

/** The messages at `spans`, of which the last are already `parsed`. `supply` may fill one in before it is parsed. */
export function messagesIn(
  bytes: Buffer,
  spans: Span[],
  parsed: Fields[],
  supply?: (index: number, messages: (Fields | undefined)[]) => void,
): Messages {
  const { length } = spans;
  const messages = new Array<Fields | undefined>(length - parsed.length).concat(parsed);
  const at = (index: number): Fields | undefined => {
    const span = spans[index];
    if (!messages[index]) supply?.(index, messages);
    if (span) messages[index] ??= fieldsOf(JSON.parse(bytes.toString("utf8", span.start, span.end)));
    return messages[index];
  };
  return {
    length,
    at: (index) => at(index < 0 ? length + index : index),
    slice: (start, end) => spans.slice(start, end).map((_, offset) => at(start + offset) as Fields),
  };
}

/** A step of a known prefix. Its messages are parsed only if its observation or action is read. */
export class LazyStep implements HashedStep {
  readonly before: string;
  readonly key: string | null;
  readonly signed: string;
  readonly end: number;
  #exchange: Exchange | undefined;
  readonly #index: number;
  readonly #exchangeAt: (index: number) => Exchange;

  constructor(step: Prefix["steps"][number], index: number, exchangeAt: (index: number) => Exchange) {
    this.#index = index;
    this.#exchangeAt = exchangeAt;
    this.before = step.before;
    this.key = step.key;
    this.signed = step.signed;
    this.end = step.end;
  }

  get observation(): Exchange["observation"] {
    return this.#read().observation;
  }

  get action(): Action | null {
    return this.#read().action;
  }

  #read(): Exchange {
    this.#exchange ??= this.#exchangeAt(this.#index);
    return this.#exchange;
  }
}
