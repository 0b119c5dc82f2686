import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { fails, given, type Move, runs } from "../../memory/src/testing/given.ts";
import type { Lesson } from "./lesson.ts";
import { factsOf } from "./select/step-facts.ts";
import { lessonOf } from "./testing/lessons.ts";
import { LessonTrial, type RunTrial } from "./trial.ts";

function tried(lesson: Lesson, ...moves: Move[]): Promise<RunTrial> {
  const { run, steps } = given("Ship it.", ...moves);
  return new LessonTrial(lesson).on(run, Readable.from(steps));
}

const noMake = fails("make", "bash: make: command not found");

test("a proposed lesson is counted once for each call that it matches, beside the calls that failed", async () => {
  const lesson = lessonOf("Use ninja.", { when: { arguments: "^make" }, active: false, team: "red" });
  expect(await tried(lesson, runs("ls"), noMake, runs("make all"), runs("cmake"))).toEqual({
    times: 2,
    first: { step: 2, call: "make" },
    calls: 2,
    failedCalls: 1,
  });
});

test("a lesson for a failure speaks at the step that sees it, and not again if it spoke before the call", async () => {
  const { run, steps } = given("Build.", noMake);
  const [failure] = factsOf(run, steps, 1).signatures();
  const after = await tried(lessonOf("Use ninja.", { when: { failure } }), runs("ls"), noMake);
  expect(after).toEqual({ times: 1, first: { step: 3, call: "make" }, calls: 0, failedCalls: 0 });
  const both = await tried(lessonOf("Use ninja.", { when: { failure, tool: "bash" } }), noMake);
  expect(both).toMatchObject({ times: 1, first: { step: 1 } });
});

test("a long call is quoted where the pattern matches", async () => {
  const lesson = lessonOf("Never force.", { when: { arguments: "push.*--force" } });
  const { first } = await tried(lesson, runs(`${"echo one && ".repeat(50)}git push --force`));
  expect(first?.call).toMatch(/^….{26}git push --force$/);
});
