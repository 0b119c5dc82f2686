import { open } from "node:fs/promises";
import { OnbookError } from "@onbook/service";
import { decodeOtlp } from "../traces/protobuf.ts";
import { decompressed } from "./decompress.ts";
import { MAX_VALUE_BYTES, type Misread, Splitter, type Value } from "./values.ts";

export interface ByteOptions {
  /** How many bytes to read, so that a file that is still being written reads the same twice. */
  size?: number;
  /** Called with the size of each piece of the file as it is read. */
  onBytes?: (bytes: number) => void;
}

/** The values in a file of JSON or of OTLP protobuf, compressed or not. A damaged line is given as its fault. */
export async function* valuesIn(
  path: string,
  { size, onBytes }: ByteOptions,
): AsyncGenerator<Value | Misread> {
  const file = await open(path);
  try {
    const { buffer: head } = await file.read(Buffer.alloc(8), 0, 8, 0);
    const fileSize = size || (await file.stat()).size;
    const raw = file.createReadStream({ start: 0, end: size ? size - 1 : undefined, autoClose: false });
    let splitter: Splitter | ProtobufSplitter | undefined;
    let counted = 0;
    for await (const chunk of decompressed(raw, head, fileSize)) {
      splitter ??= isProtobuf(chunk) ? new ProtobufSplitter() : new Splitter();
      yield* splitter.write(chunk);
      onBytes?.(raw.bytesRead - counted);
      counted = raw.bytesRead;
    }
    yield* splitter?.end() ?? [];
  } finally {
    await file.close();
  }
}

/** The tag of `resourceSpans`, which opens a request. In text it is a line break. */
const FIRST_TAG = 0x0a;
/** The tag of `scopeSpans` and of every attribute's value. JSON text cannot hold this byte. */
const SECOND_TAG = 0x12;

function isProtobuf(start: Buffer): boolean {
  return (start[0] === FIRST_TAG || hasLengthPrefix(start)) && start.includes(SECOND_TAG);
}

function hasLengthPrefix(start: Buffer): boolean {
  return (
    start.length > 4 &&
    start[0] !== FIRST_TAG &&
    start.readUInt32BE() < MAX_VALUE_BYTES &&
    start[4] === FIRST_TAG
  );
}

/** One OTLP request, or many, each after four bytes of length, as the Collector's file exporter writes them. */
class ProtobufSplitter {
  #chunks: Buffer[] = [];
  #bytes = 0;
  /** How many bytes the next request takes with its length. Null for a file that is one request. */
  #needed: number | null | undefined;
  #requests = 0;

  *write(chunk: Buffer): Generator<Value> {
    if (this.#needed === undefined) this.#needed = hasLengthPrefix(chunk) ? 4 : null;
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_VALUE_BYTES) throw new OnbookError("one OTLP request is over 256 MB.");
    if (this.#needed === null || this.#bytes < this.#needed) return;
    let rest = Buffer.concat(this.#chunks);
    for (;;) {
      this.#needed = rest.length < 4 ? 4 : 4 + rest.readUInt32BE();
      if (rest.length < this.#needed) break;
      yield this.#decode(rest.subarray(4, this.#needed));
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = [rest];
    this.#bytes = rest.length;
  }

  *end(): Generator<Value> {
    if (this.#needed === null) yield this.#decode(Buffer.concat(this.#chunks));
    else if (this.#bytes > 0)
      throw new OnbookError(`the file ends in the middle of request ${this.#requests + 1}.`);
  }

  #decode(bytes: Buffer): Value {
    return {
      value: { resourceSpans: [], ...decodeOtlp("Request", bytes) },
      place: `request ${++this.#requests}`,
    };
  }
}
