import type { Drafts, Mode, ObservationPart, StepObserved, ToolCall, Verdict } from "@onbook/schemas";
import { readVerdict } from "@onbook/store";
import { hashOf, message, toolResult } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import { costOfCall } from "../spending/price.ts";
import type { Spender } from "../spending/spending.ts";
import { ActionChecks } from "./action-checks.ts";
import { Positions } from "./positions.ts";

export type Action = Omit<Drafts["StepActed"], "runId" | "at" | "stepId" | "actionId" | "toolCalls"> & {
  toolCalls?: ToolCall[];
};

/** A step as hooks and the API tell of it: the action that answered the last one, and what came back. */
export interface ReportedStep {
  stepId: string;
  opening: Omit<Drafts["RunStarted"], "runId" | "at" | "owner" | "labels">;
  action: Action | null;
  observation: ObservationPart[];
  compaction: boolean;
}

export interface AnswerOptions {
  placement: "api" | "hook";
  /** Aborted when the caller has left. */
  signal: AbortSignal;
  /** Whether to hold on for the verdict. Undefined leaves it to `--wait`. */
  wait?: boolean | undefined;
}

export interface StepAnswer {
  stepId: string;
  mode: Mode;
  verdict: Verdict | null;
  reminder: string | null;
}

/** Steps that do not come by proxy. The caller keeps a reminder in its own history, so no ledger is needed. */
export class Steps {
  readonly positions: Positions;
  readonly checks: ActionChecks;
  readonly #core: Core;
  /** New sub-agents of forgotten runs. They would record its text again, so they are treated as if their mode were off. */
  readonly #unobserved = new WeakSet<ActiveRun>();

  constructor(core: Core) {
    this.#core = core;
    this.positions = new Positions(core);
    this.checks = new ActionChecks(core, this.positions);
  }

