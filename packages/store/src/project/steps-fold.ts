import {
  type EntryAddRequested,
  type EntryDeleteRequested,
  LIVE,
  type ProposalResolved,
  type RunForgotten,
  type StepActed,
  type StepObserved,
} from "@onbook/schemas";
import { teamOfOwner } from "@onbook/service";
import { instant } from "../values.ts";
import type { Counter, Tally } from "./activity.ts";
import { proposalRow, resolutionRow, tallyResolution } from "./checks.ts";
import { Costs } from "./costs.ts";
import { charge, foldRun, newRun, type RunRow, type StepsRecord, tokensOf } from "./run-row.ts";
import { keyOf } from "./target.ts";

/** What the tables already hold of the runs in a batch. The sets hold `keyOf` the run and further ids. */
export interface Known {
  runs: Map<string, RunRow>;
  steps: Set<string>;
  attempts: Set<string>;
  answered: Set<string>;
  resolved: Set<string>;
}

interface BacklogRow {
  run_id: string;
  generation: string;
  partition: number;
  target: number;
  settings: string | null;
  requested_at: string | null;
}

/** Turns a batch of `agent.steps` into rows, without I/O. */
export class StepsFold {
  readonly steps: object[] = [];
  readonly actions: object[] = [];
  readonly proposals: object[] = [];
  readonly resolutions: object[] = [];
  readonly commands: object[] = [];
  readonly costs = new Costs();
  readonly ratings = new Map<string, object>();
  readonly backlog = new Map<string, BacklogRow>();
  readonly forgotten = new Map<string, RunForgotten>();
  readonly #partition: number;
  readonly #tally: Tally;

  constructor(
    readonly known: Known,
    partition: number,
    tally: Tally,
  ) {
    this.#partition = partition;
    this.#tally = tally;
  }

  apply({ offset, event }: StepsRecord): void {
    if (event.type === "ModeSwitched" || event.type === "TokenAssigned" || event.type === "CopiesForgotten")
      return;
    if (event.type === "RunForgotten" && !this.forgotten.has(event.runId))
      this.forgotten.set(event.runId, event);
    if (this.forgotten.has(event.runId)) return;

    const { runs, steps, attempts, answered } = this.known;
    const folded = foldRun(runs.get(event.runId) ?? newRun(event.runId, this.#partition, event.at), event, {
      hasStep: (stepId) => steps.has(keyOf(event.runId, stepId)),
      hasAttempt: (stepId, actionId) => attempts.has(keyOf(event.runId, stepId, actionId)),
      hasAction: (stepId) => answered.has(keyOf(event.runId, stepId)),
    });
    if (!folded) return;
    const { run, late } = folded;
    runs.set(run.id, run);
    switch (event.type) {
      case "StepObserved":
        this.#observed(run, event, offset, late);
        break;
      case "StepActed":
        this.#acted(run, event, offset);
        break;
      case "ActionProposed":
        this.proposals.push(proposalRow(event, offset));
        break;
      case "ProposalResolved":
        this.#resolved(run, event);
        break;
      case "EntryAddRequested":
      case "EntryDeleteRequested":
        this.commands.push(commandRow(event, offset));
        break;
      case "ReminderRated": {
        const { reviewId, helpful, comment } = event;
        const row = { run_id: run.id, review_id: reviewId, at: instant(event.at), helpful, comment };
        this.ratings.set(keyOf(run.id, reviewId), row);
        break;
      }
      case "ReplayRequested":
        if (event.generation !== LIVE)
          this.#extendBacklog(run, event.generation, event.settings, instant(event.at));
        break;
    }
  }

  #observed(run: RunRow, event: StepObserved, offset: number, late: boolean): void {
    this.known.steps.add(keyOf(run.id, event.stepId));
    this.steps.push({
      run_id: run.id,
      id: event.stepId,
      previous_id: event.previousStepId,
      at: instant(event.at),
      log_offset: offset,
      model: event.model,
      compaction: event.compaction,
      policy: event.policy,
      imported: event.imported,
      traceparent: event.traceparent,
      observation: event.observation,
      number: run.observed,
      late,
      failed: event.observation.some((part) => part.failed),
    });
    this.#tallyOf(run).add("steps", event.at);
    if (event.imported) this.#extendBacklog(run, LIVE, null, null);
  }

  #acted(run: RunRow, event: StepActed, offset: number): void {
    const { attempts, answered } = this.known;
    const step = keyOf(run.id, event.stepId);
    attempts.add(keyOf(step, event.actionId));
    if (event.error === null) answered.add(step);
    this.costs.addAgent(event);
    this.actions.push({
      run_id: run.id,
      step_id: event.stepId,
      id: event.actionId,
      at: instant(event.at),
      log_offset: offset,
      text: event.text,
      reasoning: event.reasoning,
      tool_calls: event.toolCalls,
      model: event.model,
      reply_id: event.replyId,
      usage: event.usage,
      cost_usd: event.costUsd,
      latency_ms: event.latencyMs,
      stop_reason: event.stopReason,
      error: event.error,
    });
    this.#tallyOf(run).add("agentTokens", event.at, tokensOf(event.usage));
  }

  #resolved(run: RunRow, event: ProposalResolved): void {
    const key = keyOf(run.id, event.checkId);
    if (this.known.resolved.has(key)) return;
    this.known.resolved.add(key);
    charge(run, event);
    this.costs.addAgent(event);
    this.resolutions.push(resolutionRow(event));
    tallyResolution(this.#tallyOf(run), event);
  }

  #tallyOf(run: RunRow): Counter {
    return this.#tally.withTeam(teamOfOwner(run.owner));
  }

  /** A generation keeps the settings of the first request for it. */
  #extendBacklog(run: RunRow, generation: string, settings: string | null, at: string | null): void {
    const key = keyOf(run.id, generation);
    const first = { run_id: run.id, generation, partition: this.#partition, settings, requested_at: at };
    this.backlog.set(key, { ...(this.backlog.get(key) ?? first), target: run.observed });
  }
}

function commandRow(event: EntryAddRequested | EntryDeleteRequested, offset: number): object {
  const adds = event.type === "EntryAddRequested";
  return {
    run_id: event.runId,
    id: event.commandId,
    at: instant(event.at),
    log_offset: offset,
    kind: adds ? event.kind : null,
    content: adds ? event.content : null,
    entry_id: adds ? null : event.entryId,
  };
}
