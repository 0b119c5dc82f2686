import type {
  OutcomeReported,
  RunStarted,
  StepActed,
  StepObserved,
  TopicEvents,
  Usage,
} from "@onbook/schemas";
import { CONTESTED, oneLine, teamOfOwner } from "@onbook/service";
import { bounded } from "../values.ts";
import type { Logged } from "./target.ts";

export type StepsEvent = TopicEvents["agent.steps"];
export type StepsRecord = Logged<StepsEvent>;

/** A row of `runs`. Its task and policy are null unless this batch brought them. */
export interface RunRow {
  id: string;
  partition: number;
  origin: string | null;
  task: string | null;
  policy: string | null;
  title: string;
  owner: string | null;
  labels: Record<string, string>;
  task_key: string | null;
  parent_id: string | null;
  forked_from_run: string | null;
  forked_from_step: string | null;
  started_at: Date;
  last_at: Date;
  ended_at: Date | null;
  end_reason: string | null;
  reward: number | null;
  outcome_source: string | null;
  muted: boolean;
  imported: boolean;
  model: string | null;
  observed: number;
  observed_at: Date | null;
  steps: number;
  failures: number;
  failing: number;
  missing: string[];
  input_tokens: number;
  output_tokens: number;
  cost_usd: number | null;
}

const TITLE_LENGTH = 200;
const MOST_MISSING = 64;

export function newRun(id: string, partition: number, at: number): RunRow {
  return {
    id,
    partition,
    origin: null,
    task: null,
    policy: null,
    title: "",
    owner: null,
    labels: {},
    task_key: null,
    parent_id: null,
    forked_from_run: null,
    forked_from_step: null,
    started_at: new Date(at),
    last_at: new Date(at),
    ended_at: null,
    end_reason: null,
    reward: null,
    outcome_source: null,
    muted: false,
    imported: false,
    model: null,
    observed: 0,
    observed_at: null,
    steps: 0,
    failures: 0,
    failing: 0,
    missing: [],
    input_tokens: 0,
    output_tokens: 0,
    cost_usd: null,
  };
}

export function inputTokensOf(usage: Usage | null): number {
  return usage ? bounded(usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens) : 0;
}

export function tokensOf(usage: Usage | null): number {
  return inputTokensOf(usage) + bounded(usage?.outputTokens);
}

/** What the run's earlier records held. */
export interface Seen {
  hasStep(stepId: string): boolean;
  hasAttempt(stepId: string, actionId: string): boolean;
  /** Whether the step has an attempt without an error. Only the row's count of `steps` needs it. */
  hasAction?(stepId: string): boolean;
}

/**
 * The run after one record of `agent.steps`, or null if that repeats a step or an attempt. A new step's number is the
 * run's `observed`. The projector and the coach both fold with this, so they cannot number steps differently.
 */
export function foldRun(
  before: RunRow,
  event: StepsEvent,
  seen: Seen,
): { run: RunRow; late: boolean } | null {
  const run = { ...before };
  if (event.type === "StepObserved")
    return seen.hasStep(event.stepId) ? null : { run, late: observe(run, event, seen) };
  if (event.type === "StepActed") {
    if (seen.hasAttempt(event.stepId, event.actionId)) return null;
    act(run, event, event.error === null && !seen.hasAction?.(event.stepId));
  }
  if (event.type === "RunStarted") start(run, event);
  if (event.type === "OutcomeReported") judge(run, event);
  if (event.type === "RunMuted") run.muted = event.muted;
  if (event.type === "RunEnded") [run.ended_at, run.end_reason] = [new Date(event.at), event.reason];
  return { run, late: false };
}

function touch(run: RunRow, at: number): void {
  if (at > run.last_at.getTime()) run.last_at = new Date(at);
  if (at < run.started_at.getTime()) run.started_at = new Date(at);
}

function start(run: RunRow, event: RunStarted): void {
  run.labels = { ...event.labels, ...run.labels };
  // Steps do not say who sent them, so from here on the run may hold those of both teams.
  if (teamOfOwner(run.owner) && teamOfOwner(event.owner) && run.owner !== event.owner) run.owner = CONTESTED;
  if (run.origin !== null) return;
  touch(run, event.at);
  run.origin = event.origin;
  run.task = event.task;
  run.policy = event.policy;
  run.title = oneLine(event.task.slice(0, TITLE_LENGTH * 10), TITLE_LENGTH);
  run.owner = event.owner;
  run.task_key = event.taskKey ?? run.task_key;
  run.parent_id = event.parentRunId;
  run.forked_from_run = event.forkedFrom?.runId ?? null;
  run.forked_from_step = event.forkedFrom?.stepId ?? null;
}

/** Counts a step that is new to the run, and says whether it is late. */
function observe(run: RunRow, event: StepObserved, seen: Seen): boolean {
  const { stepId, previousStepId: previous } = event;
  const older = run.observed_at !== null && event.at < run.observed_at.getTime();
  const late = run.missing.includes(stepId) || (run.missing.length > 0 && older);
  const failed = event.observation.some((part) => part.failed);

  run.missing = run.missing.filter((id) => id !== stepId);
  if (previous !== null && previous !== stepId && !seen.hasStep(previous)) {
    run.missing = [...run.missing, previous].slice(-MOST_MISSING);
  }
  touch(run, event.at);
  run.observed += 1;
  run.imported = event.imported;
  run.model = event.model ?? run.model;
  if (failed) run.failures += 1;
  if (!late) {
    run.observed_at = new Date(event.at);
    run.failing = failed ? run.failing + 1 : 0;
    run.ended_at = null;
    run.end_reason = null;
  }
  return late;
}

/** Counts an attempt that is new to the run. */
function act(run: RunRow, event: StepActed, firstAnswer: boolean): void {
  touch(run, event.at);
  if (firstAnswer) run.steps += 1;
  run.model = event.model ?? run.model;
  charge(run, event);
}

/** Counts a provider call that the run paid for, whether or not the agent got its reply. */
export function charge(run: RunRow, event: Pick<StepActed, "usage" | "costUsd">): void {
  run.input_tokens += inputTokensOf(event.usage);
  run.output_tokens += bounded(event.usage?.outputTokens);
  if (event.costUsd !== null) run.cost_usd = (run.cost_usd ?? 0) + bounded(event.costUsd);
}

function judge(run: RunRow, event: OutcomeReported): void {
  run.reward = event.reward;
  run.outcome_source = event.source;
  run.task_key ??= event.taskKey;
  run.labels = { ...run.labels, ...event.labels };
}
