import { OnbookError } from "@onbook/service";
import { type Fields, isFields } from "../api/json.ts";
import { atif, atifTrial } from "./atif.ts";
import { claudeCode } from "./claude-code.ts";
import { codex, isEarlyCodexMark } from "./codex.ts";
import { events } from "./events.ts";
import type { DocumentFormat, RecordFormat, RecordReader } from "./format.ts";
import { geminiCli } from "./gemini-cli.ts";
import { messageDocument, messageRecords } from "./messages.ts";
import { onbookAtif } from "./onbook-atif.ts";
import { refuseOtherFormats } from "./other-formats.ts";
import type { Output } from "./recording.ts";
import { sweAgent } from "./swe-agent.ts";
import { tau2Results, tau2Simulation, tauBench } from "./tau.ts";
import { traces } from "./traces.ts";

/** The first that matches reads the value, so the more particular come first. */
const FORMATS: (DocumentFormat | RecordFormat)[] = [
  onbookAtif,
  atif,
  atifTrial,
  tau2Results,
  tau2Simulation,
  tauBench,
  sweAgent,
  traces,
  geminiCli,
  events,
  codex,
  messageRecords,
  messageDocument,
  claudeCode,
];
/** These are known by fields that the logs of many other programs have too. */
const LOOSELY_MATCHED = new Set<unknown>([messageRecords, messageDocument, claudeCode]);

export const UNKNOWN_FORMAT =
  "this is not a run in a format that Onbook reads (ATIF, Claude Code, Codex, Gemini CLI, SWE-agent, mini-swe-agent, tau-bench, tau2, OpenAI or Anthropic messages, OTLP traces, Onbook's export).";

/** Reads the JSON values of a file, each in the format that its content shows. */
export class Sequence {
  /** Whether any value was in a known format. */
  recognised = false;
  readonly #output: Output;
  #open: { format: RecordFormat; reader: RecordReader } | null = null;

  constructor(output: Output) {
    this.#output = output;
  }

  read(value: unknown): void {
    if (isFields(value) && isEarlyCodexMark(value)) return;
    const format = isFields(value) ? this.#formatOf(value) : undefined;
    if (!format || !isFields(value)) {
      // Claude Code and Codex add kinds of bookkeeping line with most releases.
      const isLog = this.#open === null || this.#open.format === claudeCode || this.#open.format === codex;
      if (isLog && isFields(value) && typeof value.type === "string" && !isSpeech(value)) return;
      throw new OnbookError(this.recognised ? "this record is not like those before it." : UNKNOWN_FORMAT);
    }
    this.recognised = true;
    if (this.#open?.format !== format) this.end();
    if ("read" in format) format.read(value, this.#output);
    else {
      this.#open ??= { format, reader: format.open(this.#output) };
      this.#open.reader.read(value);
    }
  }

  #formatOf(record: Fields): DocumentFormat | RecordFormat | undefined {
    if (this.#open?.format.continues?.(record)) return this.#open.format;
    const format = FORMATS.find((candidate) => candidate.matches(record));
    if (format ? LOOSELY_MATCHED.has(format) : !this.recognised) refuseOtherFormats(record);
    return format;
  }

  /** Ends the runs that are open. More values may follow. */
  end(): void {
    const open = this.#open;
    this.#open = null;
    open?.reader.end();
  }
}

function isSpeech({ type, message }: Record<string, unknown>): boolean {
  return type === "user" || type === "assistant" || (isFields(message) && "role" in message);
}
