// One run's state machine, with a log, tables and a memory agent whose timing a test chooses.
import { strict as assert } from "node:assert";
import { BATCH_STEPS, type Check, EMPTY_BANK, evolve, type Review } from "@onbook/memory";
import type { EventOf, Mutation, OnbookEvent } from "@onbook/schemas";
import { newRun, type ReviewProgress, type RunSnapshot, type StepsRecord } from "@onbook/store";
import { waiting } from "../digesting.ts";
import { unreviewed } from "../land.ts";
import { unchecked } from "../land-check.ts";
import { decide, holdsOffset, statusOf } from "../schedule.ts";
import { initialState, type RunState } from "../state.ts";
import type { Effect, Environment, RunEvent } from "../transition.ts";
import { receivedThrough } from "../window.ts";

const ID = { runId: "run", generation: "live" };
const SILENT: Review = {
  ...unreviewed("skipped", "", "other"),
  verdict: "silent",
  reason: null,
  reasonCode: null,
  read: true,
};

const OBJECTS: Check = {
  ...unchecked("skipped", "", "other"),
  outcome: "objected",
  reason: null,
  reasonCode: null,
  objection: "Mind it.",
  costUsd: 0.25,
};

const OUTAGE = unreviewed("failed", "HTTP 529", "provider-error");

/** Every third step has no cue. */
const AGENT: ReturnType<Environment["agentFor"]> = {
  plan: (view) =>
    (view.steps.at(-1)?.number ?? 0) % 3 ? { trigger: "interval" } : { skip: "no cue", reasonCode: "no-cue" },
  shrink: (view) => view.steps,
  settingsFor: () => ({}),
  keepsDigest: () => true,
  hasLessonFor: () => false,
  checkRuleFor: () => ({ check: "auto", checkTool: [], safeTool: [] }),
};

type NumberedStep = { stepId: string; imported: boolean; offset: number };

export class Simulation {
  readonly log: StepsRecord[];
  state: RunState = initialState(ID);
  /** Effects that have begun and have no result yet. */
  outstanding: Effect[] = [];
  /** Every effect that there has been. */
  readonly effects: Effect[] = [];
  /** All output, of which the first `committed.events` are in the log. */
  output: OnbookEvent[] = [];
  committed: { events: number; offset: number } = { events: 0, offset: 0 };
  held: number[] = [];
  agent: typeof AGENT = AGENT;
  /** How many steps with a verdict a read of the tables gives. */
  coveredStepsRead = 4;
  now = 1;
  position = 0;
  projected = 0;
  /** The tables must reach this offset before the run is loaded. */
  #floor = 0;
  /** Where the log ended, as far as any coach has seen. */
  #furthest = 0;

  constructor(events: StepsRecord["event"][]) {
    this.log = events.map((event, offset) => ({ event, offset }));
  }

  written<T extends OnbookEvent["type"]>(type: T, events: OnbookEvent[] = this.output): EventOf<T>[] {
    return events.filter((event): event is EventOf<T> => event.type === type);
  }

  /** The steps before an offset, numbered with none of the coach's code. */
  stepsBefore(end: number): NumberedStep[] {
    const steps = new Map<string, NumberedStep>();
    for (const { event, offset } of this.log.slice(0, end)) {
      if (event.type === "StepObserved" && !steps.has(event.stepId))
        steps.set(event.stepId, { stepId: event.stepId, imported: event.imported, offset });
    }
    return [...steps.values()];
  }

  deliver(count: number): void {
    const records = this.log.slice(this.position, this.position + count);
    this.position += records.length;
    this.#furthest = Math.max(this.#furthest, this.position);
    this.held.push(...records.filter(holdsOffset).map((record) => record.offset));
    if (records.length > 0) this.#dispatch({ type: "received", records });
  }

  project(count: number): void {
    this.projected = Math.min(this.log.length, this.projected + count);
  }

  commit(): void {
    this.committed = { events: this.output.length, offset: this.held[0] ?? this.position };
  }

  /** Another coach takes over from the last commit. */
  crash(): void {
    this.output.length = this.committed.events;
    this.position = this.committed.offset;
    this.#floor = Math.max(this.#floor, this.projected, this.#furthest);
    [this.state, this.outstanding, this.held] = [initialState(ID), [], []];
  }

  unload(): void {
    if (statusOf(this.state) === "busy") return;
    this.#floor = Math.max(this.#floor, receivedThrough(this.state.window));
    this.state = initialState(ID);
  }