  /**
   * Publishes a step unless the run has it, and gives the reminder for its model call.
   * A stopped run's step is published too, since its action has been paid for, and then a `StoppedError` is thrown.
   * `describe` is asked once the run's position is up to date.
   */
  async take(
    run: ActiveRun,
    known: { stepId: string; traceparent: string | null } & Pick<Spender, "labels" | "parentRunId">,
    describe: () => Omit<ReportedStep, "stepId">,
    options: AnswerOptions,
  ): Promise<StepAnswer> {
    const core = this.#core;
    const positions = this.positions;
    const { stepId } = known;
    const wasSeen = await positions.refresh(run, stepId);
    const position = positions.of(run);
    if (options.placement === "hook" && position.isProxied)
      return { stepId, mode: "on", verdict: null, reminder: null };
    const hasNewLabel = Object.keys(known.labels).some((key) => !Object.hasOwn(position.labels, key));
    position.labels = { ...known.labels, ...position.labels };
    if (!position.newest && known.parentRunId && (await core.forgotten.check(known.parentRunId)))
      this.#unobserved.add(run);
    const mode = this.#unobserved.has(run) ? "off" : await core.mode(position.labels, run.owner);
    if (mode === "off") {
      await this.admit(run, known);
      return this.#answer(run, stepId, mode, { ...options, wait: false });
    }

    const report = { ...describe(), stepId };
    let step: Pick<ReportedStep, "observation" | "compaction"> = report;
    // Two copies of a request may both have got this far.
    if (!wasSeen && !run.steps.has(stepId)) {
      if (!position.newest || hasNewLabel) core.runs.start(run, position.labels, () => report.opening);
      step = this.#publish(run, report, known.traceparent);
      await positions.save(run);
    }
    await this.admit(run, known);
    return this.#answer(run, stepId, mode, {
      ...options,
      wait: options.wait ?? core.holds(step, () => run.recentActions),
    });
  }

  /** Throws a `StoppedError` if a stop or a cap holds the run. */
  admit(run: ActiveRun, { labels, parentRunId }: Pick<Spender, "labels" | "parentRunId">): Promise<void> {
    const allLabels = { ...labels, ...this.positions.of(run).labels };
    return this.#core.spending.admit({ run, owner: run.owner, parentRunId, labels: allLabels });
  }

  /** Waits for the verdict on the newest step. Null if the run has no step. */
  async awaitVerdict(run: ActiveRun, options: AnswerOptions): Promise<StepAnswer | null> {
    await this.positions.refresh(run);
    const { newest, labels } = this.positions.of(run);
    return (
      newest &&
      this.#answer(run, newest.stepId, await this.#core.mode(labels, run.owner), { ...options, wait: true })
    );
  }

  /** Records the action that answers the newest step, and with a reason ends the run. */
  async close(run: ActiveRun, action: Action | null, reason: string | null): Promise<void> {
    await this.positions.refresh(run);
    const { newest, labels } = this.positions.of(run);
    if (newest && action && (await this.#core.mode(labels, run.owner)) !== "off")
      this.#act(run, newest.stepId, action);
    // A run that was never observed, as in mode off, would show up empty if its end were published.
    if (newest && reason !== null) this.#core.end(run, reason);
  }

  /** Records the reply with which an agent under hooks stopped, and with a reason ends the run. */
  async stop(run: ActiveRun, action: Action, reason: string | null): Promise<void> {
    await this.positions.refresh(run);
    const position = this.positions.of(run);
    run.promptStep = null;
    if (!position.isProxied && (await this.#core.mode(position.labels, run.owner)) !== "off") {
      this.#continueAfterStop(run, action);
      const { newest } = position;
      if (newest) this.#act(run, newest.stepId, action);
      if (newest && !action.error) newest.actionId = actionIdOf(newest.stepId, action);
      await this.positions.save(run);
    }
    if (position.newest && reason !== null) this.#core.end(run, reason);
  }

  /** Publishes and saves a denied call as a step, with the reason as its failed result. */
  async recordDenied(run: ActiveRun, call: ToolCall, reason: string): Promise<void> {
    const { newest, isProxied } = this.positions.of(run);
    if (!newest || isProxied) return;
    this.#act(run, newest.stepId, { text: "", toolCalls: [call] });
    this.#observe(run, hashOf(newest.stepId, "denied", call.id), [toolResult(reason, call.id || null, true)]);
    await this.positions.save(run);
  }

  /** Publishes and saves the step that follows a blocked stop. `why` is what the agent was told, if that is known. */
  async resume(run: ActiveRun, why?: string): Promise<void> {
    if (this.#continueAfterStop(run, null, why)) await this.positions.save(run);
  }

  /**
   * When a hook blocks a stop, the model is called again with no hook before it. So an action that follows a stop,
   * and is not that stop reported twice, gets a step of its own. Says whether it added one.
   */
  #continueAfterStop(
    run: ActiveRun,
    action: Action | null,
    why = "A hook told the agent to go on.",
  ): boolean {
    const { newest } = this.positions.of(run);
    if (!newest?.actionId || (action && newest.actionId === actionIdOf(newest.stepId, action))) return false;
    this.#observe(run, hashOf(newest.stepId, "continued"), [message("system", why)]);
    return true;
  }

  #publish(
    run: ActiveRun,
    { stepId, opening, action, observation, compaction }: ReportedStep,
    traceparent: string | null,
  ): StepObserved {
    const position = this.positions.of(run);
    // An action needs a step to answer, so a run that is first heard of after one begins with its task.
    if (action && !position.newest) {
      this.#observe(run, hashOf(run.id, "opening"), opening.task ? [message("user", opening.task)] : []);
    }
    if (action) this.#continueAfterStop(run, action);
    if (action && position.newest) this.#act(run, position.newest.stepId, action);
    return this.#observe(run, stepId, observation, { compaction, traceparent });
  }

  /** Publishes a step after the newest, and makes it the newest. */
  #observe(
    run: ActiveRun,
    stepId: string,
    observation: ObservationPart[],
    about: Partial<Pick<StepObserved, "compaction" | "traceparent">> = {},
  ): StepObserved {
    const previousStepId = this.positions.of(run).newest?.stepId ?? null;
    const at = this.positions.advance(run, stepId);
    return this.#core.runs.observe(run, { at, stepId, previousStepId, observation, ...about });
  }

  #act(run: ActiveRun, stepId: string, action: Action): void {
    const costUsd = action.costUsd ?? costOfCall(this.#core.settings, action);
    this.#core.runs.act(run, { ...action, costUsd, stepId, actionId: actionIdOf(stepId, action) });
  }

  async #answer(run: ActiveRun, stepId: string, mode: Mode, options: AnswerOptions): Promise<StepAnswer> {
    const { reminders } = this.#core;
    const verdicts = reminders.inbox.of(run.id, run.owner);
    if (mode === "off") {
      reminders.expire(run.id, verdicts, mode);
      return { stepId, mode, verdict: null, reminder: null };
    }
    // A late copy of an old step must not take the reminder that is meant for the next call.
    const isNewest = this.positions.of(run).newest?.stepId === stepId;
    if (isNewest && mode === "on" && options.wait) await reminders.wait(run, stepId, options.signal);
    const mayClaim = !options.signal.aborted && (isNewest || verdicts.delivered?.stepId === stepId);
    const reminder = mayClaim ? await reminders.claim(run, stepId, mode) : null;
    const verdict = options.placement === "api" ? await this.#verdictOn(run, stepId, isNewest) : null;
    if (reminder && reminder.reviewId !== verdicts.delivered?.reviewId && !options.signal.aborted) {
      reminders.deliver(run, reminder, {
        stepId,
        placement: options.placement,
        historyHash: null,
        replyHash: null,
      });
    }
    return { stepId, mode, verdict, reminder: reminder?.text ?? null };
  }

  async #verdictOn(run: ActiveRun, stepId: string, isNewest: boolean): Promise<Verdict | null> {
    const { judged, verdict } = this.#core.reminders.inbox.of(run.id, run.owner);
    if (isNewest && !judged.includes(stepId)) return null;
    if (verdict && judged.at(-1) === stepId) return verdict;
    return (await this.#core.tables.ask((sql) => readVerdict(sql, run.id, stepId)))?.value ?? null;
  }
}

function actionIdOf(stepId: string, action: Action): string {
  return hashOf(stepId, JSON.stringify(action));
}
