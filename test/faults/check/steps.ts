import { type Call, type History, markIn, placeOf, stepNameOf } from "../history.ts";
import {
  committed,
  type Finding,
  faultsDuring,
  grouped,
  stepsByRun,
  wasBlind,
  wasCutOff,
} from "./evidence.ts";

const SENDERS = /^(?:broker|gateway|up|erasure)/;
/** An import goes through the console. */
const IMPORT_SENDERS = /^(?:broker|console|up|erasure)/;

/** Every step that an agent took or an importer published is in the log as one step of one run, with its action. */
export function* checkSteps(history: History): Generator<Finding> {
  const steps = [...stepsByRun(history).values()].flat();
  const logged = grouped(steps, stepNameOf);
  const attempts = grouped(history.calls, stepNameOf);

  // A named step is spooled before its call goes on. One without a name may have no run until its reply.
  const spooled = history.calls.filter((call) => call.replyId || (call.named && call.upstream));
  for (const mark of new Set([...spooled.map(stepNameOf), ...history.imported])) {
    if (!logged.has(mark)) yield { kind: "step lost", detail: mark };
  }
  const replies = grouped(committed(history, "StepActed"), ({ event }) => event.replyId ?? "");
  for (const call of history.calls.filter(({ replyId }) => replyId)) {
    const actions = new Set(replies.get(call.replyId ?? "")?.map(({ event }) => event.actionId));
    if (actions.size !== 1)
      yield { kind: actions.size ? "action doubled" : "action lost", detail: stepNameOf(call) };
  }

  const imported = new Set(history.imported);
  for (const [mark, same] of logged) {
    const calls = attempts.get(mark) ?? [];
    if (calls.length === 0 && !imported.has(mark)) yield { kind: "step invented", detail: mark };
    if (same.length === 1) continue;
    const isOnePerRun = new Set(same.map((step) => step.runId)).size === same.length;
    const excuse =
      isOnePerRun && calls.length >= same.length ? whyRetryLeftItsRun(history, calls) : undefined;
    yield { kind: "step doubled", detail: `${mark} in ${same.map((step) => step.runId)}`, excuse };
  }

  for (const [agent, own] of grouped(steps, (step) => step.agent)) {
    own.sort((a, b) => a.step - b.step || a.at - b.at);
    for (const [index, step] of own.entries()) {
      const before = own[index - 1];
      if (!before || before.runId === step.runId || before.step === step.step) continue;
      const calls = [before, step].flatMap((it) => attempts.get(stepNameOf(it)) ?? []);
      const spans = calls.filter((call) => !call.named);
      const excuse = spans.some((span) => wasBlind(history, span))
        ? "it has no name, and the database was out of reach"
        : spans.some((call) => wasCutOff(history, call))
          ? "it has no name, and its last gateway was killed"
          : undefined;
      yield { kind: "run split", detail: `${agent} at step ${step.step}`, excuse };
    }
  }
  yield* checkRepeats(history, attempts);
}

/** Why the attempts at one step may be in different runs, if they may. */
function whyRetryLeftItsRun(history: History, [first, ...retries]: Call[]): string | undefined {
  if (!first || first.named) return undefined;
  if (first.step === 1) return "a first call without a run's name was retried, and began another run";
  return retries.some((call) => wasBlind(history, call))
    ? "its run has no name, and split at a retry while the database was out of reach"
    : undefined;
}

/** Publishing is at least once, but a second copy needs a cause. That it does no harm is checked in the tables. */
function* checkRepeats(history: History, attempts: Map<string, unknown[]>): Generator<Finding> {
  const marks = new Map(
    [...stepsByRun(history).values()].flat().map((step) => [step.stepId, stepNameOf(step)]),
  );
  const imported = new Set(history.imported.map((mark) => markIn(mark)?.agent));
  const copies = grouped(committed(history, "StepObserved", "StepActed"), ({ event }) =>
    event.type === "StepActed" ? event.actionId : event.stepId,
  );
  for (const [first, ...repeats] of copies.values()) {
    for (const repeat of repeats) {
      const { event, sentAt } = repeat;
      const span = { from: Math.min(event.at, first?.event.at ?? event.at), to: sentAt };
      const isRetry =
        event.at !== first?.event.at && (attempts.get(marks.get(event.stepId) ?? "")?.length ?? 0) > 1;
      const excuse = isRetry
        ? "the agent retried the call"
        : faultsDuring(history, span, imported.has(event.runId) ? IMPORT_SENDERS : SENDERS).length > 0
          ? "it was sent again when a broker or its sender went before the acknowledgement"
          : undefined;
      yield { kind: "record repeated", detail: placeOf(repeat), excuse };
    }
  }
}
