import { makeEvent } from "@onbook/schemas";
import { expect, test } from "vitest";
import { Inbox } from "./inbox.ts";

const ids = { runId: "run", at: 1, reviewId: "r1" };
const verdict = makeEvent("VerdictIssued", {
  ...ids,
  stepIds: ["s1"],
  verdict: "reminded",
  reminder: "Mind it.",
});

test("a reminder is not pending if the news of its delivery came before its verdict", () => {
  const inbox = new Inbox(60_000, () => {});
  const verdicts = inbox.of("run", null);
  inbox.receive(makeEvent("ReminderDelivered", { ...ids, stepId: "s1", text: "Mind it." }));
  inbox.receive(verdict);
  expect(verdicts).toMatchObject({ judged: ["s1"], pending: null });
});
