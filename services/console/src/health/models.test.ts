import { expect, test } from "vitest";
import { modelHealth } from "./models.ts";

const NOW = 1_000_000;
const outcome = (secondsAgo, reasonCode, model = "openai:a") => ({
  ...{ model, reasonCode, runs: 1, reason: reasonCode && `because of ${reasonCode}` },
  at: new Date(NOW - secondsAgo * 1000),
});

test.each([
  ["a model that has never answered", [outcome(0, "key-refused")], ["key-refused"]],
  [
    "failures after a run that was reviewed",
    [outcome(1, "provider-error"), outcome(11, null)],
    ["provider-error"],
  ],
  ["a stray failure in a busy fleet", [outcome(0, "provider-error"), outcome(1, null)], [undefined]],
  ["a success after the failures", [outcome(40, null), outcome(50, "quota-spent")], [undefined]],
  [
    "one model beside another that works",
    [outcome(0, null, "rules"), outcome(5, "daily-usd")],
    ["daily-usd", undefined],
  ],
  [
    "a breaker that a bad key opened",
    [outcome(0, "breaker-open"), outcome(9, "key-refused")],
    ["key-refused"],
  ],
  ["an open breaker alone", [outcome(0, "breaker-open")], ["breaker-open"]],
  ["one run over its budget among others", [outcome(0, "run-usd"), outcome(60, null)], [undefined]],
  ["every run over its budget", [outcome(0, "run-usd")], ["run-usd"]],
  ["a review that was not due", [outcome(0, "not-recorded")], [undefined]],
  ["a code of a later release", [outcome(0, "new")], ["new"]],
])("%s", (_name, outcomes, causes) => {
  expect(modelHealth(outcomes, NOW).map(({ failure }) => failure?.reasonCode)).toEqual(causes);
});
