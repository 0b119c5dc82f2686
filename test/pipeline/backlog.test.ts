import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeEvent } from "@onbook/schemas";
import { afterAll, beforeAll, expect, test } from "vitest";
import { failingRun } from "../support/events.ts";
import { logOf } from "../support/log.ts";
import { type MemoryModel, SILENT, startMemoryModel } from "../support/memory-model.ts";
import { eventually, MODES, type Mode, Onbook, onbook, Stack } from "../support/stack.ts";

const stack = new Stack(MODES.at(-1) as Mode);
let model: MemoryModel;
let refusal: number | null = null;
let up: Onbook;
const start = async (...flags: string[]) => {
  up = await stack.start("up", [
    "--memory-model",
    "openai:m",
    "--memory-url",
    model.url,
    "--every",
    "1",
    ...flags,
  ]);
};
beforeAll(async () => {
  model = await startMemoryModel(() => (refusal ? { status: refusal } : SILENT));
  await start("--daily-tokens", "1");
}, 120_000);
afterAll(() => stack.stop().then(model.close));

function fileOf(name: string, steps: number): string {
  const turns = Array.from({ length: steps }, (_, n) => [
    { role: "user", content: `Question ${n} of ${name}.` },
    { role: "assistant", content: `Answer ${n}.` },
  ]);
  const file = join(stack.data, `${name}.json`);
  writeFileSync(file, JSON.stringify({ messages: turns.flat() }));
  return file;
}

test("an import waits out a spent budget and a refused key, says why, and has every step reviewed", {
  timeout: 240_000,
}, async () => {
  const file = fileOf("waits", 20);
  const first = new Onbook(["import", file, "--yes", "--url", stack.url]);
  await eventually(() =>
    expect(first.stderr).toMatch(/reviews are waiting: the daily budget .*--daily-tokens/),
  );
  expect((await stack.api("/health")).problems).toContainEqual(
    expect.objectContaining({
      code: "backlog",
      message: expect.stringMatching(/^An import is waiting, in 1 run: the daily/),
    }),
  );
  await first.stop();
  await up.stop();

  refusal = 401;
  await start();
  const second = new Onbook(["import", file, "--yes", "--url", stack.url]);
  await eventually(() => expect(second.stderr).toMatch(/reviews are waiting: .*HTTP 401/));
  refusal = null;
  expect(await second.exited).toBe(0);
  expect((await stack.api("/runs")).runs).toMatchObject([{ covered: 20, silent: 20, skipped: 0, failed: 0 }]);
  await eventually(async () => expect((await stack.api("/health")).readings.backlogWaits).toEqual([]));
});

test("a replay with a model that does not exist fails, and does not wait", async () => {
  refusal = 404;
  const replayed = await onbook([
    "replay",
    "--into",
    "typo",
    "--memory-model",
    "openai:nn",
    "--yes",
    "--url",
    stack.url,
  ]);
  refusal = null;
  expect(replayed).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Every review failed: HTTP 404"),
  });
});

test("steps that 0.1.0 skipped for the breaker are reported, and can be reviewed again", async () => {
  const reason = "the circuit breaker is open after 5 failed calls in a row, the last: HTTP 500";
  const skipped = [1, 2, 3].map((n) =>
    makeEvent("ReviewCompleted", {
      ...{
        runId: "old",
        at: n,
        reviewId: `r${n}`,
        generation: "live",
        firstStep: n,
        lastStep: n,
        readThrough: 0,
      },
      ...{ inputOffset: 0, sequence: 0, trigger: "first", verdict: "skipped", reason },
    }),
  );
  await up.stop();
  await (await logOf(stack)).publish([...failingRun("old", 3), ...skipped]);
  await start();
  const missed = async () => (await stack.api("/progress", { runs: ["old"] })).runs[0]?.missed;
  await eventually(async () => expect(await missed()).toBe(3));

  const replayed = JSON.parse(
    await stack.cli("replay", "--missed", "live", "--into", "again", "--yes", "--json"),
  );
  expect(replayed.runs).toMatchObject([{ id: "old", covered: 3, failed: 0, missed: 0 }]);
  expect(await missed()).toBe(0);
}, 120_000);
