import { expect, test } from "vitest";
import { Runs } from "./runs.ts";

test("a run with a call in flight is not idle, however long the call takes", () => {
  const runs = new Runs(null, {}, () => 0);
  runs.add("idle", null);
  runs.add("calling", null).calls++;
  runs.removeIdleSince(1);
  expect([runs.get("idle"), runs.get("calling")?.id]).toEqual([undefined, "calling"]);
});
