import { makeEvent } from "@onbook/schemas";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath, open } from "../console/browser.ts";
import { acted, failingRun, observed, started } from "../support/events.ts";
import { eventually, MODES, onbook, Stack } from "../support/stack.ts";

const T0 = Date.now() - 3_600_000;
const PAID = { memoryModel: "openai:unused", memoryUrl: "http://127.0.0.1:1", preset: "paper" };
const byLabel = [{ labels: { memory: "paid" }, settings: PAID }];
const usage = { inputTokens: 1_000_000, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

/** One call that is held for `held` seconds and answered in one. It costs $3. */
function trial(runId, start, reward, held = 0) {
  return [
    started(runId, { at: T0, ...start }),
    observed(runId, 1, { at: T0 }),
    acted(runId, 1, { at: T0 + 1000 * (held + 1), latencyMs: 1000, usage, model: "claude-sonnet-4-5" }),
    ...(reward === null ? [] : [makeEvent("OutcomeReported", { runId, at: T0 + 60_000, reward })]),
  ];
}
const under = (arm, taskKey, domain = "retail") => ({ taskKey, labels: { arm, domain, suite: "arms" } });

describe.each(MODES)("%s", (mode) => {
  const stack = new Stack(mode);
  const json = async (...args) => JSON.parse(await stack.cli(...args, "--json"));
  const refusal = async (...args) => (await onbook([...args, "--url", stack.url])).stderr;
  afterAll(() => stack.stop());
  beforeAll(async () => {
    await stack.start("up", ["--run-tokens", "1", "--by-label", JSON.stringify(byLabel)]);
    await stack.publish([
      ...[0, 1, 2, 3, 4, 5, 6, 7].flatMap((n) => [
        ...trial(`off-${n}`, under("off", `t${n}`, n < 2 ? "airline" : "retail"), Number(n < 2)),
        ...trial(`on-${n}`, under("selective", `t${n}`, n < 2 ? "airline" : "retail"), 1, 2),
      ]),
      ...trial("helper", { parentRunId: "on-0", labels: { arm: "selective", suite: "arms" } }, null),
      ...trial("alone", under("selective", "t9"), 1),
      ...trial("unjudged", under("off", "t9"), null),
      ...failingRun("stuck", 6),
    ]);
  });

  test("eval pairs runs by task, and counts a sub-agent toward its parent", async () => {
    const found = await json("eval", "--by", "arm", "--baseline", "off", "--label", "suite=arms");
    expect(found.comparisons).toMatchObject([
      {
        ...{
          value: "selective",
          pairs: 8,
          difference: 0.75,
          macroDifference: 0.5,
          p: expect.closeTo(1 / 32, 9),
        },
        ...{ conclusion: "better", addedSeconds: 2, unpaired: [{ runId: "alone" }] },
        baseline: { runs: 8, passAt1: 0.25, heldSeconds: 0, usdPerSolved: 12 },
        compared: { runs: 8, passAt1: 1, heldSeconds: 2, usdPerSolved: 27 / 8, interventionRate: 0 },
      },
    ]);
    expect(found.leftOut).toEqual([{ runId: "unjudged", value: "off", reason: "no reward" }]);
  });

  test("its table says when there are too few runs, and takes other prices", async () => {
    const prices = '{"claude-sonnet-4-5":{"input":10,"output":0}}';
    const text = await stack.cli("eval", "--label", "domain=airline", "--prices", prices);
    expect(text).toContain("Too few runs to tell.");
    expect(text).toMatch(/cost per solved task +\$10\.00 +\$15\.00/);
  });

  test.skipIf(!chromiumPath || mode !== "embedded")(
    "the Eval page shows it, under any baseline, on a phone",
    async () => {
      const page = await open(`${stack.url}/eval`, { viewport: { width: 375, height: 700 } });
      const found = page.getByRole("region", { name: "selective against off" });
      await found.getByText("Better than the baseline").waitFor();
      expect(await found.innerText()).toMatch(
        /\+75\.0 points on 8 paired tasks.*p = 0\.031.*airline \(2 tasks\)/s,
      );
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

      await page.getByLabel("Baseline").selectOption("selective");
      await page.getByText("Worse than the baseline").waitFor();
      await page.getByText("1 run without a pair").click();
      await page.getByRole("link", { name: "alone" }).click();
      await page.getByRole("heading", { level: 1, name: "The task of alone." }).waitFor();
    },
    180_000,
  );

  test("runs count by what their agents received, and the others are named with the reason", async () => {
    const live = (runId, taskKey, reward, labels = {}, step = {}) => [
      started(runId, { taskKey, labels: { suite: "received", ...labels } }),
      observed(runId, 1, step),
      acted(runId, 1),
      makeEvent("OutcomeReported", { runId, at: Date.now(), reward }),
    ];
    await stack.api("/modes", { mode: "shadow", label: "team=quiet" });
    await stack.publish([
      ...["a", "b", "c", "d"].flatMap((task) => live(`base-${task}`, task, 0, { arm: "off", team: "quiet" })),
      ...live("coached", "a", 1),
      ...live("in-shadow", "b", 0, { team: "quiet" }),
      ...live("recorded", "c", 0, {}, { imported: true }),
      ...live("silenced", "d", 0),
      makeEvent("RunMuted", { runId: "silenced", at: Date.now(), muted: true }),
    ]);
    await stack.api("/modes", { mode: null, label: "team=quiet" });
    await stack.publish(live("after-shadow", "b", 1, { team: "quiet" }));

    const found = await stack.api("/eval?label=suite=received");
    expect(found.comparisons).toMatchObject([{ value: "selective", pairs: 2, difference: 1 }]);
    expect(found.leftOut.map(({ runId, reason }) => `${runId}: ${reason}`)).toEqual([
      "in-shadow: shadow",
      "recorded: imported",
      "silenced: muted",
    ]);
    expect(await stack.api("/arms?label=suite=received")).toMatchObject({
      arms: [
        { arm: "off", runs: 4, meanReward: 0 },
        { arm: "selective", runs: 2, meanReward: 1 },
      ],
      leftOut: ["imported", "muted", "shadow"].map((reason) => ({ reason, runs: 1 })),
    });
    expect((await stack.api("/eval?by=team&baseline=quiet")).leftOut).toEqual([]);
  });

  test("stored totals follow work that arrives after the reward, as a rebuild gives them", async () => {
    const start = (arm) => ({ taskKey: "t", labels: { arm, suite: "late" } });
    const compared = async () => (await stack.api("/eval?label=suite=late")).comparisons[0].compared;
    await stack.publish([
      ...trial("late-off", start("off"), 1),
      ...trial("late-on", start("selective"), 1),
      ...trial("late-helper", { parentRunId: "late-on" }, null),
      makeEvent("RunEnded", { runId: "late-helper", at: T0 + 2000, reason: "done" }),
    ]);
    expect(await compared()).toMatchObject({ usdPerSolved: 6, seconds: 1 });
    await stack.publish(
      ["late-on", "late-helper"].flatMap((runId) => [
        observed(runId, 2, { at: T0 + 5000 }),
        acted(runId, 2, { at: T0 + 9000, usage, model: "claude-sonnet-4-5" }),
      ]),
    );
    expect(await compared()).toMatchObject({ usdPerSolved: 12, seconds: 9 });
    expect(await stack.cli("rebuild", "--verify")).toContain("no differences");
  }, 120_000);

  test("newest bounds the runs that are read, unless nothing is paired among them", async () => {
    const all = await stack.api("/eval?label=suite=arms&label=suite=received");
    expect(all).toMatchObject({ complete: true, comparisons: [{ pairs: 10 }] });
    expect(await stack.api("/eval?label=suite=arms&label=suite=received&newest=9")).toMatchObject({
      complete: false,
      comparisons: [{ pairs: 2 }],
    });
    expect(await stack.api("/eval?label=suite=arms&label=suite=received&newest=1")).toEqual(all);
  });

  test("a baseline that no run has is refused with those that would do", async () => {
    expect(await refusal("eval", "--baseline", "none")).toContain("The baseline can be off, selective.");
  });

  test("score compares a generation with another, and with ratings", async () => {
    await stack.cli(
      "replay",
      "--into",
      "sparse",
      "--run",
      "stuck",
      "--trigger",
      "interval",
      "--every",
      "4",
      "--yes",
    );
    // `live` speaks at steps 3, 4 and 5. The replay reviews steps 1 and 5 only.
    expect(await json("score", "sparse")).toMatchObject({
      ...{ turns: 6, wanted: 3, unjudged: 0, scored: { spoke: 1, precision: 1, recall: 1 / 3 } },
      ...{ alwaysSpeak: { precision: 0.5 }, neverSpeak: { agreement: 0.5 } },
    });
    expect(await json("score", "live", "--reference", "sparse", "--run", "stuck")).toMatchObject({
      turns: 2,
      unjudged: 2,
    });

    const { reviews } = await stack.api("/runs/stuck/reviews");
    const rate = (step, helpful) =>
      makeEvent("ReminderRated", { runId: "stuck", at: Date.now(), reviewId: reviews[step - 1].id, helpful });
    await stack.publish([rate(3, true), rate(5, false)]);
    await eventually(async () =>
      expect(await json("score", "live", "--ratings")).toMatchObject({
        turns: 2,
        unjudged: 1,
        scored: { precision: 0.5 },
      }),
    );
    expect(await refusal("score", "nowhere")).toContain('generation "nowhere"');
  }, 180_000);

  test("a review that a budget refused is not scored as silence", async () => {
    // A live run cannot wait for its budget, so each of these steps is skipped.
    await stack.publish([started("broke", { labels: { memory: "paid" } })]);
    for (let n = 1; n <= 6; n++) await stack.publish([observed("broke", n)]);
    await stack.api("/replays", { generation: "free", runs: ["broke"], settings: { memoryModel: "rules" } });
    await eventually(async () =>
      expect(
        await stack.api("/score", { generation: "live", reference: "free", runs: ["broke"] }),
      ).toMatchObject({
        turns: 6,
        failed: 6,
        scored: { agreement: 0 },
      }),
    );

    // A replay waits for it.
    await stack.api("/replays", { generation: "waiting", runs: ["stuck"], settings: PAID });
    await eventually(async () =>
      expect(await stack.api("/score", { generation: "waiting", reference: "live" })).toMatchObject({
        turns: 0,
        pending: 6,
      }),
    );
  });
});
