import { messageOf, OnbookError } from "@onbook/service";
import { ZodError, z } from "zod";
import { BadCompression } from "./decompress.ts";
import { OtherFormat } from "./other-formats.ts";
import { Misread } from "./values.ts";

/** After this many damaged records, the rest of a file is not read. */
export const MAX_SKIPPED = 1000;
/** The same for a file in which no record was in a known format so far. */
const MAX_SKIPPED_AT_START = 3;

/** A file that could not be read whole. Its message is that of its first fault. */
export class BadFile extends OnbookError {
  /** Each with its place. */
  readonly faults: readonly string[];
  /** How many records were read. */
  readonly records: number;
  /** "other format" is one that Onbook can name. With the last two, the file is no recording as far as one can tell. */
  readonly kind: "damaged" | "other format" | "not JSON" | "unknown format";

  constructor(faults: readonly string[], records: number, kind: BadFile["kind"]) {
    super(faults[0] ?? "");
    this.faults = faults;
    this.records = records;
    this.kind = kind;
  }
}

/** The faults met in reading one file. */
export class Faults {
  readonly #fileName: string;
  readonly #faults: { error: unknown; message: string }[] = [];

  constructor(fileName: string) {
    this.#fileName = fileName;
  }

  get count(): number {
    return this.#faults.length;
  }

  add(error: unknown, place = error instanceof Misread ? `line ${error.line}` : ""): void {
    this.#faults.push({ error, message: `${this.#fileName}${place && `, ${place}`}: ${causeOf(error)}` });
  }

  catching(place: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.add(error, place);
    }
  }

  /** `recognised` says whether any record was in a known format. */
  stopReading(recognised: boolean): boolean {
    const last = this.#faults.at(-1);
    if (!last) return false;
    if (last.error instanceof OtherFormat) return true;
    if (recognised) return this.count >= MAX_SKIPPED;
    return !(last.error instanceof Misread) || this.count > MAX_SKIPPED_AT_START;
  }

  toError(records: number, recognised: boolean): BadFile {
    const other = this.#faults.find(({ error }) => error instanceof OtherFormat);
    if (other) return new BadFile([other.message], records, "other format");
    const messages = this.#faults.map(({ message }) => message);
    if (this.count >= MAX_SKIPPED)
      messages.unshift(`${this.#fileName}: ${MAX_SKIPPED} records are damaged, so the rest was not read.`);
    const first = this.#faults[0]?.error;
    if (recognised || !(first instanceof OnbookError) || first instanceof BadCompression)
      return new BadFile(messages, records, "damaged");
    return new BadFile(
      messages.slice(0, 1),
      records,
      first instanceof Misread ? "not JSON" : "unknown format",
    );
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
