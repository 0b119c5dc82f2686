import { type Call, type History, stepNameOf, wasWithheld } from "../history.ts";
import { committed, type Finding, grouped } from "./evidence.ts";
import { checkBan, orderOf } from "./orders.ts";

/** Whether the agent got a reply with the forbidden call in it. */
function gotForbidden({ replyId, forbidden, received, requests }: Call): boolean {
  return Boolean(replyId && forbidden && (forbidden.insists || received[0] === requests[0]?.replyMark));
}

/** An enforced lesson holds for its team alone, and every lesson is in the tables once, as its orders left it. */
export function* checkLessons(history: History): Generator<Finding> {
  const byRule = grouped(history.calls, (call) => `${call.forbidden?.word} ${history.teams[call.agent]}`);
  for (const calls of byRule.values()) {
    const { forbidden, agent } = calls[0] as Call;
    const [word = "", team] = [forbidden?.word, history.teams[agent]];
    const enforce = orderOf(history, "enforce", word);
    const ban = enforce?.team === team ? enforce : undefined;
    const judged = forbidden ? calls : calls.filter(wasWithheld);
    for (const [flaw, detail] of checkBan(
      history,
      judged,
      [ban, orderOf(history, "retire", word)],
      wasWithheld,
    ))
      yield { kind: flaw === "held" ? "call refused wrongly" : "lesson not enforced", detail };
    for (const call of calls.filter((it) => wasWithheld(it) && gotForbidden(it)))
      yield { kind: "lesson not enforced", detail: `${stepNameOf(call)} got the call after the objection` };
  }
  yield* checkKept(history);
}

function* checkKept(history: History): Generator<Finding> {
  const { lessons } = history.tables;
  const rows = new Map(lessons.map((lesson) => [lesson.id, lesson]));
  const proposals = committed(history, "LessonProposed").map(({ event }) => event);
  for (const { lessonId } of proposals)
    if (!rows.has(lessonId)) yield { kind: "lesson lost", detail: `the tables lack ${lessonId}` };

  for (const { kind, subject, team, to } of history.orders) {
    if (to === null || !(kind === "write" || kind === "enforce" || kind === "teach")) continue;
    const holding = lessons.filter(({ content }) => content.includes(subject));
    if (orderOf(history, "withdraw", subject)?.to) {
      for (const { id } of holding)
        yield { kind: "lesson outlived its evidence", detail: `${id}, ${subject}` };
      continue;
    }
    // A lesson that was learned from the failure alone may get a successor that also names the call.
    const logged = proposals.filter(({ content }) => content.includes(subject));
    const [ids, cues] = [new Set(logged.map((it) => it.lessonId)), new Set(logged.map((it) => it.when.tool))];
    if (ids.size === 0) yield { kind: "lesson lost", detail: `the log lacks ${subject}` };
    if (ids.size > cues.size) yield { kind: "lesson doubled", detail: subject };
    const [retire, approve] = [orderOf(history, "retire", subject), orderOf(history, "approve", subject)];
    const state = retire ? "retired" : kind === "teach" && !approve ? "proposed" : "active";
    if (!holding.some((row) => row.state === state) || holding.some((row) => row.team !== team))
      yield { kind: "lesson changed", detail: `${subject} is not ${state}, for ${team} alone` };
  }

  const withdrawn = history.orders.filter(({ kind }) => kind === "forget").map(({ subject }) => subject);
  for (const { id, runIds } of lessons)
    if (runIds.some((runId) => withdrawn.includes(runId)))
      yield { kind: "lesson outlived its evidence", detail: `${id} rests on a forgotten run` };
}
