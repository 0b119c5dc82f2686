// Generated from schemas/avro by `pnpm generate`. Do not edit.

/** Who changed a bank: the memory agent, an operator, or the copy that starts a fork. */
export type Actor = "agent" | "operator" | "fork";

/** How an entry is known: a tool showed it, the user said it, or the memory agent concluded it. */
export type Basis = "observed" | "stated" | "inferred";

/** How a check ended. An objection is suppressed when a guard keeps it from the agent. */
export type CheckOutcome = "objected" | "silent" | "suppressed" | "skipped" | "failed";

/** The two sections of a bank that hold entries. */
export type EntryKind = "knowledge" | "procedural";

/** A passage of an earlier step, as a look-up showed it to the memory agent. */
export interface Excerpt {
  /** The number of the step. A call counts with the step that shows its result. */
  step: number;
  /** What it is from: reasoning, agent, call, tool, user or system. */
  kind: string;
  /** Its text, with any cut marked. */
  text: string;
}

/** The place where a run branched off another. */
export interface ForkPoint {
  /** The run that it branched off. */
  runId: string;
  /** The last step that both share; null for the newest. */
  stepId: null | string;
}

/** A step that a lesson rests on. It holds ids and no text, so that forgetting the run can take it back. */
export interface LessonEvidence {
  /** The run. */
  runId: string;
  /** The step; null for the run as a whole. */
  stepId: null | string;
  /** A hash of the run's task, by which distinct tasks are counted. */
  taskHash: string;
  /** When the step happened. */
  at: number;
}

/** Who made a lesson: an operator (written), counting over runs (learned), or the memory model (drawn). */
export type LessonSource = "written" | "learned" | "drawn";

/** When a lesson applies. With none of these, the memory agent finds it by its text. */
export interface LessonWhen {
  /** A regular expression in RE2 syntax for the name of a tool. A call that matches is checked before it runs. */
  tool: null | string;
  /** A regular expression in RE2 syntax that the call's arguments must match too. */
  arguments: null | string;
  /** The signature of a failure. The lesson bears on a step that failed so. */
  failure: null | string;
}

/** One search or reading of a run's earlier steps by the memory agent. */
export interface LookUp {
  /** Which of the review's calls asked for it, from 0. */
  call: number;
  /** The words that were sought; empty if a step was only read. */
  query: string;
  /** The one step that was read or searched; null for a search of all. */
  step: null | number;
  /** What it found, best first. */
  excerpts: Excerpt[];
  /** Why it found nothing, or which steps it could not search. */
  note: null | string;
}

/** What gateways do with reminders: deliver them, only record them, or neither observe nor remind. */
export type Mode = "on" | "shadow" | "off";

/** One call to the memory model. */
export interface ModelCall {
  /** What the call was for, such as edit or decide. */
  phase: string;
  /** The model that was called. */
  model: string;
  /** The raw reply; empty when none came. */
  reply: string;
  /** Why the model stopped, in its own words. */
  stopReason: null | string;
  /** Its tokens, where the provider reported them. */
  usage: null | Usage;
  /** How long it took, retries included. */
  latencyMs: number;
  /** Why it failed. */
  error: null | string;
}

/** One message or tool result that an agent is about to read. */
export interface ObservationPart {
  /** Who produced it. */
  speaker: Speaker;
  /** Its text, with secrets masked and any cut marked. */
  text: string;
  /** The tool call that it answers. */
  toolCallId: null | string;
  /** Whether it reports a failure. */
  failed: boolean;
  /** The exit code of the command, where one is reported. */
  exitCode: null | number;
}

/** How a run reached the log. A run from OpenTelemetry traces is only observed: no reminder reaches it. */
export type Origin = "api" | "gateway" | "hook" | "import" | "trace";

/** Why a reply is checked: it has a call that is hard to undo, or it claims that the task is done. */
export type ProposalKind = "write" | "done";

/** What the agent got: the proposed reply, a second reply from its model, or, through a hook or the API, the objection itself. */
export type Resolution = "released" | "redone" | "blocked";

/** Why a lesson was retired. With `withdrawn`, forgotten runs left it too little evidence, and its text is erased. */
export type RetirementReason = "operator" | "harmful" | "stale" | "withdrawn" | "merged";

/** Who produced a part of an observation: a person, a tool or terminal, or the harness around the agent. */
export type Speaker = "user" | "tool" | "system";

/** One tool call of an action. */
export interface ToolCall {
  /** The id that its result refers to. */
  id: string;
  /** The name of the tool. */
  name: string;
  /** The arguments as the model wrote them, usually JSON. */
  arguments: string;
}

/** A tool as the agent's request declares it. */
export interface ToolDefinition {
  /** The name of the tool. */
  name: string;
  /** What the agent is told about it. */
  description: string;
  /** The JSON Schema of its arguments, as JSON; empty when there is none. */
  parameters: string;
  /** What its MCP annotations say: true for readOnlyHint, false if that is false or destructiveHint is true. */
  readOnly: null | boolean;
}

/** Tokens of one model call. The four counts do not overlap. */
export interface Usage {
  /** Input that was neither read from nor written to the cache. */
  inputTokens: number;
  /** Output, reasoning included. */
  outputTokens: number;
  /** Input read from the provider's cache. */
  cacheReadTokens: number;
  /** Input written to the provider's cache. */
  cacheWriteTokens: number;
}

/** The outcome of a review. */
export type Verdict = "reminded" | "silent" | "suppressed" | "skipped" | "failed";
