// Turns a review, an operator's edit or a fork into the events that record it.
import {
  type Bank,
  type Edit,
  evolve,
  RECENT_REMINDERS,
  type ReasonCode,
  type Review,
  type Spending,
  withLessonUses,
} from "@onbook/memory";
import { type Actor, flawIn, type ModelCall, type Mutation, makeEvent } from "@onbook/schemas";
import { cut, messageOf, teamOfOwner } from "@onbook/service";
import { tokensSpent } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import { type Command, lastStepOf, type RunState, runInfoOf, type Work } from "./state.ts";
import type { Environment, Landing } from "./transition.ts";

export interface Outcome {
  review: Review;
  trigger: string;
  latencyMs: number;
}

/** In characters. At three bytes each, a review's reminder and a few replies still fit in one record. */
export const LONGEST_TEXT = 50_000;

/** A verdict that no model gave. */
export function unreviewed(verdict: "skipped" | "failed", reason: string, reasonCode: ReasonCode): Review {
  const nothing = { reminder: null, cites: [], edits: [], rejectedEdits: [], calls: [] };
  return { verdict, reason, reasonCode, read: false, costUsd: 0, ...nothing };
}

/** An event that the log refuses would undo the review again and again, paying each time, so it fails instead. */
export function landReview(state: RunState, work: Work, outcome: Outcome, environment: Environment): Landing {
  const { now } = environment;
  try {
    const agent = environment.agentFor(state.window.settings);
    const landing = land(state, work, outcome, agent.settingsFor(runInfoOf(state)), now);
    const flaw = landing.events.map(flawIn).find((found) => found !== null);
    if (flaw) throw new Error(flaw);
    return landing;
  } catch (error) {
    const { costUsd, verdict } = outcome.review;
    const reason = `the review cannot be recorded: ${cut(messageOf(error), 500)}`;
    const failure = verdict === "failed" ? outcome.review.reason : null;
    const review = {
      ...unreviewed("failed", failure ?? reason, "other"),
      costUsd: Number.isFinite(costUsd) ? costUsd : null,
    };
    return land(state, work, { ...outcome, review }, {}, now);
  }
}

function land(
  state: RunState,
  work: Work,
  outcome: Outcome,
  settings: Record<string, string>,
  at: number,
): Landing {
  const { runId, generation } = state;
  const review = suppressIfUnwanted(outcome.review, state, work);
  const { verdict, reason, reasonCode, cites, costUsd } = review;
  const last = lastStepOf(work);
  const reviewId = hashOf(runId, generation, String(last.number));
  const reminder = review.reminder === null ? null : cut(review.reminder, LONGEST_TEXT);
  const spoken = verdict === "reminded" ? reminder : null;

  const { events, state: edited } = mutate(
    { ...state, covered: last.number },
    review.edits,
    "agent",
    reviewId,
    at,
  );
  const next = {
    ...account(edited, review, last.number, spoken),
    read: review.read ? last.number : state.read,
  };
  events.push(
    makeEvent("ReviewCompleted", {
      runId,
      at,
      reviewId,
      generation,
      verdict,
      reason,
      reasonCode,
      reminder,
      cites,
      settings,
      costUsd,
      team: teamOfOwner(state.window.run.owner),
      trigger: outcome.trigger,
      latencyMs: outcome.latencyMs,
      firstStep: state.covered + 1,
      lastStep: last.number,
      readThrough: next.read,
      inputOffset: last.offset,
      sequence: next.sequence,
      rejectedEdits: review.rejectedEdits.slice(0, 100).map((text) => cut(text, 500)),
      calls: recordedCalls(review.calls),
      lookUps: review.lookUps ?? [],
      lessonsSeen: review.lessonsSeen ?? [],
    }),
  );
  if (!work.backlog) {
    const stepIds = work.steps.map((step) => step.id);
    const { owner } = state.window.run;
    events.push(
      makeEvent("VerdictIssued", { runId, at, reviewId, stepIds, verdict, reminder: spoken, owner }),
    );
  }
  return { events, state: next };
}

