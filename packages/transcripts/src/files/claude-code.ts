import type { ObservationPart } from "@onbook/schemas";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { anthropicMessages } from "../api/anthropic.ts";
import { contentText, type Fields, fieldsOf, isFields, listOf, stringOf } from "../api/json.ts";
import { message } from "../observation.ts";
import { lineKey } from "./claude-code-rewinds.ts";
import { detail, flag, instant, name, type RecordFormat, type RecordReader } from "./format.ts";
import { Message } from "./messages.ts";
import { idFrom, type Output, Recording } from "./recording.ts";

/** The names with underscores are those of `claude -p --output-format stream-json`. */
const Line = z.object({
  type: name,
  subtype: name,
  uuid: name,
  parentUuid: name,
  logicalParentUuid: name,
  sessionId: name,
  session_id: name,
  agentId: name,
  /** On the lines that a branch has copied. */
  forkedFrom: detail(z.object({ sessionId: name })),
  parent_tool_use_id: name,
  timestamp: instant,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  message: z.unknown().optional(),
  attachment: z.unknown().optional(),
});
type Line = z.infer<typeof Line>;

const Spoken = z.object({ message: Message });

/** What the program writes in the user's role. */
const NOTICE =
  /^\s*(?:<(?:local-command-\w+|command-name|task-notification|bash-std\w+|ide_\w+)>|Caveat: The messages below)/;
const REFUSAL = /^(?:The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user)/;
const SIDE_CALL = /^a(?:compact|prompt_suggestion)-/;

/** Claude Code's session transcripts. */
export const claudeCode: RecordFormat = {
  matches: (record) =>
    ("sessionId" in record || "session_id" in record) && ("type" in record || isFields(record.message)),
  open: (output) => new Transcript(output),
};

class Transcript implements RecordReader {
  readonly #output: Output;
  /** Null for a thread that is not work. Only files that were joined together hold this many. */
  readonly #threads = new LRUCache<string, { run: Recording | null }>({
    max: 256,
    dispose: ({ run }, _, reason) => reason === "evict" && run?.end(),
  });
  /** The sub-agent that each recent line belongs to, in versions that did not name them. */
  readonly #agents = new LRUCache<string, string>({ max: 1000 });
  /** A resumed session writes some of its lines again. */
  readonly #seen = new LRUCache<string, true>({ max: 20_000 });
  /** The run of each line on a path that the user has left, by `lineKey`. */
  readonly #forkOf = new Map<string, Recording>();
  #main: string | null = null;

  constructor(output: Output) {
    this.#output = output;
  }

  read(record: Fields): void {
    const line = Line.parse(record);
    const agent = this.#agentOf(line);
    if (!agent) this.#followRewinds(line);
    const queued = fieldsOf(line.attachment);
    if (line.subtype === "compact_boundary") this.#runOf(line, agent, "")?.compact();
    else if (queued.type === "queued_command") {
      const origin = fieldsOf(queued.origin).kind ?? "human";
      this.#add(line, agent, { role: origin === "human" ? "user" : "system", content: queued.prompt });
    } else if (line.type === "user" || line.type === "assistant" || fieldsOf(line.message).role) {
      this.#add(line, agent, Spoken.parse(record).message);
    }
  }

  end(): void {
    for (const { run } of this.#threads.rvalues() as Iterable<{ run: Recording | null }>) run?.end();
    for (const fork of new Set(this.#forkOf.values())) fork.end();
  }

  #followRewinds(line: Line): void {
    const key = lineKey(line.sessionId, line.uuid);
    if (this.#forkOf.has(key)) return;
    const inherited = this.#forkOf.get(lineKey(line.sessionId, line.parentUuid ?? line.logicalParentUuid));
    const fork = this.#output.abandoned.has(key)
      ? (inherited ?? this.#runOf(line, null, ""))?.fork(key)
      : inherited;
    if (fork) this.#forkOf.set(key, fork);
  }

  #add(line: Line, agent: string | null, said: Fields): void {
    if (line.uuid) {
      const key = [line.sessionId, line.uuid, said.id ?? listOf(said.content)[0]?.tool_use_id].join();
      if (this.#seen.has(key)) return;
      this.#seen.set(key, true);
    }
    const run = this.#runOf(line, agent, contentText(said.content));
    if (!run) return;
    const read = anthropicMessages.readMessage(said);
    if (Array.isArray(read)) {
      if (line.isCompactSummary) run.compact();
      for (const part of read) run.observe(attribute(part, line), line.timestamp);
    } else if (said.model === "<synthetic>") run.observe(message("system", read.text), line.timestamp);
    else act(run, said, line.timestamp);
  }

  #agentOf(line: Line): string | null {
    if (line.agentId && line.isSidechain !== false) return line.agentId;
    if (!line.isSidechain || !line.uuid) return line.parent_tool_use_id;
    const agent = this.#agents.get(line.parentUuid ?? "") ?? line.uuid;
    this.#agents.set(line.uuid, agent);
    return agent;
  }

  #runOf(line: Line, agent: string | null, firstWords: string): Recording | null {
    const fork = this.#forkOf.get(lineKey(line.sessionId, line.uuid));
    if (fork) return fork;
    const session = line.sessionId ?? line.session_id ?? "claude-code";
    const id = agent ? `${session}:${agent}` : session;
    if (!agent) this.#handOver(session);
    const known = this.#threads.get(id);
    if (known) return known.run;
    const isWork = !agent || !(SIDE_CALL.test(agent) || firstWords.trim() === "Warmup");
    if (!isWork)
      this.#output.notice(`left out ${agent}, a summary, suggestion or warm-up, which is not work`);
    const origin = agent ? null : line.forkedFrom?.sessionId;
    const forkedFrom = origin && origin !== id ? { runId: idFrom(origin) } : null;
    const head = {
      id,
      name: id,
      parentRunId: agent && session,
      forkedFrom,
      labels: { agent: "claude-code" },
    };
    const run = isWork ? new Recording(this.#output, head) : null;
    this.#threads.set(id, { run });
    return run;
  }

  /** A session that starts from another's plan has that one's id on its first lines, the task among them. */
  #handOver(session: string): void {
    const previous = this.#main;
    this.#main = session;
    if (previous === null || previous === session || this.#threads.has(session)) return;
    const run = this.#threads.get(previous)?.run;
    if (!run || run.runId !== null) return;
    this.#threads.delete(previous);
    run.head.id = session;
    this.#threads.set(session, { run });
  }
}

/** A reply is one line a block, and the results of its first calls may come before its last. */
function act(run: Recording, said: Fields, at: number | null): void {
  const { id, text, reasoning, toolCalls, model, usage, stopReason } = anthropicMessages.readReply(said);
  const action = { at, replyId: id, text: text.trim(), reasoning, toolCalls, model, usage, stopReason };
  if (id !== null && id === run.action?.replyId) run.extend(action);
  else {
    if (run.head.labels) run.head.labels.model ??= stringOf(model);
    run.act(action);
  }
}

function attribute(part: ObservationPart, line: Line): ObservationPart {
  if (REFUSAL.test(part.text)) return part.speaker === "tool" ? part : message("system", part.text);
  if (part.toolCallId !== null) return part;
  return line.isMeta || line.isCompactSummary || NOTICE.test(part.text) ? message("system", part.text) : part;
}
