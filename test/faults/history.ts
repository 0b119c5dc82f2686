import type { OnbookEvent, Topic } from "@onbook/schemas";
import type { FaultKind } from "./plan.ts";

/** All that a trial recorded. It is plain JSON, and the checker sees nothing else. Times are epoch milliseconds. */
export interface History {
  limits: Limits;
  faults: Fault[];
  waves: Wave[];
  exits: Exit[];
  calls: Call[];
  /** Steps that went straight into the log, and operators' commands. Each was acknowledged. */
  imported: string[];
  commands: string[];
  /** Every data record in the brokers' files, in order within each partition. */
  log: Logged[];
  /** What a consumer that ran through all the faults was handed, as `placeOf` names it, in order. */
  consumed: string[];
  tables: Tables;
  /** What `onbook rebuild --verify` found. */
  rebuilt: { rows: number; differences: unknown[] };
  /** When a gateway said or counted that it could not use the database. */
  withoutLedger: (Span & { gateway: string })[];
  /** When the trial's own process got no CPU, so that it could not time calls. */
  stalls: Span[];
  /** How long a gateway or the trial waited for a CPU. It explains a slow call, and excuses none. */
  queued: (Span & { name: string; ms: number })[];
}

export interface Span {
  from: number;
  to: number;
}

export interface Limits {
  waitMs: number;
  ledgerMs: number;
  /** For scheduling on a machine that also carries the load and the brokers. */
  graceMs: number;
}

export interface Fault extends Span {
  kind: FaultKind;
  target: string;
}

/** Faults that overlapped, from the first strike until the last was healed. */
export interface Wave extends Span {
  kinds: FaultKind[];
  /** From then until every partition had a verdict for a new step. Null if that never came. */
  recoveryMs: number | null;
}

export interface Exit {
  name: string;
  at: number;
  /** The signal that the trial sent, if any. */
  sent: "SIGKILL" | "SIGTERM" | null;
  sentAt: number | null;
  code: number | null;
  wasServing: boolean;
  lastWords: string;
}

/** One attempt at one step, as its agent and the provider saw it. */
export interface Call extends Span {
  agent: string;
  step: number;
  /** Whether it gave its run a name. */
  named: boolean;
  streamed: boolean;
  /** Whether its observation is one that `--wait cue` holds. */
  cued: boolean;
  gateway: string;
  error: string | null;
  replyId: string | null;
  /** Whether the model's first reply is a write, which the gateway holds for a check. */
  writes: boolean;
  /** The marks of the provider's replies in what the agent got. */
  received: string[];
  /** What the provider was asked for this call. A second request is a redo. */
  requests: ProviderRequest[];
  /** The one whose reply the agent got, or else the last. Null if it never reached the provider. */
  upstream: ProviderRequest | null;
}

export interface ProviderRequest extends Span {
  /** It stands in the reply's thinking and in its tool call. */
  replyMark: string;
  reminders: SeenReminder[];
  sawStatus: boolean;
  droppedThinking: boolean;
}

/** A reminder in a request, and the step whose observation it follows. */
export interface SeenReminder {
  text: string;
  step: number;
}

export interface Logged<Event = OnbookEvent> {
  topic: Topic;
  partition: number;
  offset: number;
  /** When its producer sent it. */
  sentAt: number;
  fate: "committed" | "aborted" | "open";
  event: Event;
}

export interface Tables {
  steps: { runId: string; number: number; id: string }[];
  reviews: { id: string; at: number }[];
  mutations: { runId: string; sequence: number; at: number }[];
}

export function placeOf({
  topic,
  partition,
  offset,
}: Pick<Logged, "topic" | "partition" | "offset">): string {
  return `${topic}/${partition}@${offset}`;
}

/** Every observation carries this mark, by which a step is known without trusting the ids that Onbook gives it. */
export function stepNameOf({ agent, step }: Pick<Call, "agent" | "step">): string {
  return `${agent}/${step}`;
}

export function markIn(text: string): { agent: string; step: number } | null {
  const [, agent, step] = /\b(job\d+)\/(\d+)\b/.exec(text) ?? [];
  return agent ? { agent, step: Number(step) } : null;
}

export function replyMarksIn(text: string): string[] {
  return [...new Set(text.match(/\breply\d+x\d+\b/g))];
}

/** A reminder's one line, or the fact in an objection, which stands between two lines of the coach's own. */
export function factIn(text: string): string {
  return text.split("\n")[1] ?? text;
}