/** Adds the cost of a review or a check to its run's, and keeps what it said to the agent and the lessons that it saw. */
export function account(
  state: RunState,
  done: Pick<Review, "calls" | "costUsd"> & Partial<Pick<Review, "lessonsSeen" | "cites">>,
  step: number,
  spoken: string | null,
): RunState {
  const { tokens, usd } = costOf(done);
  const { lessonsSeen = [], cites = [] } = done;
  const said = spoken === null ? [] : [{ step, text: spoken }];
  return {
    ...state,
    reminders: [...state.reminders, ...said].sort((a, b) => a.step - b.step).slice(-RECENT_REMINDERS),
    lessonUses: withLessonUses(state.lessonUses, step, lessonsSeen, spoken === null ? [] : cites),
    spent: { tokens: state.spent.tokens + tokens, usd: state.spent.usd + usd },
  };
}

export function costOf({ calls, costUsd }: Pick<Review, "calls" | "costUsd">): Spending {
  return { tokens: tokensSpent(calls), usd: costUsd ?? 0 };
}

export function recordedCalls(calls: ModelCall[]): ModelCall[] {
  return calls.map((call) => ({ ...call, reply: cut(call.reply, LONGEST_TEXT) }));
}

function suppressIfUnwanted(review: Review, { window }: RunState, { steps, backlog }: Work): Review {
  if (review.verdict !== "reminded" || backlog) return review;
  if (window.forgotten) return { ...review, verdict: "suppressed", reason: "the run is forgotten" };
  if (window.run.muted) return { ...review, verdict: "suppressed", reason: "the run is muted" };
  if (steps.every((step) => step.late))
    return { ...review, verdict: "suppressed", reason: "the step arrived late" };
  return review;
}

/** Deleting an entry that is gone is recorded too, as that is what marks the command as applied. */
export function landCommand(state: RunState, command: Command, at: number): Landing {
  const { commandId } = command;
  const edit: Edit =
    command.type === "EntryDeleteRequested"
      ? { type: "EntryDeleted", entryId: command.entryId }
      : {
          type: command.kind === "knowledge" ? "KnowledgeSaved" : "ProcedureSaved",
          entryId: `op-${hashOf(commandId).slice(0, 6)}`,
          content: command.content,
          cites: [],
          basis: "stated",
        };
  const appliedCommands = [...state.appliedCommands, commandId];
  return mutate({ ...state, appliedCommands }, [edit], "operator", commandId, at);
}

/** The copied entries cite nothing, since the fork numbers its steps anew. */
export function landFork(state: RunState, parentId: string, bank: Bank, at: number): Landing {
  const saved = (type: "KnowledgeSaved" | "ProcedureSaved", entries: Bank["knowledge"]): Edit[] =>
    entries.map(({ id, content, basis }) => ({ type, entryId: id, content, cites: [], basis }));
  const edits = [...saved("KnowledgeSaved", bank.knowledge), ...saved("ProcedureSaved", bank.procedural)];
  if (bank.status !== "") edits.push({ type: "StatusUpdated", content: bank.status });
  return mutate(state, edits, "fork", parentId, at);
}

function mutate(state: RunState, edits: Edit[], actor: Actor, causeId: string, at: number): Landing {
  const { runId, generation, covered: step } = state;
  const events = edits.map((edit, index) => {
    const bounded = "content" in edit ? { ...edit, content: cut(edit.content, LONGEST_TEXT) } : edit;
    const sequence = state.sequence + index + 1;
    return makeEvent(edit.type, {
      runId,
      at,
      generation,
      sequence,
      step,
      actor,
      causeId,
      ...bounded,
    } as never) as Mutation;
  });
  return {
    events,
    state: { ...state, bank: events.reduce(evolve, state.bank), sequence: state.sequence + events.length },
  };
}
