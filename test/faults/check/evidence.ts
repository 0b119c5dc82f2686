import type { OnbookEvent, StepObserved } from "@onbook/schemas";
import { type Call, type Fault, type History, type Logged, markIn, type Span } from "../history.ts";

/** A broken promise, or with an excuse, something that looks like one and is allowed. */
export interface Finding {
  kind: string;
  detail: string;
  excuse?: string | undefined;
}

export function grouped<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export function committed<T extends OnbookEvent["type"]>(
  { log }: History,
  ...types: T[]
): Logged<Extract<OnbookEvent, { type: T }>>[] {
  return log.filter(({ fate, event }) => fate === "committed" && types.includes(event.type as T)) as never;
}

export const MUTATIONS = ["StatusUpdated", "KnowledgeSaved", "ProcedureSaved", "EntryDeleted"] as const;

export function overlap(one: Span, other: Span): number {
  return Math.min(one.to, other.to) - Math.max(one.from, other.from);
}

export function faultsDuring({ faults }: History, span: Span, kinds: RegExp): Fault[] {
  return faults.filter((fault) => kinds.test(fault.kind) && overlap(fault, span) >= 0);
}

/** Whether the call was in flight on a gateway when that was killed. */
export function wasCutOff(
  { exits }: Pick<History, "exits">,
  { gateway, from, to }: Pick<Call, "from" | "to" | "gateway">,
): boolean {
  return exits.some(
    ({ name, sent, sentAt: at }) =>
      name === gateway && sent === "SIGKILL" && at !== null && from <= at && at <= to,
  );
}

/** Whether the call's gateway was without the database, by its own account, or Postgres was down. */
export function wasBlind(history: History, call: Pick<Call, "from" | "to" | "gateway">): boolean {
  // A gateway looks for the database again once a second, and may wait out its deadline before it says so.
  const { ledgerMs } = history.limits;
  const wider = { from: call.from - 1000 - ledgerMs, to: call.to + ledgerMs };
  const said = history.withoutLedger.some(
    (span) => span.gateway === call.gateway && overlap(span, wider) >= 0,
  );
  // `onbook up` serves while its tables open. Killed by then, it may not have been asked for its account.
  const endedInStart = wasCutOff({ exits: history.exits.filter((exit) => !exit.wasServing) }, call);
  return said || endedInStart || faultsDuring(history, wider, /^postgres/).length > 0;
}

/** The end of the recovery from the faults that were in effect at this time. */
export function recoveredAt({ waves }: History, time: number): number {
  const wave = waves.findLast(({ from }) => from <= time);
  return Math.max(time, wave ? wave.to + (wave.recoveryMs ?? 0) : 0);
}

/** The history without the runs that go by these names, in any team, and without their agents. */
export function without(history: History, names: ReadonlySet<string>): History {
  const isLeftOut = (runId: string): boolean => names.has(runId.split("@")[0] as string);
  const agents = new Set(names);
  for (const { event } of committed(history, "RunStarted"))
    if (isLeftOut(event.runId)) agents.add(markIn(event.task)?.agent ?? "");
  return {
    ...history,
    log: history.log.filter(({ event }) => !isLeftOut(event.runId)),
    calls: history.calls.filter(({ agent }) => !agents.has(agent)),
    imported: history.imported.filter((mark) => !agents.has(markIn(mark)?.agent as string)),
  };
}

export interface Step extends Pick<StepObserved, "runId" | "stepId" | "at" | "imported"> {
  agent: string;
  step: number;
}

/** Each run's steps, in the order that they first appear in the log, which is how Onbook must number them. */
export function stepsByRun(history: History): Map<string, Step[]> {
  const copies = grouped(committed(history, "StepObserved"), ({ event }) => `${event.runId} ${event.stepId}`);
  const steps = [...copies.values()].map((records) => {
    const { runId, stepId, at, imported, observation } = (records[0] as Logged<StepObserved>).event;
    const { agent, step } = markIn(observation.at(-1)?.text ?? "") ?? { agent: "nobody", step: 0 };
    return { runId, stepId, at, imported, agent, step };
  });
  return grouped(steps, (step) => step.runId);
}
