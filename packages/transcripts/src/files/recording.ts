import { markFailures } from "@onbook/memory/failure";
import {
  type Drafts,
  isUsableId,
  MAX_ID_LENGTH,
  makeEvent,
  type ObservationPart,
  type OnbookEvent,
  type Speaker,
} from "@onbook/schemas";
import { hashOf } from "../ids.ts";

/** Where a format's reader puts what it finds. */
export interface Output {
  /** `recording` tells apart the runs of one file, which may claim the same id. */
  emit(event: OnbookEvent, recording: string): void;
  /** Says what was left out on purpose. */
  notice(text: string): void;
  /** Says that the user went back in a session, and names the run for the path that was left. */
  rewound(runId: string): void;
  /** A name for a recording that no other in the file has. */
  serial(): string;
  /** The time given to a run whose file has none. */
  now: number;
  /** What the Harbor trial that the file belongs to says of it. */
  trial: Trial | null;
  /** The name of the folder that the file is in. */
  folder: string;
  /** The prompts of a Claude Code transcript that the user later went back on, by `lineKey`. */
  abandoned: ReadonlySet<string>;
}

export interface Trial {
  head: Partial<Head>;
  ending: Ending;
}

/** What a file says of a run as a whole. It may be filled in until the first action. */
export interface Head {
  /** The file's own id for the run. Without one, the id is `name` and a hash of how the run began. */
  id?: string | null;
  name: string;
  /** By default, what the user, or else the harness, says before the first action. */
  task?: string | null;
  policy?: string | null;
  taskKey?: string | null;
  labels?: Record<string, string | null | undefined>;
  parentRunId?: string | null;
  forkedFrom?: Drafts["ForkPoint"] | null;
  at?: number | null;
}

export type Action = Omit<Drafts["StepActed"], "runId" | "at" | "stepId" | "actionId"> & {
  text: string;
  toolCalls: Drafts["ToolCall"][];
  at?: number | null;
};

export interface Ending {
  reason?: string | null;
  reward?: number | null;
  at?: number | null;
}

/** Any text as an id: itself where it can be one, else its start and a hash. */
export function idFrom(text: string): string {
  if (isUsableId(text) && text.isWellFormed()) return text;
  const start = text.slice(0, MAX_ID_LENGTH / 2).toWellFormed();
  return `${start.replace(/\p{Cc}/gu, "_")}-${hashOf(text).slice(0, 8)}`;
}

/**
 * One recorded run, turned into events. A reader calls `observe` and `act` in the file's order, then `end`.
 *
 * A step's id hashes all that came before its own observation. So a file that was cut in the middle of a step
 * gives that step the id that it has in the whole file.
 */
export class Recording {
  readonly head: Head;
  /** The newest action. It stays open to additions, as some formats spread one over many records. */
  action: Action | null = null;
  readonly #output: Output;
  readonly #serial: string;
  #runId: string | null = null;
  #at: number | null = null;
  #stepId: string | null = null;
  /** A hash of the newest step's id and observation. */
  #history = "";
  #parts: ObservationPart[] = [];
  #observedAt: number | null = null;
  #compaction = false;

  constructor(output: Output, head: Head) {
    this.#output = output;
    this.#serial = output.serial();
    this.head = head;
  }

  /** Known from the first action on. */
  get runId(): string | null {
    return this.#runId;
  }

  /** Whether anything was observed after the newest action. */
  get answered(): boolean {
    return this.#parts.length > 0;
  }

  observe(part: ObservationPart, at?: number | null): void {
    this.#parts.push(part);
    this.#observedAt = at ?? this.#observedAt;
  }

