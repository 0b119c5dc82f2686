/** The bytes of one JSON value. `name` is set for a member of an object. */
export interface Span {
  name: string | null;
  start: number;
  end: number;
  /** Its own members, if they were asked for. */
  members: Span[];
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,:[]{}');
const SPACE = 32;
/** A search by `indexOf` costs about as much as stepping over this many bytes. */
const STEPPED_BYTES = 64;

/**
 * The members of the array or object that opens at or after `from`, in JSON that is known to be valid.
 * Parsing and writing a body again would round its large integers and reorder its numeric keys.
 */
export function membersAt(json: Buffer, from: number, opened?: string): Span[] {
  const members: Span[] = [];
  let inner: Span[] = [];
  let depth = 0;
  let name: string | null = null;
  let start = -1;
  let end = -1;
  for (let at = from; at < json.length; at++) {
    const byte = json[at] as number;
    if (byte <= SPACE) continue;
    const closes = byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;
    if (depth === 1 && (closes || byte === COMMA || byte === COLON)) {
      if (byte === COLON) name = JSON.parse(json.toString("utf8", start, end));
      else if (start >= 0) members.push({ name, start, end, members: inner });
      if (closes) break;
      start = -1;
      inner = [];
      continue;
    }
    if (depth === 1 && start < 0) start = at;
    if (byte === QUOTE) at = closingQuote(json, at);
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    else if (closes) depth--;
    if (at === start && depth === 2 && name === opened) {
      inner = membersAt(json, at);
      at = (inner.at(-1)?.end ?? at + 1) - 1;
    }
    end = at + 1;
  }
  return members;
}

/** One member, with its own members. Of two with one name the last counts, as it does for `JSON.parse`. */
export function memberAt(json: Buffer, from: number, name: string): Span {
  const member = membersAt(json, from, name).findLast((span) => span.name === name);
  if (!member) throw new Error(`The object at byte ${from} has no "${name}".`);
  return member;
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** Adds `value` to a list, after its member `previous`. Without that member there is no edit. */
export function appendAfter(previous: Span | undefined, value: object): Edit[] {
  return previous ? [insertion(previous.end, `,${JSON.stringify(value)}`)] : [];
}

/** Edits at one place are applied in the order given. */
export function splice(json: Buffer, edits: readonly Edit[]): Buffer {
  const pieces: Buffer[] = [];
  let copied = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    pieces.push(json.subarray(copied, start), Buffer.from(text));
    copied = end;
  }
  return Buffer.concat([...pieces, json.subarray(copied)]);
}

/** At least as many as the values in the JSON, which need not be valid. */
export function countValues(json: Buffer): number {
  let count = 1;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) at = closingQuote(json, at);
    else if (byte === COMMA || byte === OPEN_ARRAY || byte === OPEN_OBJECT) count++;
  }
  return count;
}

function closingQuote(json: Buffer, opening: number): number {
  for (let at = opening + 1; at < json.length; at++) {
    const stop = Math.min(json.length, at + STEPPED_BYTES);
    while (at < stop && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1;
    if (at < stop) return at;
    at = json.indexOf(QUOTE as number, at);
    if (at < 0) break;
    let backslashes = 0;
    while (json[at - backslashes - 1] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}

/** Adds text at the end of a JSON string. */
export function appendToString(string: Span, text: string): Edit {
  return insertion(string.end - 1, JSON.stringify(text).slice(1, -1));
}

/** Gives a value to a member of the object that opens at or after `from`, adding the member if there is none. */
export function setMember(json: Buffer, from: number, name: string, value: unknown): Edit {
  const members = membersAt(json, from);
  const text = JSON.stringify(value);
  const existing = members.findLast((span) => span.name === name);
  if (existing) return { start: existing.start, end: existing.end, text };
  const last = members.at(-1);
  const member = `${JSON.stringify(name)}:${text}`;
  return last ? insertion(last.end, `,${member}`) : insertion(json.indexOf("{", from) + 1, member);
}

/** Adds the items that are missing to a member that is a list of strings. */
export function addToList(json: Buffer, from: number, name: string, items: readonly string[]): Edit[] {
  if (items.length === 0) return [];
  const span = membersAt(json, from).findLast((member) => member.name === name);
  const listed: unknown = span ? JSON.parse(json.toString("utf8", span.start, span.end)) : null;
  return [setMember(json, from, name, [...new Set([listed ?? [], items].flat())])];
}
