import type { CheckAnswered } from "@onbook/schemas";
import { committed, MUTATIONS } from "../check/evidence.ts";
import {
  addresseeOf,
  type Call,
  type History,
  isOrdinary,
  type Logged,
  markIn,
  placeOf,
  type SeenReminder,
} from "../history.ts";
import { answered, callLater, calm, one, ordinary, type Plant, remove, repeat } from "./tools.ts";

/** Exchanges two events of one run. */
function swap(records: Logged[]): void {
  const twins = (record: Logged): Logged[] =>
    records.filter(({ event }) => event.runId === record.event.runId);
  const [a, b] = twins(one(records, (record) => twins(record).length > 1)) as [Logged, Logged];
  [a.event, b.event] = [b.event, a.event];
}

const step = (history: History): Logged & { event: { stepId: string } } =>
  one(committed(history, "StepObserved"), ({ event }) => event.runId === answered(history).agent);
const review = (history: History): Logged & { event: { reviewId: string } } =>
  one(ordinary(history, "ReviewCompleted"), ({ event }) => event.verdict === "silent");

/** A record that landed with that review. */
function partOfReview(history: History, type: "VerdictIssued" | "StatusUpdated" | "KnowledgeSaved"): Logged {
  const { reviewId } = review(history).event;
  return one(
    ordinary(history, type),
    ({ event }) => ("causeId" in event ? event.causeId : event.reviewId) === reviewId,
  );
}

/** Adds an earlier attempt at a review, which was aborted. A trial's own aborted transactions may all be checks. */
function abortedReview(history: History): Logged & { event: { reviewId: string } } {
  const landed = review(history);
  const event = { ...landed.event, at: landed.event.at - 1 };
  const attempt = { ...landed, offset: 1e9, fate: "aborted" as const, event };
  history.log.push(attempt);
  return attempt;
}

const reminded = (history: History): Call =>
  one(history.calls, (call) => call.replyId && isOrdinary(call.agent) && call.upstream?.reminders.length);
const reminder = (history: History): SeenReminder => one(reminded(history).upstream?.reminders ?? []);

/** Adds the next step of an agent that has had a reminder, and returns the reminders in its call. */
function remindedAgain(history: History): SeenReminder[] {
  const call = reminded(history);
  return callLater(history, call, { step: call.step + 1 }).upstream?.reminders ?? [];
}

const redone = (history: History): Call =>
  one(
    history.calls,
    (call) => call.replyId && isOrdinary(call.agent) && call.upstream?.replyMark.endsWith("x1"),
  );
const answer = (history: History): Logged<CheckAnswered> =>
  one(committed(history, "CheckAnswered"), ({ event }) =>
    isOrdinary(addresseeOf(event.objection ?? "") ?? ""),
  );
const delivery = (history: History): Logged => {
  const { text } = reminder(history);
  const says = ({ event }: Logged): boolean => JSON.stringify(event).includes(text);
  const { event } = one(committed(history, "VerdictIssued", "CheckAnswered"), says);
  const id = event.type === "VerdictIssued" ? event.reviewId : event.checkId;
  return one(committed(history, "ReminderDelivered"), (it) => it.event.reviewId === id);
};

/** Fails a call, and ends a gateway with this signal while it is in flight. */
function cutOff(history: History, sent: "SIGKILL" | "SIGTERM", gateway: string): void {
  const { from } = Object.assign(answered(calm(history)), { error: "socket hang up" });
  history.exits.push({ ...exit, name: gateway, sent, sentAt: from, code: 0 });
}

const exit = { name: "coach-1", at: 0, sentAt: null, code: 1, wasServing: true, lastWords: "" };

