import type { OnbookEvent, Topic } from "@onbook/schemas";
import type { FaultKind } from "./plan.ts";

/** All that a trial recorded. It is plain JSON, and the checker sees nothing else. Times are epoch milliseconds. */
export interface History {
  setup: Setup;
  limits: Limits;
  faults: Fault[];
  waves: Wave[];
  exits: Exit[];
  calls: Call[];
  /** The team of each agent, and of each imported run. */
  teams: Record<string, string | null>;
  /** Steps that were imported through the console, and operators' edits of banks. Each was acknowledged. */
  imported: string[];
  commands: string[];
  orders: Order[];
  views: View[];
  searches: Search[];
  /** Every data record in the brokers' files or in `log.db`, in order within each partition. */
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

/** An upgrade is on Kafka too. It has no teams and no outages, and its services begin as an earlier release. */
export type Setup = "kafka" | "embedded" | "upgrade";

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
  /** For a fault that is aimed at an erasure, the runs that were being erased when it struck. */
  erasing?: string[];
}

/** Faults that overlapped, from the first strike until the last was healed. */
export interface Wave extends Span {
  kinds: FaultKind[];
  /** From then until every partition had a verdict for a new step, and the tables held it. Null if that never came. */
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

/** What an operator asked of the console, again and again until it was confirmed. */
export interface Order {
  /** `teach` imports the runs from which a lesson must be learned, and `withdraw` forgets one of them. */
  kind: "stop" | "resume" | "forget" | "write" | "enforce" | "retire" | "teach" | "approve" | "withdraw";
  /** A run, or a word that only one lesson holds. */
  subject: string;
  team: string | null;
  from: number;
  /** When the console said that it had taken effect. Null if it never did. */
  to: number | null;
}

/** What a team's console token was shown: the agents whose steps are in the answer, and the teams that it names. */
export interface View {
  team: string;
  path: string;
  agents: string[];
  teams: string[];
}

/** A search for the secret of a run, before it is forgotten or once it must be gone. */
export interface Search {
  agent: string;
  when: "before" | "when forget had returned" | "after a restart" | "at the end";
  /** The files and tables that hold it. */
  places: string[];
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
  /** Set if the error says that an operator's order refused the call. */
  refusedBy: "stop" | "lesson" | null;
  replyId: string | null;
  /** Whether the model's first reply is a write, which the gateway holds for a check. */
  writes: boolean;
  /** The word for which an enforced lesson may forbid the first reply, and the second too if the model insists. */
  forbidden: { word: string; insists: boolean } | null;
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
  runs: { id: string; team: string | null; isStopped: boolean }[];
  lessons: { id: string; team: string | null; state: string; content: string; runIds: string[] }[];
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

/** The names of imports and of the agents in operators' scenes begin with `job0`. */
export function isOrdinary(agent: string): boolean {
  return /^job[1-9]/.test(agent);
}

export function markIn(text: string): { agent: string; step: number } | null {
  const [, agent, step] = /\b(job\d+)\/(\d+)\b/.exec(text) ?? [];
  return agent ? { agent, step: Number(step) } : null;
}

export function replyMarksIn(text: string): string[] {
  return [...new Set(text.match(/\breply\d+x\d+\b/g))];
}

/** The agent that a reminder or an objection is meant for. The scripted models end their texts with it. */
export function addresseeOf(text: string): string | undefined {
  return / for (job\d+)\b/.exec(text)?.[1];
}

/** Whether an enforced lesson kept the call's first reply from the agent, with an error or with a redo. */
export function wasWithheld({ refusedBy, requests: [first, second] }: Call): boolean {
  const namesFirst = ({ text }: SeenReminder): boolean => replyMarksIn(text)[0] === first?.replyMark;
  return refusedBy === "lesson" || (second?.reminders.some(namesFirst) ?? false);
}

/** The line that no other reminder or objection has: a reminder's only one, a check's fact, or the call that a lesson forbade. */
export function factIn(text: string): string {
  const [first = "", second] = text.split("\n");
  return second === undefined || second.includes("operators forbid") ? first : second;
}

const inLetters = (digits: string): string =>
  digits.replace(/\d/g, (digit) => "bcdfgjklmn".charAt(Number(digit)));

/** A word that stands in all of a run's steps, and in its bank. It has no digits, which a failure's pattern would lose. */
export function secretOf(agent: string): string {
  return `${SECRET_PREFIX}${inLetters(agent.slice("job".length))}q`;
}

export const SECRET_PREFIX = "hush";

/** A word for one lesson. It has no digits, which the learner would take for a customer's identifier. */
export function lessonWord(number: number): string {
  return `tool${inLetters(String(number))}a`;
}

export function emptyHistory(setup: Setup, limits: Limits): History {
  return {
    ...{ setup, limits, faults: [], waves: [], exits: [], calls: [], teams: {}, imported: [], commands: [] },
    ...{
      orders: [],
      views: [],
      searches: [],
      log: [],
      consumed: [],
      withoutLedger: [],
      stalls: [],
      queued: [],
    },
    tables: { runs: [], lessons: [], steps: [], reviews: [], mutations: [] },
    rebuilt: { rows: 0, differences: [] },
  };
}
