import type { CheckAnswered, OnbookEvent } from "@onbook/schemas";
import { committed, MUTATIONS } from "./check/evidence.ts";
import { type Call, type History, type Logged, markIn, placeOf } from "./history.ts";

function one<T>(items: T[], fits: (item: T) => unknown = () => true): T {
  const found = items.find(fits);
  if (!found) throw new Error("The history has nothing to plant this fault in.");
  return found;
}

const remove = (history: History, fits: (event: OnbookEvent) => boolean): History["log"] =>
  Object.assign(history, { log: history.log.filter(({ event }) => !fits(event)) }).log;

function repeat(history: History, record: Logged, changes: object = {}): void {
  const copy = { ...record, offset: 1e9, event: { ...record.event, ...changes } };
  history.log.push(copy);
  history.consumed.push(placeOf(copy));
}

/** Exchanges two events of one run. */
function swap(records: Logged[]): void {
  const twins = (record: Logged): Logged[] =>
    records.filter(({ event }) => event.runId === record.event.runId);
  const [a, b] = twins(one(records, (record) => twins(record).length > 1)) as [Logged, Logged];
  [a.event, b.event] = [b.event, a.event];
}

/** Takes away every ground for an excuse. */
function calm(history: History): History {
  return Object.assign(history, { faults: [], withoutLedger: [], stalls: [] });
}

const answered = (history: History): Call => one(history.calls, (call) => call.named && call.replyId);
const step = (history: History): Logged & { event: { stepId: string } } =>
  one(committed(history, "StepObserved"), ({ event }) => event.runId === answered(history).agent);
const review = (history: History): Logged & { event: { reviewId: string } } =>
  one(
    committed(history, "ReviewCompleted"),
    ({ event }) => event.verdict === "silent" && !/^job0/.test(event.runId),
  );

/** Adds an earlier attempt at a review, which was aborted. A trial's own aborted transactions may all be checks. */
function abortedReview(history: History): Logged & { event: { reviewId: string } } {
  const landed = review(history);
  const event = { ...landed.event, at: landed.event.at - 1 };
  const attempt = { ...landed, offset: 1e9, fate: "aborted" as const, event };
  history.log.push(attempt);
  return attempt;
}

/** The reminders of a call that had one put back. */
function reminded(history: History): { text: string; step: number }[] {
  const fits = (call: Call): unknown =>
    call.replyId && call.upstream?.reminders.some(({ step }) => step < call.step);
  return one(history.calls, fits).upstream?.reminders ?? [];
}

const redone = (history: History): Call =>
  one(history.calls, (call) => call.replyId && call.upstream?.replyMark.endsWith("x1"));
const answer = (history: History): Logged<CheckAnswered> =>
  one(committed(history, "CheckAnswered"), ({ event }) => event.outcome === "silent");

const exit = { name: "coach-1", at: 0, sentAt: null, code: 1, wasServing: true, lastWords: "" };

/** What goes wrong, the violation that the checker must then report, and how to put it into a sound history. */
export const PLANTS: [fault: string, violation: string, plant: (history: History) => unknown][] = [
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
        one(committed(h, "StepActed"), ({ event }) => event.replyId),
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
        /^job[1-9]/.test(event.runId) &&
        markIn(JSON.stringify(event.observation))?.step === 2;
      one(h.log, isSecond).event.runId = "other";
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
  ["a verdict lands twice", "review doubled", (h) => repeat(h, one(committed(h, "VerdictIssued")))],
  ["a mutation lands twice", "review doubled", (h) => repeat(h, one(committed(h, "StatusUpdated")))],
  [
    "a review lands without its verdict",
    "review torn",
    (h) => h.log.splice(h.log.indexOf(one(committed(h, "VerdictIssued"))), 1),
  ],
  [
    "a review lands without its last mutation",
    "review torn",
    (h) =>
      h.log.splice(
        h.log.indexOf(one(committed(h, "KnowledgeSaved").reverse(), (it) => it.event.actor === "agent")),
        1,
      ),
  ],
  [
    "a mutation comes from another attempt",
    "review torn",
    (h) => one(committed(h, "StatusUpdated")).event.at++,
  ],
  ["two reviews change places", "review out of order", (h) => swap(committed(h, "ReviewCompleted"))],
  ["two verdicts change places", "review out of order", (h) => swap(committed(h, "VerdictIssued"))],
  ["two mutations change places", "review out of order", (h) => swap(committed(h, ...MUTATIONS))],
  [
    "a failed review passes for silent",
    "failure taken for silence",
    (h) =>
      Object.assign(one(committed(h, "ReviewCompleted"), (it) => it.event.verdict === "failed").event, {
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
      const { text } = one(reminded(h));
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
    (h) => {
      const reminder = one(reminded(h));
      one(h.calls, (call) => call.replyId && !reminder.text.endsWith(call.agent)).upstream?.reminders.push(
        reminder,
      );
    },
  ],
  ["a reminder moves in the history", "reminder at two places", (h) => one(reminded(h)).step++],
  ["a call holds a reminder twice", "reminder at two places", (h) => reminded(h).push(one(reminded(h)))],
  [
    "the log has a reminder at two steps",
    "reminder at two places",
    (h) => repeat(h, one(committed(h, "ReminderDelivered")), { stepId: "other" }),
  ],
  ["a reminder is made up", "reminder never issued", (h) => reminded(h).push({ text: "other", step: 1 })],
  ["a reminder is left out later", "reminder not put back", (h) => reminded(calm(h)).splice(0)],
  [
    "the log has a delivery that no provider saw",
    "delivery invented",
    (h) => repeat(h, one(committed(h, "ReminderDelivered")), { reviewId: "other" }),
  ],
  ["a delivery is lost", "delivery not recorded", (h) => remove(h, (it) => it.type === "ReminderDelivered")],
  [
    "the status reaches the provider",
    "status leaked",
    (h) => Object.assign(answered(h).upstream ?? {}, { sawStatus: true }),
  ],
  ["a call fails", "call failed", (h) => Object.assign(answered(h), { error: "socket hang up" })],
  [
    "a call fails while the other gateway is killed",
    "call failed",
    (h) => {
      const { from, to } = Object.assign(answered(h), { error: "socket hang up" });
      h.faults.push({ kind: "gateway-kill", target: "another", from, to });
    },
  ],
  [
    "SIGTERM cuts a call off",
    "call failed",
    (h) => {
      const { from, to, gateway } = Object.assign(answered(h), { error: "socket hang up" });
      h.faults.push({ kind: "gateway-stop", target: gateway, from, to });
    },
  ],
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
