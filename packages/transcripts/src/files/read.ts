import { basename, dirname, resolve } from "node:path";
import type { OnbookEvent } from "@onbook/schemas";
import { OnbookError } from "@onbook/service";
import { fieldsOf, isFields } from "../api/json.ts";
import { Rewinds } from "./claude-code-rewinds.ts";
import { Sequence, UNKNOWN_FORMAT } from "./detect.ts";
import { Faults, MAX_SKIPPED } from "./faults.ts";
import { type ByteOptions, valuesIn } from "./file-values.ts";
import { trialAround } from "./trial.ts";
import { Misread, type Value } from "./values.ts";

/** An event, and which of its file's recordings it belongs to. Two recordings may claim one run id. */
export interface Recorded {
  event: OnbookEvent;
  recording: string;
}

export interface ReadOptions extends ByteOptions {
  /** What to call the file in messages. */
  name?: string;
  /** Hears of whatever is left out on purpose. */
  onNotice?: (text: string) => void;
  /** Called where the user went back in a session. */
  onRewind?: () => void;
}

/** The events of the runs recorded in a file. */
export async function* readRuns(path: string): AsyncGenerator<OnbookEvent> {
  for await (const { event } of readRecorded(path)) yield event;
}

/**
 * Streams a file. It skips a damaged record and goes on where it can. If there was any fault, it ends the runs that
 * the other records hold, then throws `BadFile`.
 */
export async function* readRecorded(path: string, options: ReadOptions = {}): AsyncGenerator<Recorded> {
  const { name = path, onNotice, onRewind } = options;
  const found: Recorded[] = [];
  const faults = new Faults(name);
  const rewinds = new Rewinds();
  let serial = 0;
  let records = 0;
  let hasLookedAhead = false;
  const trial = await trialAround(path).catch((error) => {
    faults.add(error);
    throw faults.toError(0, true);
  });
  const sequence = new Sequence({
    emit: (event, recording) => found.push({ event, recording }),
    notice: (text) => onNotice?.(`${name}: ${text}.`),
    rewound(runId): void {
      onNotice?.(`${name}: the session was rewound, and the path that it left is ${runId}.`);
      onRewind?.();
    },
    serial: () => String(serial++),
    now: Date.now(),
    trial,
    folder: basename(dirname(resolve(path))),
    abandoned: rewinds.abandoned,
  });
  try {
    for await (const record of recordsIn(path, options)) {
      if (record instanceof Misread) faults.add(record);
      else {
        if (!hasLookedAhead && isFields(record.value) && "parentUuid" in record.value) {
          hasLookedAhead = true;
          await findRewinds(path, options, rewinds);
        }
        faults.catching(record.place, () => {
          for (const item of [record.value].flat()) sequence.read(item);
          records += 1;
        });
        if (record.endsList) faults.catching(record.place, () => sequence.end());
      }
      if (found.length > 0) yield* found.splice(0);
      if (faults.stopReading(sequence.recognised)) break;
    }
    if (!sequence.recognised && faults.count === 0)
      throw new OnbookError(records === 0 ? "the file holds no record." : UNKNOWN_FORMAT);
  } catch (error) {
    faults.add(error);
  }
  faults.catching("", () => sequence.end());
  yield* found;
  if (faults.count > 0) throw faults.toError(records, sequence.recognised);
}

/** The values of a file, with each list taken apart. A list holds whole runs, so they end where it does. */
async function* recordsIn(
  path: string,
  options: ByteOptions,
): AsyncGenerator<(Value & { endsList: boolean }) | Misread> {
  for await (const read of valuesIn(path, options)) {
    if (read instanceof Misread) yield read;
    else if (!Array.isArray(read.value)) yield { ...read, endsList: false };
    else {
      for (const [index, value] of read.value.entries()) {
        const endsList = Array.isArray(value) || index === read.value.length - 1;
        yield { value, place: `${read.place}, item ${index + 1}`, endsList };
      }
    }
  }
}

/** Reads the file through once more, since only a later line shows that a path was left. */
async function findRewinds(path: string, { size }: ByteOptions, rewinds: Rewinds): Promise<void> {
  let skipped = 0;
  try {
    for await (const record of recordsIn(path, { size })) {
      if (!(record instanceof Misread)) rewinds.add(fieldsOf(record.value));
      else if (++skipped >= MAX_SKIPPED) return;
    }
  } catch {
    // The reading proper meets the same fault, and reports it.
  }
}
