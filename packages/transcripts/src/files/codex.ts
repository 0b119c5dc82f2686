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
/** What Codex writes in the user's role, beyond what all harnesses do. */
const NOTICE = /^\s*<(?:recommended_plugins|subagent_notification|skill|user_shell_command)>/;

/** Codex's rollouts. Its `event_msg` lines repeat the items for display, and are read only for token counts. */
export const codex: RecordFormat = {
  matches: (record) => LINE_TYPE.test(stringOf(record.type)),
  open: (output) => new Rollout(output),
};

class Rollout implements RecordReader {
  readonly #output: Output;
  #run: Recording | null = null;
  #model: string | null = null;
  /** Whether the model call that gave the newest action may still give more items. */
  #replying = false;
  /** The calls of the newest action that have no result yet. */
  readonly #waiting = new Set<string | null>();

  constructor(output: Output) {
    this.#output = output;
  }

  read(record: Fields): void {
    const { type, payload, timestamp: at } = Line.parse(record);
    if (type === "session_meta") this.#begin(payload, at);
    this.#run ??= new Recording(this.#output, { name: "codex", labels: { agent: "codex" } });
    const run = this.#run;
    if (type === "turn_context") {
      this.#model = stringOf(payload.model) || this.#model;
      run.head.labels = { ...run.head.labels, model: this.#model };
      this.#replying = false;
    } else if (type === "compacted") {
      run.compact();
      if (payload.message) run.observe(message("system", stringOf(payload.message)), at);
    } else if (type === "token_usage_record") this.#count(run, payload.usage);
    else if (payload.type === "token_count") this.#count(run, fieldsOf(payload.info).last_token_usage, false);
    else if (payload.type === "task_complete") this.#replying = false;
    else if (type === "response_item" && !fieldsOf(record.metadata).compaction_output) {
      this.#add(run, Item.parse(record).payload, at);
    }
  }

  end(): void {
    this.#run?.end();
  }

  #begin(meta: Fields, at: number | null): void {
    const id = stringOf(meta.id);
    const head = this.#run?.head;
    // A fork or sub-agent copies its origin's lines, the first included, after its own first line.
    if (head && (id === head.id || (this.#run?.runId === null && (head.forkedFrom || head.parentRunId))))
      return;
    this.end();
    this.#run = new Recording(this.#output, { ...headOf(meta), at });
    this.#replying = false;
  }

  #add(run: Recording, item: Fields, at: number | null): void {
    if (item.type === "ghost_snapshot") return;
    const read = responses.readMessage(item);
    if (Array.isArray(read)) {
      for (const part of read) {
        this.#waiting.delete(part.toolCallId);
        run.observe(
          part.speaker === "user" && NOTICE.test(part.text) ? message("system", part.text) : part,
          at,
        );
      }
      if (this.#waiting.size === 0 || item.role) this.#replying = false;
      return;
    }
    const { text, reasoning, toolCalls } = read;
    const action: Action = { at, text, reasoning, toolCalls: [...toolCalls], model: this.#model };
    if (this.#replying) run.extend(action);
    else {
      this.#waiting.clear();
      run.act(action);
    }
    for (const { id } of toolCalls) this.#waiting.add(id);
    this.#replying = true;
  }

  /** A usage record comes exactly at the end of a reply. Older versions have only counts, which repeat. */
  #count(run: Recording, counts: unknown, endsReply = true): void {
    const usage = usageIn(counts);
    if (run.action && !run.action.usage && usage && (this.#replying || !endsReply)) run.action.usage = usage;
    if (endsReply) this.#replying = false;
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
