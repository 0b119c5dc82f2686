import type { Usage } from "@onbook/schemas";
import { z } from "zod";
import { contentText, type Fields, fieldsOf, isFields, stringOf } from "../api/json.ts";
import { responses } from "../api/responses.ts";
import { message } from "../observation.ts";
import { detail, instant, type RecordFormat, type RecordReader, tokens, usageOf } from "./format.ts";
import { Message } from "./messages.ts";
import { type Action, type Head, idFrom, type Output, Recording } from "./recording.ts";

const Line = z.object({ timestamp: instant, type: z.string(), payload: z.looseObject({}) });
const Item = z.object({ payload: Message });
const Counts = detail(
  z.object({
    input_tokens: tokens,
    output_tokens: tokens,
    cached_input_tokens: tokens,
    cache_write_input_tokens: tokens,
  }),
);

const LINE_TYPE = /^(?:session_meta|response_item|turn_context|event_msg|compacted|token_usage_record)$/;
const HEADER = /^(?:id|timestamp|instructions|git|cwd|originator|cli_version)$/;
/** What Codex writes in the user's role, beyond what all harnesses do. */
const NOTICE = /^\s*<(?:recommended_plugins|subagent_notification|skill|user_shell_command)>/;

/** Codex's rollouts. Its `event_msg` lines repeat the items for display, and are read only for token counts. */
export const codex: RecordFormat = {
  matches: (record) => LINE_TYPE.test(stringOf(record.type)),
  open: (output) => new Rollout(output),
};

/** Until September 2025 a rollout was a bare list of items, under a header and between these marks. */
export function isEarlyCodexMark(record: Fields): boolean {
  const isHeader =
    "id" in record && "timestamp" in record && Object.keys(record).every((key) => HEADER.test(key));
  return isHeader || record.record_type === "state";
}

/**
 * No line says "a model call starts" in every version. Some write a `turn_context` before each call, others one
 * for each message of the user and a usage record after each call.
 */
class Rollout implements RecordReader {
  readonly #output: Output;
  #run: Recording | null = null;
  #model: string | null = null;
  /** Whether nothing has marked the end of the model call that gave the newest action. */
  #replying = false;
  /** The rollout's running total of tokens, which tells a new count from a repeat. */
  #total: unknown = null;
  /** A count that came before the items of its call. */
  #early: Usage | null = null;

  constructor(output: Output) {
    this.#output = output;
  }

  read(record: Fields): void {
    const { type, payload, timestamp: at } = Line.parse(record);
    if (type === "session_meta") this.#begin(payload, at);
    this.#run ??= new Recording(this.#output, { name: "codex", labels: { agent: "codex" } });
    const run = this.#run;
    if (type === "response_item") {
      const isWork = payload.type !== "ghost_snapshot" && !fieldsOf(record.metadata).compaction_output;
      if (isWork) this.#add(run, Item.parse(record).payload, at);
      return;
    }
    if (type === "turn_context") {
      this.#model = stringOf(payload.model) || this.#model;
      run.head.labels = { ...run.head.labels, model: this.#model };
    }
    if (type === "compacted") {
      run.compact();
      if (payload.message) run.observe(message("system", stringOf(payload.message)), at);
    }
    if (type === "token_usage_record" && this.#replying && run.action)
      run.action.usage = usageIn(payload.usage);
    if (payload.type === "token_count") this.#count(run, fieldsOf(payload.info));
    if (type !== "event_msg" || payload.type === "task_complete") this.#replying = false;
  }

  end(): void {
    this.#run?.end();
  }

  #begin(meta: Fields, at: number | null): void {
    const run = this.#run;
    // A fork or sub-agent copies its origin's lines, the first included, after its own first line.
    const isCopy = run?.runId === null && (run.head.forkedFrom || run.head.parentRunId);
    if (run && (meta.id === run.head.id || isCopy)) return;
    this.end();
    this.#run = new Recording(this.#output, { ...headOf(meta), at });
  }

  #add(run: Recording, item: Fields, at: number | null): void {
    const read = responses.readMessage(item);
    if (Array.isArray(read)) {
      for (const part of read) {
        run.observe(
          part.speaker === "user" && NOTICE.test(part.text) ? message("system", part.text) : part,
          at,
        );
      }
      if (item.role) this.#replying = false;
      return;
    }
    const { text, reasoning, toolCalls } = read;
    const action: Action = { at, text, reasoning, toolCalls, model: this.#model };
    // Some versions write each of a reply's calls together with its result. Without counts, that cannot be told.
    const isNextCall = toolCalls.length > 0 && this.#total !== null;
    if (this.#replying && (!run.answered || isNextCall)) run.extend(action);
    else run.act({ ...action, usage: this.#early });
    this.#early = null;
    this.#replying = true;
  }

  #count(run: Recording, info: Fields): void {
    const total = fieldsOf(info.total_token_usage).total_tokens ?? this.#total;
    if (total !== this.#total) {
      const usage = usageIn(info.last_token_usage);
      if (this.#replying && run.action) run.action.usage ??= usage;
      else this.#early = usage;
    }
    this.#total = total;
    this.#replying = false;
  }
}

function usageIn(value: unknown): Usage | null {
  const counts = Counts.parse(value);
  return usageOf(
    counts?.input_tokens,
    counts?.output_tokens,
    counts?.cached_input_tokens,
    counts?.cache_write_input_tokens,
  );
}

function headOf(meta: Fields): Head {
  const spawn = fieldsOf(fieldsOf(fieldsOf(meta.source).subagent).thread_spawn);
  const parent = stringOf(meta.parent_thread_id ?? spawn.parent_thread_id);
  const origin = stringOf(meta.forked_from_id);
  const { base_instructions: base } = meta;
  return {
    id: stringOf(meta.id),
    name: "codex",
    policy: isFields(base) ? stringOf(base.text) : contentText(base ?? meta.instructions),
    parentRunId: parent,
    forkedFrom: origin && !parent ? { runId: idFrom(origin) } : null,
    labels: { agent: "codex" },
  };
}
