import type avro from "avsc";
import { type Definition, definitionOf, parseSchema } from "./catalog.ts";
import { checkBounds } from "./codec-bounds.ts";
import { flawIn, MAX_RECORD_BYTES } from "./limits.ts";
import { parseEvent } from "./parse.ts";
import type { EventType, OnbookEvent } from "./types.ts";

/** The Confluent wire format: a zero byte, the schema id as a big-endian 32-bit integer, then the Avro bytes. */
const HEADER_BYTES = 5;
const NAMESPACE = "onbook.";

/** A dead letter is larger than other records, to hold an oversized one. Hosted brokers often stop at 8 MiB. */
export const MAX_DEAD_LETTER_BYTES = 8_100_000;

/** The event, why the bytes are useless, or null for a record type that this version does not know. */
export type Decoded = { event: OnbookEvent } | { flaw: string } | null;
/** Decodes the records that were written with one schema. */
export type Decoder = (bytes: Buffer) => Decoded;

export function encodeEvent(event: OnbookEvent, schemaId: number): { bytes: Buffer } | { flaw: string } {
  let body: Buffer;
  try {
    body = definitionOf(event.type).avro.toBuffer(writable(event));
  } catch (error) {
    const parsed = parseEvent(event);
    return "flaw" in parsed ? parsed : { flaw: `${event.type}: ${reasonOf(error)}` };
  }
  const flaw = flawIn(event) ?? oversize(event.type, HEADER_BYTES + body.length);
  if (flaw) return { flaw };
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeInt32BE(schemaId, 1);
  return { bytes: Buffer.concat([header, body]) };
}

/** The id of the schema that wrote the bytes, or null if they are not in the wire format. */
export function schemaIdOf(bytes: Buffer): number | null {
  return bytes.length >= HEADER_BYTES && bytes[0] === 0 ? bytes.readInt32BE(1) : null;
}

/** Compiles the way from a writer's schema, given as JSON text, to ours. That is slow, so keep the result. */
export function decoderFor(writerSchema: string): Decoder {
  try {
    const writer = parseSchema(JSON.parse(writerSchema));
    if (writer.typeName !== "record" || !writer.name) throw new Error("it is not an Avro record");
    const ours = writer.name.startsWith(NAMESPACE) && definitionOf(writer.name.slice(NAMESPACE.length));
    return ours ? resolving(writer, ours) : () => null;
  } catch (error) {
    const flaw = `its schema cannot be used: ${reasonOf(error)}`;
    return () => ({ flaw });
  }
}

function resolving(writer: avro.Type, { type, avro: reader }: Definition): Decoder {
  const resolver = reader.createResolver(writer);
  return (bytes) => {
    const tooLarge = oversize(type, bytes.length);
    if (tooLarge) return { flaw: tooLarge };
    try {
      checkBounds(writer, bytes, HEADER_BYTES);
      const { value } = reader.decode(bytes, HEADER_BYTES, resolver);
      const event: OnbookEvent = { type, ...value };
      const flaw = flawIn(event);
      return flaw ? { flaw } : { event };
    } catch (error) {
      return { flaw: `not a valid ${type}: ${reasonOf(error)}` };
    }
  };
}

function oversize(type: EventType, size: number): string | null {
  const limit = type === "RecordRefused" ? MAX_DEAD_LETTER_BYTES : MAX_RECORD_BYTES;
  return size > limit ? `${type} takes ${size} bytes, over the limit of ${limit}` : null;
}

/** avsc wants Buffers, and writes a lone surrogate as invalid UTF-8, which stops readers in other languages. */
function writable(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length);
  if (Array.isArray(value)) return value.map(writable);
  const copy: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(value)) copy[key.toWellFormed()] = writable(item);
  return copy;
}

/** avsc quotes whole values and schemas in its messages. */
function reasonOf(error: unknown): string {
  return (error as Error).message.slice(0, 200);
}
