// Generators that the targets share. Random bytes seldom get past a parser's first check, so most damage a good input.
import fc from "fast-check";
import type { Json } from "../support/provider/index.ts";

const TRICKY = [
  ..."\"\\,:[]{} \n\r\t\0é🎭\u2028<>$`'#=",
  "data: ",
  "[DONE]",
  "__proto__",
  "word",
  "\\u00",
  "a".repeat(70),
];
export const text = fc.array(fc.constantFrom(...TRICKY), { maxLength: 12 }).map((pieces) => pieces.join(""));
export const place = fc.nat(1_000_000);

const ODD_VALUES = [
  null,
  true,
  0,
  -1,
  1.5,
  2 ** 31,
  1e21,
  "",
  "-1",
  "__proto__",
  "constructor",
  "\ud800",
  "\0",
  "x".repeat(300),
  [],
  {},
  [null],
  [[]],
  { toString: 1 },
  { length: 1e9 },
];
const change = fc.record({
  at: place,
  from: place,
  how: fc.constantFrom("replace", "replace", "remove", "copy", "repeat", "wrap"),
  value: fc.oneof({ arbitrary: fc.constantFrom<Json>(...ODD_VALUES), weight: 4 }, text),
});
export const changes = fc.array(change, { minLength: 1, maxLength: 4 });
export type Changes = typeof changes extends fc.Arbitrary<infer T> ? T : never;

function membersOf(value: Json): [parent: Json, key: string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key): [Json, string][] => [[value, key], ...membersOf(value[key])]);
}

/** A copy of some JSON with values replaced, removed, repeated or moved. */
export function changed(original: Json, list: Changes): Json {
  const copy = JSON.parse(JSON.stringify(original));
  for (const { at, from, how, value } of list) {
    const members = membersOf(copy);
    if (members.length === 0) break;
    const [[parent, key], [otherParent, otherKey]] = [
      members[at % members.length],
      members[from % members.length],
    ];
    if (how === "replace") parent[key] = structuredClone(value);
    else if (how === "copy") parent[key] = structuredClone(otherParent[otherKey]);
    else if (how === "wrap") parent[key] = [parent[key]];
    else if (!Array.isArray(parent)) delete parent[key];
    else if (how === "remove") parent.splice(Number(key), 1);
    else parent.push(structuredClone(parent[Number(key)]));
  }
  return copy;
}

export const byteChanges = fc.array(fc.tuple(place, fc.nat(3), fc.uint8Array({ maxLength: 3 })), {
  minLength: 1,
  maxLength: 3,
});

/** A copy with a few bytes replaced by others, at each of some places. */
export function damaged(bytes: Buffer, list: [at: number, removed: number, added: Uint8Array][]): Buffer {
  return list.reduce((result, [at, removed, added]) => {
    const start = at % (result.length + 1);
    return Buffer.concat([result.subarray(0, start), added, result.subarray(start + removed)]);
  }, bytes);
}

export function inPieces(bytes: Buffer, places: number[]): Buffer[] {
  const ends = [...places.map((at) => at % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
  return ends
    .map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end))
    .filter((piece) => piece.length > 0);
}
