import {
  type Action,
  type Exchange,
  type Fields,
  fieldsOf,
  listOf,
  readConversation,
} from "@onbook/transcripts";
import type { Api } from "./apis.ts";
import { chain, type Link } from "./history.ts";
import { endOf, type Lookup, type Prefix, STRIDE_BYTES } from "./prefixes.ts";
import { memberAt, type Span } from "./splice.ts";

export interface Messages {
  length: number;
  at(index: number): Fields | undefined;
  slice(start: number, end?: number): Fields[];
}

/** A request's JSON. What an earlier request began with too is parsed only if something asks for it. */
export interface Reading {
  /** Its history is in `messages`, and may be incomplete here. */
  body: Fields;
  messages: Messages;
  links: Link[];
  /** Where the history and each of its messages stand in the bytes. */
  list(): Span;
}

type Seeder = (body: Fields) => string;

/** Clients move their cache marks over the last few steps, so those are left out of a prefix. */
const UNSETTLED_STEPS = 3;
const PLACEHOLDER = Buffer.from("[{}");

/** Throws for bytes that are not JSON. */
export function readRequest(api: Api, bytes: Buffer, seedOf: Seeder, { known, keep }: Lookup): Reading {
  const reading = (known && readAfter(known, api, bytes, seedOf)) ?? readWhole(api, bytes, seedOf);
  // A link's key can depend on the next observation, which is complete once the message after it is there.
  const settled = reading.links.slice(0, -UNSETTLED_STEPS);
  const last = settled.pop();
  if (last && settled.length > 0 && bytes.length > STRIDE_BYTES) {
    const { start, members } = reading.list();
    const links = settled.map(({ before, key, end }) => ({ before, key, end }));
    keep({ seed: seedOf(reading.body), listStart: start, spans: members.slice(0, last.end + 1), links });
  }
  return reading;
}

function readWhole(api: Api, bytes: Buffer, seedOf: Seeder): Reading {
  const body = fieldsOf(JSON.parse(bytes.toString()));
  const given = body[api.list];
  const isPrompt = api.name === "responses" && typeof given === "string";
  const messages = isPrompt ? [{ role: "user", content: given }] : listOf(given);
  const links = chain(seedOf(body), readConversation(api.dialect, messages).exchanges);
  let list: Span | undefined;
  return { body, messages, links, list: () => (list ??= memberAt(bytes, 0, api.list)) };
}

/** Null if what follows the prefix changes its meaning. */
function readAfter(known: Prefix, api: Api, bytes: Buffer, seedOf: Seeder): Reading | null {
  const short = Buffer.concat([
    bytes.subarray(0, known.listStart),
    PLACEHOLDER,
    bytes.subarray(endOf(known)),
  ]);
  const body = fieldsOf(JSON.parse(short.toString()));
  const { name, start, end, members } = memberAt(short, 0, api.list);
  if (start !== known.listStart || seedOf(body) !== known.seed) return null;

  const shift = bytes.length - short.length;
  const added = members
    .slice(1)
    .map((span) => ({ ...span, start: span.start + shift, end: span.end + shift }));
  const list = { name, start, end: end + shift, members: known.spans.concat(added) };
  const messages = messagesIn(bytes, list.members, listOf(body[api.list]).slice(1));
  /** The steps that follow the observation which ends at `from`. The first exchange holds only its action. */
  const after = (from: number, to?: number): Exchange[] =>
    readConversation(api.dialect, messages.slice(from, to))
      .exchanges.slice(1)
      .map((exchange) => ({ ...exchange, end: exchange.end + from }));

  const { end: from, key } = known.links.at(-1) as Prefix["links"][number];
  const recent = chain(key as string, after(from));
  const exchangeAt = (index: number): Exchange => {
    const [previous, next] = [links[index - 1], links[index + 1] as Link];
    const found = previous
      ? after(previous.end, next.end)
      : readConversation(api.dialect, messages.slice(0, next.end)).exchanges;
    return found[0] as Exchange;
  };
  const links: Link[] = known.links
    .map((link, index): Link => new KnownLink(link, index, exchangeAt))
    .concat(recent);
  return { body, messages, links, list: () => list };
}

/** `parsed` are the last of them. */
function messagesIn(bytes: Buffer, spans: Span[], parsed: Fields[]): Messages {
  const { length } = spans;
  const messages = new Array<Fields | undefined>(length - parsed.length).concat(parsed);
  const at = (index: number): Fields | undefined => {
    const span = spans[index];
    if (span) messages[index] ??= fieldsOf(JSON.parse(bytes.toString("utf8", span.start, span.end)));
    return messages[index];
  };
  return {
    length,
    at: (index) => at(index < 0 ? length + index : index),
    slice: (start, end) => spans.slice(start, end).map((_, offset) => at(start + offset) as Fields),
  };
}

class KnownLink implements Link {
  readonly before: string;
  readonly key: string | null;
  readonly end: number;
  private exchange: Exchange | undefined;

  constructor(
    link: Prefix["links"][number],
    private readonly index: number,
    private readonly exchangeAt: (index: number) => Exchange,
  ) {
    this.before = link.before;
    this.key = link.key;
    this.end = link.end;
  }

  get observation(): Exchange["observation"] {
    return this.read().observation;
  }

  get action(): Action | null {
    return this.read().action;
  }

  private read(): Exchange {
    this.exchange ??= this.exchangeAt(this.index);
    return this.exchange;
  }
}
