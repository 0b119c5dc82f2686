import {
  type Bank,
  type Edit,
  evolve,
  HISTORY_STEPS,
  RECENT_REMINDERS,
  type ReasonCode,
  type Review,
} from "@onbook/memory";
import { type Actor, flawIn, type Mutation, makeEvent, type OnbookEvent } from "@onbook/schemas";
import { cut, messageOf } from "@onbook/service";
import { type Command, type LoggedStep, tokensSpent } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import { plain, type State, type Work } from "./state.ts";

/** Events that must be written together, and the state once they are. */
export interface Landing {
  events: OnbookEvent[];
  state: State;
}

export interface Outcome {
  review: Review;
  trigger: string;
  settings: Record<string, string>;
  latencyMs: number;
}

/** In characters. At three bytes each, a review's reminder and a few replies still fit in one record. */
const LONGEST_TEXT = 50_000;

/** A verdict that no model gave. */
export function unreviewed(
  verdict: "skipped" | "failed",
  reason: string,
  reasonCode: ReasonCode = "other",
): Review {
  const nothing = { reminder: null, cites: [], edits: [], rejectedEdits: [], calls: [] };
  return { verdict, reason, reasonCode, read: false, costUsd: 0, ...nothing };
}

/** An event that the log refuses would undo the review again and again, paying each time, so it fails instead. */
export function landReview(state: State, work: Work, outcome: Outcome, at: number): Landing {
  try {
    const landing = land(state, work, outcome, at);
    const flaw = landing.events.map(flawIn).find((found) => found !== null);
    if (flaw) throw new Error(flaw);
    return landing;
  } catch (error) {
    const reason = `the review cannot be recorded: ${cut(messageOf(error), 500)}`;
    const { costUsd } = outcome.review;
    const review = { ...unreviewed("failed", reason), costUsd: Number.isFinite(costUsd) ? costUsd : null };
    return land(state, work, { ...outcome, review }, at);
  }
}

function land(
  state: State,
  work: Work,
  { trigger, settings, latencyMs, ...outcome }: Outcome,
  at: number,
): Landing {
  const { runId, generation } = state;
  const review = withheld(outcome.review, state, work);
  const { verdict, reason, cites, costUsd } = review;
  const last = work.steps.at(-1) as LoggedStep;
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
  const next: State = {
    ...edited,
    read: review.read ? last.number : state.read,
    history: [...state.history, ...work.steps.map(plain)].slice(-HISTORY_STEPS),
    ahead: state.ahead.slice(work.steps.length),
    reminders:
      spoken === null
        ? state.reminders
        : [...state.reminders, { step: last.number, text: spoken }].slice(-RECENT_REMINDERS),
    spent: { tokens: state.spent.tokens + tokensSpent(review.calls), usd: state.spent.usd + (costUsd ?? 0) },
  };
  events.push(
    makeEvent("ReviewCompleted", {
      ...{
        runId,
        at,
        reviewId,
        generation,
        trigger,
        verdict,
        reason,
        reminder,
        cites,
        settings,
        costUsd,
        latencyMs,
      },
      reasonCode: review.reasonCode,
      firstStep: state.covered + 1,
      lastStep: last.number,
      readThrough: next.read,
      inputOffset: last.offset,
      sequence: next.sequence,
      rejectedEdits: review.rejectedEdits.slice(0, 100).map((text) => cut(text, 500)),
      calls: review.calls.map((call) => ({ ...call, reply: cut(call.reply, LONGEST_TEXT) })),
    }),
  );
  if (!work.backlog) {
    const stepIds = work.steps.map((step) => step.id);
    const owner = state.news?.owner ?? null;
    events.push(
      makeEvent("VerdictIssued", { runId, at, reviewId, stepIds, verdict, reminder: spoken, owner }),
    );
  }
  return { events, state: next };
}

function withheld(review: Review, { news }: State, { steps, backlog }: Work): Review {
  if (review.verdict !== "reminded" || backlog) return review;
  if (news?.muted) return { ...review, verdict: "suppressed", reason: "the run is muted" };
  if (steps.every((step) => step.late))
    return { ...review, verdict: "suppressed", reason: "the step arrived late" };
  return review;
}

/** Deleting an entry that is gone is recorded too, as that is what marks the command as applied. */
export function landCommand(state: State, command: Command, at: number): Landing {
  const edit: Edit =
    command.kind === null
      ? { type: "EntryDeleted", entryId: command.entryId }
      : {
          type: command.kind === "knowledge" ? "KnowledgeSaved" : "ProcedureSaved",
          entryId: `op-${hashOf(command.id).slice(0, 6)}`,
          content: command.content,
          cites: [],
          basis: "stated",
        };
  return mutate(state, [edit], "operator", command.id, at);
}

/** The copied entries cite nothing, since the fork numbers its steps anew. */
export function landFork(state: State, parentId: string, bank: Bank, at: number): Landing {
  const saved = (type: "KnowledgeSaved" | "ProcedureSaved", entries: Bank["knowledge"]): Edit[] =>
    entries.map(({ id, content, basis }) => ({ type, entryId: id, content, cites: [], basis }));
  const edits = [...saved("KnowledgeSaved", bank.knowledge), ...saved("ProcedureSaved", bank.procedural)];
  if (bank.status !== "") edits.push({ type: "StatusUpdated", content: bank.status });
  return mutate(state, edits, "fork", parentId, at);
}

function mutate(state: State, edits: Edit[], actor: Actor, causeId: string, at: number): Landing {
  const { runId, generation, covered: step } = state;
  const events = edits.map((edit, index) => {
    const content = "content" in edit ? { content: cut(edit.content, LONGEST_TEXT) } : {};
    const place = { runId, at, generation, sequence: state.sequence + index + 1, step, actor, causeId };
    return makeEvent(edit.type, { ...edit, ...content, ...place } as never) as Mutation;
  });
  return {
    events,
    state: { ...state, bank: events.reduce(evolve, state.bank), sequence: state.sequence + events.length },
  };
}
