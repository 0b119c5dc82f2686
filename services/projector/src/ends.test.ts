import { expect, test } from "vitest";
import { requireLessons } from "./ends.ts";

test("a rebuild that cannot read the lessons' topic is refused only if the tables have read from it", () => {
  const hidden = { lessonsFault: "Grant Read on it." };
  const read = { "memory.lessons": [0, 3] };
  expect(() => requireLessons(read, hidden)).toThrow(/hold lessons.*Grant Read/);
  expect(() => requireLessons(read, { lessonsFault: null })).not.toThrow();
  expect(() => requireLessons({ "memory.lessons": [0, 0], "agent.steps": [9] }, hidden)).not.toThrow();
});