  lookForBacklog(): void {
    if (statusOf(this.state) === "busy") return;
    const target = this.stepsBefore(this.projected).findLastIndex((step) => step.imported) + 1;
    if (this.#progress().covered < target) this.#dispatch({ type: "backlogFound" });
  }

  /** Gives one outstanding effect its result, if it can have one yet. `refuse` denies a live review its slot, and has the model fail. */
  complete(index: number, refuse = false): void {
    const effect = this.outstanding[index % this.outstanding.length];
    const result = effect && this.#resultOf(effect, refuse);
    if (!result) return;
    this.outstanding = this.outstanding.filter((other) => other !== effect);
    this.#dispatch(result);
  }

  /** Lets everything go well until nothing is left to do. */
  settle(): void {
    this.project(this.log.length);
    this.deliver(this.log.length);
    for (let turn = 0; ; turn++) {
      assert(turn < 10_000, "the run never comes to rest");
      this.lookForBacklog();
      if (this.outstanding.length > 0) this.complete(0);
      else break;
    }
    this.commit();
  }

  #dispatch(event: RunEvent): void {
    const { state, effects } = decide(this.state, event, { now: this.now, agentFor: () => this.agent });
    this.state = state;
    this.effects.push(...effects);
    for (const effect of effects) {
      if (effect.type === "write") this.output.push(...effect.events);
      else if (effect.type === "release")
        this.held = this.held.filter((offset) => !effect.offsets.includes(offset));
      else if (effect.type !== "postpone" && effect.type !== "shrinkLater") this.outstanding.push(effect);
    }
    if (statusOf(state) === "finished") this.unload();
  }

  #resultOf(effect: Effect, refuse: boolean): RunEvent | null {
    if (effect.type === "requestSlot")
      return { type: refuse && !effect.backlog ? "slotRefused" : "slotGranted" };
    if (effect.type === "review") return { type: "reviewed", review: refuse ? OUTAGE : SILENT, latencyMs: 1 };
    if (effect.type === "check")
      return {
        type: "checked",
        job: effect.job,
        check: refuse ? unchecked("failed", "HTTP 529", "provider-error") : OBJECTS,
        latencyMs: 1,
      };
    if (effect.type === "digest") {
      const written = { content: "Much was done.", reason: null, calls: [], costUsd: 0.5 };
      return {
        type: "digested",
        result: refuse ? waiting("HTTP 529", "provider-error") : written,
        latencyMs: 1,
      };
    }
    if (effect.type !== "readRun") return null;
    if (this.projected < Math.max(effect.through, this.#floor)) return null;
    const progress = effect.covered === null ? this.#progress() : null;
    return { type: "runRead", progress, snapshot: this.#snapshot(effect.covered ?? progress?.covered ?? 0) };
  }

  #progress(): ReviewProgress {
    const mutations = this.output.filter((event): event is Mutation => "causeId" in event);
    const { lastStep: covered = 0, readThrough: read = 0 } = this.written("ReviewCompleted").at(-1) ?? {};
    return {
      ...{ covered, read, sequence: mutations.length, reminders: [], spent: { tokens: 0, usd: 0 } },
      lessonUses: [],
      digest: this.written("DigestWritten"),
      bank: mutations.reduce(evolve, EMPTY_BANK),
      checked: this.written("CheckCompleted").map((check) => check.checkId),
      appliedCommands: mutations.map((mutation) => mutation.causeId),
    };
  }

  #snapshot(covered: number): RunSnapshot {
    const all = this.stepsBefore(this.projected);
    const records = this.log.slice(0, this.projected).map((record) => record.event);
    const actions = new Map(this.written("StepActed", records).map((action) => [action.stepId, action]));
    const from = Math.max(0, covered - this.coveredStepsRead);
    const steps = all.slice(from, covered + BATCH_STEPS).map(({ stepId: id, offset, imported }, index) => ({
      ...{ id, offset, imported, number: from + index + 1 },
      ...{
        late: false,
        observation: (records[offset] as EventOf<"StepObserved">).observation,
        compaction: false,
        action: actions.get(id) ?? null,
      },
    }));
    const complete = all.length <= covered + BATCH_STEPS;
    return {
      ...{ next: this.projected, forgotten: false, settings: null },
      run: { ...newRun(ID.runId, 0, 0), observed: all.length },
      target: all.findLastIndex((step) => step.imported) + 1,
      steps,
      seen: complete ? { steps: all.map((step) => step.stepId), attempts: [], earlyActions: [] } : null,
    };
  }
}