  /** A run for a path that begins here with the message `messageId`, and that the user later left. */
  fork(messageId: string): Recording {
    const { head } = this;
    const id = `${this.#runId ?? head.id ?? head.name}~${hashOf(messageId).slice(0, 8)}`;
    this.#output.rewound(id);
    const forkedFrom = this.#runId === null ? null : { runId: this.#runId, stepId: this.#stepId };
    return new Recording(this.#output, { ...head, id, forkedFrom, at: null });
  }

  /** The agent's history was replaced with a summary. */
  compact(): void {
    this.#compaction = true;
  }

  act(action: Action): void {
    this.#step(action);
    this.action = { ...action, toolCalls: [...action.toolCalls] };
  }

  /** Adds a later piece of the newest action. */
  extend({ text, reasoning, toolCalls, usage, stopReason }: Action): void {
    const { action } = this;
    if (action === null) return;
    if (text) action.text = action.text ? `${action.text}\n${text}` : text;
    if (reasoning) action.reasoning = action.reasoning ? `${action.reasoning}\n${reasoning}` : reasoning;
    for (const call of toolCalls) action.toolCalls.push(call);
    action.usage = usage ?? action.usage ?? null;
    action.stopReason = stopReason ?? action.stopReason ?? null;
  }

  /** Closes the observation as a step. */
  #step(next: Action | null): void {
    const runId = this.#runId ?? this.#start(next);
    const toolCalls = (this.action?.toolCalls ?? []).map((call) => ({ arguments: "", ...call }));
    const observation = markFailures(this.#parts, this.action && { text: this.action.text, toolCalls });
    const previous = this.#closeAction(runId);
    const id = hashOf(runId, this.#history, previous);
    this.#emit(
      makeEvent("StepObserved", {
        runId,
        at: this.#time(this.#observedAt),
        stepId: id,
        previousStepId: this.#stepId,
        observation,
        model: next?.model ?? null,
        compaction: this.#compaction,
        imported: true,
      }),
    );
    this.#stepId = id;
    this.#history = hashOf(id, JSON.stringify(this.#parts.map(({ text }) => text)));
    this.#parts = [];
    this.#observedAt = null;
    this.#compaction = false;
  }

  /** A run with neither an action nor a reward gives no event: it has no step, and its task may be incomplete. */
  end({ reason, reward, at }: Ending = {}): void {
    if (this.#runId === null && typeof reward !== "number") {
      this.#output.notice(`left out ${this.head.id ?? "a run"}, in which the agent never acted`);
      return;
    }
    const runId = this.#runId ?? this.#start(null);
    if (this.answered) this.#step(null);
    else this.#closeAction(runId);
    const ended = { runId, at: this.#time(at) };
    this.#emit(makeEvent("RunEnded", { ...ended, reason: reason || "finished" }));
    if (typeof reward === "number") {
      this.#emit(makeEvent("OutcomeReported", { ...ended, reward, source: "import" }));
    }
  }

  #start(first: Action | null): string {
    const { head } = this;
    const saidBy = (who: Speaker): string =>
      this.#parts.flatMap(({ speaker, text }) => (speaker === who ? text : [])).join("\n\n");
    const task = head.task ?? (saidBy("user") || saidBy("system"));
    const at = head.at ?? this.#observedAt ?? first?.at;
    const beginning = hashOf(task, String(at ?? ""), first ? identityOf(first) : "");
    const runId = idFrom(head.id || `${head.name}-${beginning.slice(0, 8)}`);
    const labels = Object.entries(head.labels ?? {}).flatMap(([key, value]) => (value ? [[key, value]] : []));
    this.#emit(
      makeEvent("RunStarted", {
        runId,
        at: this.#time(at),
        task,
        policy: head.policy || null,
        origin: "import",
        labels: Object.fromEntries(labels),
        taskKey: head.taskKey ? idFrom(head.taskKey) : null,
        parentRunId: head.parentRunId ? idFrom(head.parentRunId) : null,
        forkedFrom: head.forkedFrom ?? null,
      }),
    );
    this.#runId = runId;
    head.task = task;
    this.#history = hashOf(task);
    return runId;
  }

  /** Emits the open action, if there is one, and returns what identifies it. */
  #closeAction(runId: string): string {
    const { action } = this;
    if (action === null || this.#stepId === null) return "";
    this.action = null;
    this.#emit(
      makeEvent("StepActed", {
        ...action,
        runId,
        at: this.#time(action.at),
        stepId: this.#stepId,
        // An action that has grown since the last import gets a new id, and so replaces its shorter self.
        actionId: hashOf(this.#stepId, JSON.stringify({ ...action, at: null })),
        replyId: action.replyId ? idFrom(action.replyId) : null,
      }),
    );
    return identityOf(action);
  }

  #emit(event: OnbookEvent): void {
    this.#output.emit(event, this.#serial);
  }

  #time(at: number | null | undefined): number {
    this.#at = at ?? this.#at ?? this.#output.now;
    return this.#at;
  }
}

/** Made only of what is complete once an action has a result: more calls and text may follow in the file. */
function identityOf({ replyId, text, toolCalls: [call] }: Action): string {
  return replyId || JSON.stringify([text, call?.id, call?.name, call?.arguments]);
}
