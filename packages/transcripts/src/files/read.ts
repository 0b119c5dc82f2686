import { open } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import type { OnbookEvent } from "@onbook/schemas";
import { messageOf, OnbookError } from "@onbook/service";
import { ZodError, z } from "zod";
import { Sequence, UNKNOWN_FORMAT } from "./detect.ts";
import { trialAround } from "./trial.ts";
import { Misread, Splitter, type Value } from "./values.ts";

/** An event, and which of its file's recordings it belongs to. Two recordings may claim one run id. */
export interface Recorded {
  event: OnbookEvent;
  recording: string;
}

export interface ReadOptions {
  /** What to call the file in messages. */
  name?: string;
  /** How many bytes to read, so that a file that is still being written reads the same twice. */
  size?: number;
  /** Hears of whatever is left out on purpose. */
  onNotice?: (text: string) => void;
  /** Called with the size of each piece of the file as it is read. */
  onBytes?: (bytes: number) => void;
}

/** A file that could not be read to its end. */
export class BadFile extends OnbookError {
  /** How many records were read before the fault. */
  readonly records: number;
  /** Whether the file is no recording at all, as far as one can tell. */
  readonly kind: "damaged" | "not JSON" | "unknown format";

  constructor(message: string, records: number, kind: BadFile["kind"]) {
    super(message);
    this.records = records;
    this.kind = kind;
  }
}

/** The events of the runs recorded in a file. */
export async function* readRuns(path: string): AsyncGenerator<OnbookEvent> {
  for await (const { event } of readRecorded(path)) yield event;
}

/** Streams a file. At a fault it ends the runs that the records before it hold, then throws `BadFile`. */
export async function* readRecorded(path: string, options: ReadOptions = {}): AsyncGenerator<Recorded> {
  const { name = path, onNotice } = options;
  const found: Recorded[] = [];
  let sequence: Sequence | null = null;
  let serial = 0;
  let records = 0;
  let place = "";
  try {
    sequence = new Sequence({
      emit: (event, recording) => found.push({ event, recording }),
      notice: (text) => onNotice?.(`${name}: ${text}.`),
      serial: () => String(serial++),
      now: Date.now(),
      trial: await trialAround(path),
    });
    for await (const { value, line } of valuesIn(path, options)) {
      const isList = Array.isArray(value);
      for (const [index, record] of (isList ? value : [value]).entries()) {
        place = isList ? `, line ${line}, item ${index + 1}` : `, line ${line}`;
        for (const item of Array.isArray(record) ? record : [record]) sequence.read(item);
        if (Array.isArray(record)) sequence.end();
        records += 1;
        if (found.length > 0) yield* found.splice(0);
      }
      if (isList) sequence.end();
      place = "";
    }
    sequence.end();
    if (!sequence.recognised)
      throw new OnbookError(records === 0 ? "the file holds no record." : UNKNOWN_FORMAT);
  } catch (error) {
    const cause = causeOf(error);
    sequence?.end();
    yield* found.splice(0);
    const isText = error instanceof Misread;
    const isForeign = sequence?.recognised === false && error instanceof OnbookError;
    const kind = isForeign ? (isText ? "not JSON" : "unknown format") : "damaged";
    throw new BadFile(`${name}${isText ? `, line ${error.line}` : place}: ${cause}`, records, kind);
  }
  yield* found;
}

async function* valuesIn(path: string, { size, onBytes }: ReadOptions): AsyncGenerator<Value> {
  const file = await open(path);
  try {
    const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0);
    const raw = file.createReadStream({ start: 0, end: size ? size - 1 : undefined, autoClose: false });
    // A fault in either stream reaches the loop below through the last.
    const bytes: Readable = buffer.readUInt16BE() === 0x1f8b ? pipeline(raw, createGunzip(), () => {}) : raw;
    const splitter = new Splitter();
    let counted = 0;
    for await (const chunk of bytes) {
      yield* splitter.write(chunk);
      onBytes?.(raw.bytesRead - counted);
      counted = raw.bytesRead;
    }
    yield* splitter.end();
  } finally {
    await file.close();
  }
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file or folder.",
  EACCES: "you have no permission to read it.",
  Z_BUF_ERROR: "the gzip data ends too early.",
  Z_DATA_ERROR: "the gzip data is damaged.",
};

/** Why a file cannot be read. Anything else is a fault of ours, and is thrown on. */
export function causeOf(error: unknown): string {
  if (error instanceof OnbookError) return error.message;
  if (error instanceof RangeError) return "its values are nested too deeply.";
  const [issue] = error instanceof ZodError ? error.issues : [];
  if (issue) {
    const problem = issue.message.replace(/^Invalid (input|option): /, "");
    return `${issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ` : ""}${problem}.`;
  }
  const { code } = error as NodeJS.ErrnoException;
  if (typeof code !== "string") throw error;
  return FILE_FAULTS[code] ?? `${messageOf(error)}.`;
}
