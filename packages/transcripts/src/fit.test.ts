import { definitionOf, MAX_RECORD_BYTES, makeEvent, type OnbookEvent } from "@onbook/schemas";
import { expect, test } from "vitest";
import { fitEvent } from "./fit.ts";

const ids = { runId: "token=abcdef", at: 1, stepId: "s" };
const observing = (...texts: string[]) =>
  makeEvent("StepObserved", { ...ids, observation: texts.map((text) => ({ text })) });
const sizeOf = (event: OnbookEvent) => definitionOf(event.type).avro.toBuffer(event).length;

test("masks prose and leaves ids alone", () => {
  expect(fitEvent(observing("token=abcdef"))).toEqual(observing("token=[masked]"));
});

test("leaves no part of a key that lies across a cut", () => {
  const text = `ghp_${"a1".repeat(18)} `.repeat(20_000);
  expect(fitEvent(observing(text)).observation[0]?.text).not.toContain("a1");
});

test.each([
  ["wide texts", observing(...Array(30).fill("🎭".repeat(50_000)))],
  ["many parts", observing(...Array(5000).fill("€".repeat(300)))],
  [
    "many calls",
    makeEvent("StepActed", {
      ...ids,
      actionId: "a",
      toolCalls: Array(5000).fill({ id: "c", name: "n", arguments: "€".repeat(300) }),
    }),
  ],
])("fits %s into a record, and marks the cut", (_, event) => {
  const fitted = fitEvent(event);
  expect(sizeOf(event)).toBeGreaterThan(MAX_RECORD_BYTES);
  expect(sizeOf(fitted)).toBeLessThanOrEqual(MAX_RECORD_BYTES);
  expect(JSON.stringify(fitted)).toMatch(/\[… \d+ [\w ]+ cut …\]/);
});
