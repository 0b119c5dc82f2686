import { type Drafts, makeEvent, type OnbookEvent, type StepObserved } from "@onbook/schemas";
import { fitEvent, type Secret } from "@onbook/transcripts";
import { deedOf, RECENT_ACTIONS } from "./cue.ts";
import type { Outbox } from "./outbox.ts";

/** What a gateway holds of a run while it is active. */
export interface Run {
  readonly id: string;
  readonly owner: string | null;
  /** Null until this gateway has announced the run. */
  labels: Record<string, string> | null;
  /** The steps that this gateway saw, each with its place among them. */
  readonly steps: Map<string, number>;
  /** What its last few actions did, oldest first. */
  deeds: string[];
  seenAt: number;
  /** Calls in flight, which keep it from going idle. */
  calls: number;
}

type Draft<T extends "RunStarted" | "StepObserved" | "StepActed" | "OutcomeReported"> = Omit<
  Drafts[T],
  "runId" | "at" | "owner"
> & {
  at?: number;
};

/** The active runs, and the one way in which their steps reach the log: masked, and cut to fit. */
export class Runs {
  private readonly active = new Map<string, Run>();

  constructor(
    private readonly outbox: Outbox,
    private readonly secrets: readonly Secret[],
    private readonly now: () => number,
  ) {}

  get size(): number {
    return this.active.size;
  }

  get(id: string): Run | undefined {
    return this.active.get(id);
  }

  add(id: string, owner: string | null): Run {
    const run: Run = { id, owner, labels: null, steps: new Map(), deeds: [], seenAt: this.now(), calls: 0 };
    this.active.set(id, run);
    return run;
  }

  remove(id: string): void {
    this.active.delete(id);
  }

  removeIdleSince(time: number): void {
    for (const run of this.active.values()) if (run.calls === 0 && run.seenAt < time) this.remove(run.id);
  }

  /** Announces the run, or its new labels. `describe` is called only then. `keys` are masked wherever they appear. */
  start(
    run: Run,
    labels: Record<string, string>,
    describe: () => Omit<Draft<"RunStarted">, "labels">,
    keys: readonly Secret[] = [],
  ): void {
    const known = run.labels;
    if (known && Object.entries(labels).every(([key, value]) => known[key] === value)) return;
    run.labels = { ...known, ...labels };
    const draft = { at: this.now(), ...describe(), labels, runId: run.id, owner: run.owner };
    this.publish(run, makeEvent("RunStarted", draft), keys);
  }

  /** Publishes a step, unless it repeats one that this gateway has seen. */
  observe(run: Run, draft: Draft<"StepObserved">, keys: readonly Secret[] = []): StepObserved {
    const event = makeEvent("StepObserved", { at: this.now(), ...draft, runId: run.id });
    if (!run.steps.has(event.stepId)) {
      run.steps.set(event.stepId, run.steps.size);
      this.publish(run, event, keys);
    }
    return event;
  }

  act(run: Run, draft: Draft<"StepActed">, keys: readonly Secret[] = []): void {
    const event = makeEvent("StepActed", { at: this.now(), ...draft, runId: run.id });
    if (event.error === null) run.deeds = [...run.deeds, deedOf(event)].slice(-RECENT_ACTIONS);
    this.publish(run, event, keys);
  }

  score(run: Run, draft: Draft<"OutcomeReported">): void {
    this.publish(run, makeEvent("OutcomeReported", { at: this.now(), ...draft, runId: run.id }), []);
  }

  private publish(run: Run, event: OnbookEvent, keys: readonly Secret[]): void {
    run.seenAt = this.now();
    this.outbox.send(fitEvent(event, [...this.secrets, ...keys]));
  }
}
