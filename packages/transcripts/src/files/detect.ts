import { OnbookError } from "@onbook/service";
import { atif, atifTrial } from "./atif.ts";
import { type DocumentFormat, isObject, type RecordFormat, type RecordReader } from "./format.ts";
import type { Output } from "./recording.ts";

const DOCUMENT_FORMATS: DocumentFormat[] = [atif, atifTrial];
const RECORD_FORMATS: RecordFormat[] = [];

/** The content is not a recording of a run. In a folder, such a file is passed over. */
export class UnknownFormat extends OnbookError {
  constructor() {
    super(
      "this is not a run in a format that Onbook reads (ATIF, Claude Code, Codex, SWE-agent, mini-swe-agent, tau-bench, tau2, OpenAI or Anthropic messages, Onbook's export).",
    );
  }
}

/** Reads the JSON values of a file, or the items of a list, in the format that their content shows. */
export class Sequence {
  readonly #output: Output;
  #reader: RecordReader | null = null;

  constructor(output: Output) {
    this.#output = output;
  }

  read(value: unknown): void {
    if (!isObject(value)) throw new UnknownFormat();
    this.#reader ??= RECORD_FORMATS.find((format) => format.matches(value))?.open(this.#output) ?? null;
    if (this.#reader) return this.#reader.read(value);
    const format = DOCUMENT_FORMATS.find((candidate) => candidate.matches(value));
    if (!format) throw new UnknownFormat();
    format.read(value, this.#output);
  }

  end(): void {
    this.#reader?.end();
  }
}
