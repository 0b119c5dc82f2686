import type { Drafts, Mode, ObservationPart, ToolCall, Verdict } from "@onbook/schemas";
import { readVerdict } from "@onbook/store";
import { hashOf, message } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import type { Run } from "../core/runs.ts";
import { Positions } from "./positions.ts";

export type Action = Omit<Drafts["StepActed"], "runId" | "at" | "stepId" | "actionId" | "toolCalls"> & {
  toolCalls?: ToolCall[];
};

/** A step as hooks and the API tell of it: the action that answered the last one, and what came back. */
export interface Report {
  stepId: string;
  opening: Omit<Drafts["RunStarted"], "runId" | "at" | "owner" | "labels">;
  action: Action | null;
  observation: ObservationPart[];
  compaction: boolean;
}

export interface Request {
  placement: "api" | "hook";
  /** Aborted when the caller has left. */
  signal: AbortSignal;
  /** Whether to hold on for the verdict. Undefined leaves it to `--wait`. */
  wait?: boolean | undefined;
}

export interface Advice {
  stepId: string;
  mode: Mode;
  verdict: Verdict | null;
  reminder: string | null;
}

/** Steps that do not come by proxy. The caller keeps a reminder in its own history, so no ledger is needed. */
export class Steps {
  readonly positions: Positions;

  constructor(private readonly core: Core) {
    this.positions = new Positions(core);
  }

  /**
   * Publishes a step unless the run has it, and gives the reminder for its model call.
   * `describe` is asked once the run's position and these marks are up to date.
   */
  async take(
    run: Run,
    known: { stepId: string; labels: Record<string, string>; marks?: readonly string[] },
    describe: () => Omit<Report, "stepId">,
    request: Request,
  ): Promise<Advice> {
    const { core, positions } = this;
    const { stepId } = known;
    const wasSeen = await positions.refresh(run, stepId, known.marks);
    const position = positions.of(run);
    const hasNewLabel = Object.keys(known.labels).some((key) => !Object.hasOwn(position.labels, key));
    position.labels = { ...known.labels, ...position.labels };
    const mode = await core.mode(position.labels);
    if (mode === "off") return this.advise(run, stepId, mode, { ...request, wait: false });

    const report = { ...describe(), stepId };
    // Two copies of a request may both have got this far.
    if (!wasSeen && !run.steps.has(stepId)) {
      if (!position.newest || hasNewLabel) core.runs.start(run, position.labels, () => report.opening);
      this.publish(run, report);
      await positions.save(run);
    }
    return this.advise(run, stepId, mode, {
      ...request,
      wait: request.wait ?? core.holds(report, () => run.deeds),
    });
  }

  /** Waits for the verdict on the newest step. Null if the run has no step. */
  async judge(run: Run, request: Request): Promise<Advice | null> {
    await this.positions.refresh(run);
    const { newest, labels } = this.positions.of(run);
    return (
      newest && this.advise(run, newest.stepId, await this.core.mode(labels), { ...request, wait: true })
    );
  }

  /** Records the action that answers the newest step, and with a reason ends the run. */
  async close(run: Run, action: Action | null, reason: string | null): Promise<void> {
    await this.positions.refresh(run);
    const { newest, labels } = this.positions.of(run);
    if (newest && action && (await this.core.mode(labels)) !== "off") this.act(run, newest.stepId, action);
    // A run that was never observed, as in mode off, would show up empty if its end were published.
    if (newest && reason !== null) this.core.end(run, reason);
  }

  private publish(run: Run, { stepId, opening, action, observation, compaction }: Report): void {
    const position = this.positions.of(run);
    const observe = (id: string, parts: ObservationPart[], isCompacted: boolean): void => {
      const previousStepId = position.newest?.stepId ?? null;
      const at = this.positions.advance(run, id);
      this.core.runs.observe(run, {
        at,
        stepId: id,
        previousStepId,
        observation: parts,
        compaction: isCompacted,
      });
    };
    // An action needs a step to answer, so a run that is first heard of after one begins with its task.
    if (action && !position.newest) {
      observe(hashOf(run.id, "opening"), opening.task ? [message("user", opening.task)] : [], false);
    }
    if (action && position.newest) this.act(run, position.newest.stepId, action);
    observe(stepId, observation, compaction);
  }

  private act(run: Run, stepId: string, action: Action): void {
    this.core.runs.act(run, { ...action, stepId, actionId: hashOf(stepId, JSON.stringify(action)) });
  }

  private async advise(run: Run, stepId: string, mode: Mode, request: Request): Promise<Advice> {
    const { reminders } = this.core;
    const mail = reminders.inbox.of(run.id, run.owner);
    if (mode === "off") {
      reminders.expire(run.id, mail, mode);
      return { stepId, mode, verdict: null, reminder: null };
    }
    // A late copy of an old step must not take the reminder that is meant for the next call.
    const isNewest = this.positions.of(run).newest?.stepId === stepId;
    if (isNewest && mode === "on" && request.wait) await reminders.wait(run, stepId, request.signal);
    const mayClaim = !request.signal.aborted && (isNewest || mail.delivered?.stepId === stepId);
    const reminder = mayClaim ? await reminders.claim(run, stepId, mode) : null;
    const verdict = request.placement === "api" ? await this.verdictOn(run, stepId, isNewest) : null;
    if (reminder && reminder.reviewId !== mail.delivered?.reviewId && !request.signal.aborted) {
      reminders.deliver(run, reminder, {
        stepId,
        placement: request.placement,
        historyHash: null,
        replyHash: null,
      });
    }
    return { stepId, mode, verdict, reminder: reminder?.text ?? null };
  }

  private async verdictOn(run: Run, stepId: string, isNewest: boolean): Promise<Verdict | null> {
    const { judged, verdict } = this.core.reminders.inbox.of(run.id, run.owner);
    if (isNewest && !judged.includes(stepId)) return null;
    if (verdict && judged.at(-1) === stepId) return verdict;
    return (await this.core.tables.ask((sql) => readVerdict(sql, run.id, stepId)))?.value ?? null;
  }
}