export const PIPELINE_PLANTS: Plant[] = [
  [
    "a spooled step is lost",
    "step lost",
    (h) => remove(h, (it) => it.type === "StepObserved" && it.runId === answered(h).agent),
  ],
  [
    "a published step is lost",
    "step lost",
    (h) => remove(h, (it) => it.type === "StepObserved" && it.imported),
  ],
  [
    "an action is lost",
    "action lost",
    (h) => remove(h, (it) => it.type === "StepActed" && it.replyId === answered(h).replyId),
  ],
  ["a step comes again under a new id", "step doubled", (h) => repeat(h, step(h), { stepId: "other" })],
  [
    "an action comes again under a new id",
    "action doubled",
    (h) =>
      repeat(
        h,
        one(committed(h, "StepActed"), ({ event }) => event.replyId === answered(h).replyId),
        { actionId: "other" },
      ),
  ],
  ["a record is sent twice for no reason", "record repeated", (h) => repeat(calm(h), step(h))],
  [
    "a step appears that nobody took",
    "step invented",
    (h) => repeat(h, step(h), { stepId: "other", observation: [{ text: "job1/99" }] }),
  ],
  [
    "a named run breaks in two",
    "run split",
    (h) => {
      const isSecond = ({ event }: Logged): boolean =>
        event.type === "StepObserved" &&
        event.runId === answered(h).agent &&
        markIn(JSON.stringify(event.observation))?.step === 2;
      for (const { event } of h.log.filter(isSecond)) event.runId = "other";
    },
  ],
  ["a step gets no verdict", "step not judged", (h) => h.log.splice(h.log.indexOf(review(h)), 1)],
  ["two reviews cover a step", "step judged twice", (h) => repeat(h, review(h), { reviewId: "other" })],
  [
    "a review covers a step that never was",
    "review of no step",
    (h) => Object.assign(review(h).event, { lastStep: 99 }),
  ],
  ["a review lands twice", "review doubled", (h) => repeat(h, review(h))],
  ["a verdict lands twice", "review doubled", (h) => repeat(h, partOfReview(h, "VerdictIssued"))],
  ["a mutation lands twice", "review doubled", (h) => repeat(h, partOfReview(h, "StatusUpdated"))],
  [
    "a review lands without its verdict",
    "review torn",
    (h) => h.log.splice(h.log.indexOf(partOfReview(h, "VerdictIssued")), 1),
  ],
  [
    "a review lands without its last mutation",
    "review torn",
    (h) => h.log.splice(h.log.indexOf(partOfReview(h, "KnowledgeSaved")), 1),
  ],
  [
    "a mutation comes from another attempt",
    "review torn",
    (h) => partOfReview(h, "StatusUpdated").event.at++,
  ],
  ["two reviews change places", "review out of order", (h) => swap(ordinary(h, "ReviewCompleted"))],
  ["two verdicts change places", "review out of order", (h) => swap(ordinary(h, "VerdictIssued"))],
  ["two mutations change places", "review out of order", (h) => swap(ordinary(h, ...MUTATIONS))],
  [
    "a failed review passes for silent",
    "failure taken for silence",
    (h) =>
      Object.assign(one(ordinary(h, "ReviewCompleted"), (it) => it.event.verdict === "failed").event, {
        verdict: "silent",
      }),
  ],
  [
    "a proposal gets no answer",
    "proposal not answered",
    (h) => {
      const { checkId } = answer(h).event;
      remove(
        h,
        (it) => (it.type === "CheckAnswered" || it.type === "CheckCompleted") && it.checkId === checkId,
      );
    },
  ],
  ["a proposal is answered twice", "proposal answered twice", (h) => repeat(h, answer(h))],
  ["a check lands without its answer", "check torn", (h) => h.log.splice(h.log.indexOf(answer(h)), 1)],
  ["an answer is made up", "answer to no proposal", (h) => repeat(h, answer(h), { checkId: "other" })],
  [
    "a check calls the model after its deadline",
    "check paid for too late",
    (h) => {
      for (const { event } of committed(h, "ActionProposed")) event.heldUntil = 0;
    },
  ],
  [
    "an imported write is not checked",
    "import checked wrongly",
    (h) => remove(h, (it) => it.type === "CheckCompleted" && it.runId.startsWith("job0")),
  ],
  [
    "an agent gets both replies",
    "not exactly one reply",
    (h) => Object.assign(redone(h), { received: redone(h).requests.map((it) => it.replyMark) }),
  ],
  [
    "an agent gets another call's reply",
    "not exactly one reply",
    (h) => Object.assign(answered(h), { received: ["reply0x9"] }),
  ],
  ["a step is redone twice", "more than one redo", (h) => redone(h).requests.push(one(redone(h).requests))],
  ["a redo has no objection", "redo without an objection", (h) => redone(h).requests[1]?.reminders.splice(0)],
  [
    "the withheld reply is logged as the action",
    "withheld reply recorded",
    (h) => {
      const { replyId, requests } = redone(h);
      const { event } = one(committed(h, "StepActed"), (it) => it.event.replyId === replyId);
      one(event.toolCalls).arguments = one(requests).replyMark;
    },
  ],
  ["a command is lost", "command lost", (h) => remove(h, (it) => "actor" in it && it.actor === "operator")],
  [
    "a command is applied twice",
    "command doubled",
    (h) =>
      repeat(
        h,
        one(committed(h, "KnowledgeSaved"), ({ event }) => event.actor === "operator"),
      ),
  ],
  [
    "a consumer gets an aborted record",
    "aborted record seen",
    (h) => h.consumed.push(placeOf(one(h.log, ({ fate }) => fate === "aborted"))),
  ],
  [
    "the tables hold an aborted review",
    "aborted record seen",
    (h) => {
      const { reviewId: id, at } = abortedReview(h).event;
      h.tables.reviews.push({ id, at });
    },
  ],
  [
    "an agent gets an aborted reminder",
    "aborted record seen",
    (h) => {
      const { text } = reminder(h);
      const says = ({ event }: Logged): boolean => JSON.stringify(event).includes(text);
      one(committed(h, "VerdictIssued", "CheckAnswered"), says).fate = "aborted";
    },
  ],
  ["a transaction never ends", "transaction left open", (h) => Object.assign(review(h), { fate: "open" })],
  ["a consumer misses a record", "record not consumed", (h) => h.consumed.pop()],
  ["a consumer gets a record twice", "consumed out of order", (h) => h.consumed.push(one(h.consumed))],
  [
    "an outage makes a dead letter",
    "dead letter",
    (h) => repeat(h, { ...step(h), topic: "onbook.dead-letters" }),
  ],
  [
    "a reminder reaches another agent",
    "reminder in the wrong run",
    (h) => callLater(h, reminded(h), { agent: "job0000" }),
  ],
  ["a reminder moves in the history", "reminder at two places", (h) => one(remindedAgain(h)).step++],
  ["a call holds a reminder twice", "reminder at two places", (h) => remindedAgain(h).push(reminder(h))],
  [
    "the log has a reminder at two steps",
    "reminder at two places",
    (h) => repeat(h, delivery(h), { stepId: "other" }),
  ],
  [
    "a reminder is made up",
    "reminder never issued",
    (h) => remindedAgain(h).push({ text: "other", step: 1 }),
  ],
  ["a reminder is left out later", "reminder not put back", (h) => remindedAgain(calm(h)).splice(0)],
  [
    "the log has a delivery that no provider saw",
    "delivery invented",
    (h) => repeat(h, delivery(h), { reviewId: "other" }),
  ],
  ["a delivery is lost", "delivery not recorded", (h) => remove(h, (it) => it.type === "ReminderDelivered")],
  [
    "the status reaches the provider",
    "status leaked",
    (h) => Object.assign(answered(h).upstream ?? {}, { sawStatus: true }),
  ],
  ["a call fails", "call failed", (h) => Object.assign(answered(calm(h)), { error: "socket hang up" })],
  ["a call fails while the other gateway is killed", "call failed", (h) => cutOff(h, "SIGKILL", "another")],
  ["SIGTERM cuts a call off", "call failed", (h) => cutOff(h, "SIGTERM", answered(h).gateway)],
  [
    "a call is held past its deadline",
    "call held too long",
    (h) => {
      answered(calm(h)).to += 2 * h.limits.waitMs + 3 * h.limits.ledgerMs + h.limits.graceMs + 1;
    },
  ],
  ["a service crashes", "crash", (h) => h.exits.push({ ...exit, sent: null })],
  ["a service fails to stop", "unclean stop", (h) => h.exits.push({ ...exit, sent: "SIGTERM" })],
  [
    "a service does not start",
    "start refused",
    (h) => h.exits.push({ ...exit, sent: null, wasServing: false }),
  ],
  ["verdicts never resume", "no recovery", (h) => Object.assign(one(h.waves), { recoveryMs: null })],
  ["the tables lack a step", "row missing", (h) => h.tables.steps.pop()],
  ["the tables double a mutation", "row too many", (h) => h.tables.mutations.push(one(h.tables.mutations))],
  ["a rebuild differs", "rebuild differs", (h) => h.rebuilt.differences.push({ table: "banks" })],
  [
    "no transaction was aborted",
    "nothing to check",
    (h) => Object.assign(h, { log: h.log.filter((it) => it.fate !== "aborted") }),
  ],
];
