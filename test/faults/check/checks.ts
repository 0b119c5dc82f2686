import { type History, replyMarksIn, stepNameOf } from "../history.ts";
import { committed, type Finding, grouped, stepsByRun } from "./evidence.ts";

/** Each proposal has one check and one answer, written together, and each imported write one check and no answer. */
export function* checkProposals(history: History): Generator<Finding> {
  const byId = <T extends { checkId: string }>(records: { event: T }[]): Map<string, T[]> =>
    grouped(
      records.map(({ event }) => event),
      (event) => event.checkId,
    );
  const proposals = byId(committed(history, "ActionProposed"));
  const checks = byId(committed(history, "CheckCompleted"));
  const answers = byId(committed(history, "CheckAnswered"));

  for (const [id, [proposal]] of proposals) {
    const [[check, ...moreChecks], [answer, ...moreAnswers]] = [checks.get(id) ?? [], answers.get(id) ?? []];
    if (moreChecks.length + moreAnswers.length > 0) yield { kind: "proposal answered twice", detail: id };
    if (!check && !answer) yield { kind: "proposal not answered", detail: id };
    else if (check?.at !== answer?.at || check?.outcome !== answer?.outcome)
      yield { kind: "check torn", detail: id };
    const deadline = (proposal?.heldUntil ?? Number.POSITIVE_INFINITY) + history.limits.graceMs;
    if (check && check.calls.length > 0 && check.at - check.latencyMs > deadline) {
      yield { kind: "check paid for too late", detail: id };
    }
  }
  for (const id of answers.keys())
    if (!proposals.has(id)) yield { kind: "answer to no proposal", detail: id };

  const unproposed = [...checks].flatMap(([id, same]) => (proposals.has(id) ? [] : same));
  const recorded = grouped(unproposed, (check) => check.stepId);
  const imported = new Set(
    [...stepsByRun(history).values()].flat().flatMap((step) => (step.imported ? step.stepId : [])),
  );
  const writes = new Set(
    committed(history, "StepActed").flatMap(({ event }) =>
      imported.has(event.stepId) && event.toolCalls[0]?.arguments.includes("git push") ? event.stepId : [],
    ),
  );
  const importedAt = new Map(committed(history, "StepActed").map(({ event }) => [event.stepId, event.at]));
  const coachUpgrades = history.faults.filter(({ kind }) => kind === "coach-upgrade");
  for (const stepId of new Set([...writes, ...recorded.keys()])) {
    const times = recorded.get(stepId)?.length ?? 0;
    // A call that an active lesson names is checked too.
    const isDue = writes.has(stepId) || Boolean(recorded.get(stepId)?.[0]?.lessonsSeen.length);
    if (times === Number(isDue)) continue;
    const isEarly = times === 0 && coachUpgrades.some(({ to }) => (importedAt.get(stepId) ?? to) < to);
    const excuse = isEarly ? "a coach of the earlier release reviewed it" : undefined;
    yield { kind: "import checked wrongly", detail: `${stepId}, ${times} times`, excuse };
  }
}

/** An agent gets one whole reply to its own call: the first, or after an objection the second. The log has that one. */
export function* checkReplies(history: History): Generator<Finding> {
  const objections = new Set(
    committed(history, "CheckAnswered").flatMap(({ event }) => event.objection?.split("\n") ?? []),
  );
  const actions = grouped(committed(history, "StepActed"), ({ event }) => event.replyId ?? "");
  for (const call of history.calls) {
    const detail = stepNameOf(call);
    const [first, second, ...more] = call.requests;
    if (more.length > 0) yield { kind: "more than one redo", detail };
    const added = second?.reminders.filter(({ text }) => !first?.reminders.some((old) => old.text === text));
    if (added && !added.some(({ text }) => objections.has(text)))
      yield { kind: "redo without an objection", detail };
    if (!call.replyId) continue;
    if (
      call.received.length !== 1 ||
      !call.requests.some(({ replyMark }) => replyMark === call.received[0])
    ) {
      yield { kind: "not exactly one reply", detail: `${detail} got [${call.received}]` };
    }
    const logged = replyMarksIn(
      JSON.stringify(actions.get(call.replyId)?.map(({ event }) => event.toolCalls) ?? []),
    );
    if (logged.some((mark) => mark !== call.received[0])) yield { kind: "withheld reply recorded", detail };
  }
}
