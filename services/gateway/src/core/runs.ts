import { EventEmitter } from "node:events";
import { type FailurePatterns, markFailures } from "@onbook/memory/failure";
import {
  type Drafts,
  makeEvent,
  type OnbookEvent,
  type ProposalResolved,
  type StepActed,
  type StepObserved,
} from "@onbook/schemas";
import { qualifiedRunId, teamOfOwner } from "@onbook/service";
import type { TraceEvent } from "@onbook/transcripts";
import type { Publisher } from "../record/publisher.ts";
import { actionHash, RECENT_ACTIONS } from "../remind/cue.ts";

/** What a gateway holds of a run while it is active. */
export interface ActiveRun {
  readonly id: string;
  readonly owner: string | null;
  /** Null until this gateway has announced the run. */
  labels: Record<string, string> | null;
  /** The steps that this gateway saw, each with its place among them. */
  readonly steps: Map<string, number>;
  /** What its last few actions did, oldest first. */
  recentActions: string[];
  /** The newest action that this gateway saw, by which the next step's results are judged. */
  lastAction: Pick<StepActed, "stepId" | "text" | "toolCalls"> | null;
  seenAt: number;
  /** Calls in flight, which keep it from going idle. */
  calls: number;
  /** Whether a claim of being done has been checked since the user last spoke. */
  isDoneChecked: boolean;
  /** The ids of the tool calls in the last reply that the proxy checked. A hook need not check them again. */
  checkedCalls: string[];
  /** Whether its model calls come through this gateway's proxy, so that its hooks must record no step. */
  isProxied: boolean;
  /** The step that a hook recorded for a prompt, and the history hash of the proxied call that turned out to be it. */
  promptStep: { stepId: string; historyHash: string | null } | null;
}

type Draft<T extends keyof Drafts> = Omit<Drafts[T], "runId" | "at" | "owner"> & {
  at?: number;
};

/** The active runs, and the one way in which their steps reach the log: masked, and cut to fit. */
export class Runs {
  /** Each event that may carry a cost, and whether it is the first answer to its step. */
  readonly events = new EventEmitter<{ charged: [ActiveRun, StepActed | ProposalResolved, boolean] }>();
  readonly #active = new Map<string, ActiveRun>();
  readonly #publisher: Publisher;
  readonly #failurePatterns: FailurePatterns;
  readonly #now: () => number;

  constructor(publisher: Publisher, failurePatterns: FailurePatterns, now: () => number) {
    this.#publisher = publisher;
    this.#failurePatterns = failurePatterns;
    this.#now = now;
  }

  get size(): number {
    return this.#active.size;
  }

  get(id: string): ActiveRun | undefined {
    return this.#active.get(id);
  }

  add(id: string, owner: string | null): ActiveRun {
    const run: ActiveRun = {
      id,
      owner,
      labels: null,
      steps: new Map(),
      recentActions: [],
      lastAction: null,
      seenAt: this.#now(),
      calls: 0,
      isDoneChecked: false,
      checkedCalls: [],
      isProxied: false,
      promptStep: null,
    };
    this.#active.set(id, run);
    return run;
  }

  remove(id: string): void {
    this.#active.delete(id);
  }

  removeWhere(isUnwanted: (id: string) => boolean): void {
    for (const id of this.#active.keys()) if (isUnwanted(id)) this.remove(id);
  }

  removeIdleSince(time: number): void {
    for (const run of this.#active.values()) if (run.calls === 0 && run.seenAt < time) this.remove(run.id);
  }

  /** Announces the run, or its new labels. `describe` is called only then. `keys` are masked wherever they appear. */
  start(
    run: ActiveRun,
    labels: Record<string, string>,
    describe: () => Omit<Draft<"RunStarted">, "labels">,
    keys: readonly string[] = [],
  ): void {
    const known = run.labels;
    if (known && Object.entries(labels).every(([key, value]) => known[key] === value)) return;
    run.labels = { ...known, ...labels };
    const draft = { at: this.#now(), ...describe(), labels, runId: run.id, owner: run.owner };
    const parentRunId = draft.parentRunId ? this.#ownRunId(draft.parentRunId, run.owner) : null;
    this.#publish(run, makeEvent("RunStarted", { ...draft, parentRunId }), keys);
  }

  /** The id of the active run that a team means by `id`. It differs if somebody else had that id first. */
  #ownRunId(id: string, owner: string | null): string {
    const team = teamOfOwner(owner);
    const qualified = team === null ? undefined : this.get(qualifiedRunId(id, team));
    return qualified?.owner === owner ? qualified.id : id;
  }

  /**
   * Publishes a step with its failures marked, unless it repeats one that this gateway has seen.
   * `previousAction` is as the client tells it, for a step whose predecessor went through another gateway.
   */
  observe(
    run: ActiveRun,
    draft: Draft<"StepObserved"> & Pick<StepObserved, "observation">,
    keys: readonly string[] = [],
    previousAction: Pick<StepActed, "text" | "toolCalls"> | null = null,
  ): StepObserved {
    const action = run.lastAction?.stepId === draft.previousStepId ? run.lastAction : previousAction;
    const observation = markFailures(draft.observation, action, this.#failurePatterns);
    const event = makeEvent("StepObserved", { at: this.#now(), ...draft, observation, runId: run.id });
    if (!run.steps.has(event.stepId)) {
      if (event.observation.some((part) => part.speaker === "user")) run.isDoneChecked = false;
      run.steps.set(event.stepId, run.steps.size);
      this.#publish(run, event, keys);
    }
    return event;
  }

  act(run: ActiveRun, draft: Draft<"StepActed">, keys: readonly string[] = []): void {
    const event = makeEvent("StepActed", { at: this.#now(), ...draft, runId: run.id });
    this.events.emit("charged", run, event, event.error === null && run.lastAction?.stepId !== event.stepId);
    if (event.error === null) {
      run.recentActions = [...run.recentActions, actionHash(event)].slice(-RECENT_ACTIONS);
      run.lastAction = { stepId: event.stepId, text: event.text, toolCalls: event.toolCalls };
    }
    this.#publish(run, event, keys);
  }

  propose(run: ActiveRun, draft: Draft<"ActionProposed">, keys: readonly string[] = []): void {
    this.#publish(run, makeEvent("ActionProposed", { at: this.#now(), ...draft, runId: run.id }), keys);
  }

  resolve(run: ActiveRun, draft: Draft<"ProposalResolved">): void {
    const event = makeEvent("ProposalResolved", { at: this.#now(), ...draft, runId: run.id });
    this.events.emit("charged", run, event, false);
    this.#publish(run, event, []);
  }

  score(run: ActiveRun, draft: Draft<"OutcomeReported">): void {
    this.#publish(run, makeEvent("OutcomeReported", { at: this.#now(), ...draft, runId: run.id }), []);
  }

  /** A run from traces gets no reminder, so it is never among the active ones. */
  publishTraced(event: TraceEvent, owner: string | null): void {
    this.#publisher.publish(event, owner, []);
  }

  /** Resolves once the events published so far, of one run or of all, are in the spool. Only a large one takes time. */
  spooled(runId?: string): Promise<unknown> | undefined {
    return this.#publisher.spooled(runId);
  }

  #publish(run: ActiveRun, event: OnbookEvent, keys: readonly string[]): void {
    run.seenAt = this.#now();
    this.#publisher.publish(event, run.owner, keys);
  }
}
