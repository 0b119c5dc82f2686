import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFINITIONS, definitionOf, makeEvent, parseSchema } from "./catalog.ts";
import { decoderFor, encodeEvent, schemaIdOf } from "./codec.ts";
import { MAX_RECORD_BYTES } from "./limits.ts";

const SEED = { seed: 3, numRuns: 40 };
const HEADER = Buffer.from([0, 0, 0, 1, 2]);
const bytesOf = (event) => encodeEvent(event, 258).bytes;
const decoderOf = (type) => decoderFor(JSON.stringify(definitionOf(type).schema));
const ended = (reason) => makeEvent("RunEnded", { runId: "a", at: 1, reason });

function arbitrary(type) {
  const of = {
    null: () => fc.constant(null),
    boolean: () => fc.boolean(),
    int: () => fc.integer(),
    long: () => fc.nat(),
    double: () => fc.double({ noNaN: true, noDefaultInfinity: true }),
    string: () => fc.string({ unit: "grapheme", minLength: 1, maxLength: 5 }),
    bytes: () => fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    enum: () => fc.constantFrom(...type.symbols),
    array: () => fc.array(arbitrary(type.itemsType), { maxLength: 3 }),
    map: () => fc.dictionary(fc.stringMatching(/^[a-z]{1,4}$/), arbitrary(type.valuesType)),
    record: () => fc.record(Object.fromEntries(type.fields.map((f) => [f.name, arbitrary(f.type)]))),
    "union:unwrapped": () => fc.oneof(...type.types.map(arbitrary)),
  };
  return of[type.typeName]();
}

test("writes the Confluent wire format", () => {
  expect([...bytesOf(ended("hi"))]).toEqual([...HEADER, 2, 97, 2, 4, 104, 105]);
  expect(schemaIdOf(HEADER)).toBe(258);
  expect([HEADER.subarray(0, 4), Buffer.from("{json}")].map(schemaIdOf)).toEqual([null, null]);
});

test.each(DEFINITIONS)("gives back any $type, and never throws on a damaged one", ({ type, avro }) => {
  const decode = decoderOf(type);
  const property = fc.property(arbitrary(avro), fc.nat(), fc.nat(255), (fields, place, byte) => {
    const event = { type, ...fields, ...("lessonId" in fields && { lessonId: fields.runId }) };
    const bytes = bytesOf(event);
    expect(decode(bytes)).toEqual({ event });
    const at = HEADER.length + (place % (bytes.length - HEADER.length));
    expect(decode(bytes.subarray(0, at))).toHaveProperty("flaw");
    bytes[at] = byte;
    expect(Object.keys(decode(bytes)).join()).toMatch(/^(event|flaw)$/);
  });
  fc.assert(property, SEED);
});

test("keeps NUL, and writes a lone surrogate as valid UTF-8", () => {
  for (const padding of ["", "x".repeat(100)]) {
    const bytes = bytesOf(ended(`${padding}\0\ud800`));
    expect([...bytes.subarray(-4)]).toEqual([0, 0xef, 0xbf, 0xbd]);
  }
});

test("takes a record of exactly the limit, and names the limit for one byte more", () => {
  const room = MAX_RECORD_BYTES - 11;
  expect(decoderOf("RunEnded")(bytesOf(ended("x".repeat(room))))).toHaveProperty("event");
  expect(encodeEvent(ended("x".repeat(room + 1)), 1)).toEqual({
    flaw: "RunEnded takes 1000001 bytes, over the limit of 1000000",
  });
});

test("names the field that cannot be written", () => {
  expect(encodeEvent({ ...ended("x"), at: "noon" }, 1)).toEqual({ flaw: "RunEnded.at is not a valid long" });
});

test("refuses a few bytes that claim a trillion items", () => {
  const { schema } = definitionOf("RunEnded");
  const hollow = { name: "hollow", type: { type: "array", items: "null" } };
  const decode = decoderFor(JSON.stringify({ ...schema, fields: [...schema.fields, hollow] }));
  const bytes = Buffer.concat([
    bytesOf(ended("x")),
    parseSchema({ type: "long" }).toBuffer(1e12),
    Buffer.alloc(1),
  ]);
  expect(decode(bytes).flaw).toContain("too many values");
});

test("reads an enum symbol from a newer writer as the default", () => {
  const newer = JSON.stringify(definitionOf("EntryAddRequested").schema).replace(
    '"symbols":[',
    '"symbols":["new",',
  );
  const fields = { runId: "a", at: 1, commandId: "c", kind: "new", content: "x" };
  const bytes = Buffer.concat([HEADER, parseSchema(JSON.parse(newer)).toBuffer(fields)]);
  expect(decoderFor(newer)(bytes).event.kind).toBe("knowledge");
});

test.each(['"string"', "syntax = proto3", '{"type":"record","name":"onbook.RunEnded","fields":[]}'])(
  "refuses records written with the schema %s",
  (schema) => expect(decoderFor(schema)(HEADER).flaw).toContain("its schema cannot be used"),
);
