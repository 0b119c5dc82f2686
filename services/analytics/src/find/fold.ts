import type { EventOf, TopicEvents } from "@onbook/client";
import { extend, isLoop, type Streak } from "@onbook/memory";
import { CONTESTED, teamOfOwner } from "@onbook/service";
import { type Action, type Observation, type Result, resultsOf } from "./results.ts";

export interface RunProgress {
  run_id: string;
  observed: number;
  ended: boolean;
  labels: Record<string, string>;
  origin: string | null;
  owner: string | null;
  /** Whether its newest step comes from a recording. */
  imported: boolean;
  streaks: Streak[];
}

interface Successor {
  step: number;
  at: number;
  observation: Observation;
}

/** The model call that gave an action. */
interface Paid {
  /** In UTC, as YYYY-MM-DD. */
  day: string;
  model: string | null;
  cost_usd: number | null;
}

/** Halves that were stored before costs were have no `paid`. */
type PaidAction = Action & { paid?: Paid };

/** A result is known once an action and the step after it have both arrived. This is the one that came first. */
export type Half = { action: PaidAction; actionIds: string[] } | { successor: Successor };

/** What the tables hold of one run, as far as a batch names it. */
export interface Known {
  run: RunProgress;
  steps: Set<string>;
  /** The steps that another has named as its predecessor. */
  followed: Set<string>;
  halves: Map<string, Half>;
}

export interface Occurrence {
  step: number;
  at: number;
  /** The offset of the event that revealed it. */
  offset: number;
  call: string;
}

export interface Loop {
  streak: Streak;
  error: string | null;
  /** The latest repeat, and the one that made it a loop, if that is in this batch. */
  latest: Occurrence;
  onset: (Occurrence & { repeats: number }) | null;
}

const dayOf = (at: number): string => new Date(at).toISOString().slice(0, "YYYY-MM-DD".length);

export function loopIdOf({ callHash, firstStep }: Streak): string {
  return `${firstStep}-${callHash}`;
}

/** Finds one run's failures and loops, without I/O. It finds the same however events are repeated or batched. */
export class RunFold {
  readonly steps: { id: string; number: number; previous_id: string | null }[] = [];
  readonly failures: (Occurrence & Paid & NonNullable<Result["kind"]>)[] = [];
  readonly loops = new Map<string, Loop>();
  /** Each action whose results have become known, with the offset of the event that completed them. */
  readonly judged: { stepId: string; at: number; offset: number; results: Result[] }[] = [];

  constructor(readonly known: Known) {}

  apply(event: TopicEvents["agent.steps"], offset: number): void {
    if (event.type === "StepObserved") this.#observed(event, offset);
    else if (event.type === "StepActed" && event.error === null) this.#acted(event, offset);
    else if (event.type === "RunStarted") this.#started(event);
    else if (event.type === "RunEnded") this.known.run.ended = true;
  }

  /** The ids of the loops that the run is still in. */
  ongoing(): string[] {
    const { ended, streaks } = this.known.run;
    return ended ? [] : streaks.filter(isLoop).map(loopIdOf);
  }

  #started({ labels, origin, owner }: EventOf<"RunStarted">): void {
    const { run } = this.known;
    // As in the projector, a run that two teams have opened is neither's.
    if (run.origin === null) run.owner = owner;
    else if (teamOfOwner(run.owner) && teamOfOwner(owner) && run.owner !== owner) run.owner = CONTESTED;
    run.labels = { ...labels, ...run.labels };
    run.origin ??= origin;
  }

  #observed(
    { stepId, previousStepId, at, observation, imported }: EventOf<"StepObserved">,
    offset: number,
  ): void {
    const { run, steps, followed, halves } = this.known;
    if (steps.has(stepId)) return;
    steps.add(stepId);
    run.observed += 1;
    run.ended = false;
    run.imported = imported;
    this.steps.push({ id: stepId, number: run.observed, previous_id: previousStepId });

    if (previousStepId === null || followed.has(previousStepId)) return;
    followed.add(previousStepId);
    const successor = { step: run.observed, at, observation };
    const half = halves.get(previousStepId);
    if (half && "action" in half) this.#judge(previousStepId, half.action, successor, offset);
    else halves.set(previousStepId, { successor });
  }

  #acted(
    { stepId, actionId, text, toolCalls, at, model, costUsd }: EventOf<"StepActed">,
    offset: number,
  ): void {
    const { followed, halves } = this.known;
    const paid = { day: dayOf(at), model, cost_usd: costUsd };
    const action = { text: toolCalls.length > 0 ? "" : text, toolCalls, paid };
    const half = halves.get(stepId);
    if (half && "successor" in half) this.#judge(stepId, action, half.successor, offset);
    else if (!followed.has(stepId) && !half?.actionIds.includes(actionId)) {
      halves.set(stepId, { action, actionIds: [...(half?.actionIds.slice(-100) ?? []), actionId] });
    }
  }

  #judge(stepId: string, action: PaidAction, { step, at, observation }: Successor, offset: number): void {
    const { run, halves } = this.known;
    halves.delete(stepId);
    const results = resultsOf(action, observation);
    run.streaks = extend(run.streaks, step, results);
    this.judged.push({ stepId, at, offset, results });

    const { paid = { day: dayOf(at), model: null, cost_usd: null } } = action;
    const kinds = new Set<string>();
    for (const { call, callHash, kind: failure } of results) {
      const sighting = { step, at, offset, call };
      if (failure && !kinds.has(failure.id)) this.failures.push({ ...sighting, ...paid, ...failure });
      if (failure) kinds.add(failure.id);

      const streak = run.streaks.find((found) => found.callHash === callHash);
      if (!streak || !isLoop(streak)) continue;
      const { repeats } = streak;
      const begins = !isLoop({ ...streak, repeats: repeats - 1 });
      const id = loopIdOf(streak);
      const onset = begins ? { ...sighting, repeats } : (this.loops.get(id)?.onset ?? null);
      this.loops.set(id, { streak, error: failure?.error ?? null, latest: sighting, onset });
    }
  }
}
