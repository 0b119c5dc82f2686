import { expect, test } from "vitest";
import { SILENT } from "../support/memory-model.ts";
import { scripted } from "./scripted.ts";

const skipped = (why: string) => ({
  verdict: "skipped",
  read: false,
  calls: [],
  reason: expect.stringContaining(why),
});

test("a review records its tokens and their price", async () => {
  const usage = { input_tokens: 1000, output_tokens: 100, cache_read_input_tokens: 10_000 };
  const body = JSON.stringify({ content: [{ type: "text", ...SILENT }], stop_reason: "end_turn", usage });
  const { costUsd, calls } = await (await scripted(() => ({ body }))).review();
  expect(calls[0]?.usage).toEqual({
    inputTokens: 1000,
    outputTokens: 100,
    cacheReadTokens: 10_000,
    cacheWriteTokens: 0,
  });
  expect(costUsd).toBeCloseTo((1000 * 3 + 100 * 15 + 10_000 * 0.3) / 1e6, 9);
});

test.each([
  ["--run-tokens", { runTokens: 100_000 }],
  ["--run-usd", { runUsd: 1 }],
  ["--daily-tokens", { dailyTokens: 100_000 }],
  ["--daily-usd", { dailyUsd: 1 }],
])("past %s a review is skipped, and says why", async (flag, settings) => {
  const spent = { tokens: 0, usd: 0 };
  const daily = flag.includes("daily");
  const { model, review } = await scripted(() => SILENT, settings, daily ? { spentToday: () => spent } : {});
  const view = daily ? {} : { spent };
  expect((await review(view)).verdict).toBe("silent");
  Object.assign(spent, { tokens: 99_900, usd: 0.9999 });
  expect(await review(view)).toMatchObject(skipped(flag));
  expect(model.requests).toHaveLength(1);
});

test("reviews in flight count against the day, so that many at once cannot overshoot it", async () => {
  const { review } = await scripted(() => SILENT, { dailyTokens: 25_000 });
  const reviews = await Promise.all(Array.from({ length: 20 }, () => review()));
  expect(reviews.filter(({ verdict }) => verdict === "silent")).toHaveLength(3);
  expect(reviews.at(-1)).toMatchObject(skipped("counting the reviews in flight"));
  const backlog = await Promise.all(Array.from({ length: 5 }, () => review({ backlog: true })));
  expect(backlog.map(({ verdict }) => verdict)).toEqual(Array(5).fill("silent"));
});

test("a server that reports no usage has an unknown cost, and still runs into the day's budget", async () => {
  let now = 0;
  const body = JSON.stringify({ content: [{ type: "text", ...SILENT }] });
  const { review } = await scripted(() => ({ body }), { dailyTokens: 2500 }, { now: () => now });
  expect(await review()).toMatchObject({ verdict: "silent", costUsd: null });
  expect(await review()).toMatchObject(skipped("--daily-tokens"));
  now += 86_400_000;
  expect((await review()).verdict).toBe("silent");
});

test("past the rate limit a live run is skipped, and the backlog waits", async () => {
  let now = 0;
  const { model, review } = await scripted(() => SILENT, { tokensPerMinute: 1000 }, { now: () => now });
  await review();
  expect(await review()).toMatchObject(skipped("--tokens-per-minute"));
  const controller = new AbortController();
  const waiting = review({ backlog: true }, controller.signal);
  controller.abort();
  expect([(await waiting).verdict, model.requests.length]).toEqual(["failed", 1]);
  now += 120_000;
  expect((await review({ backlog: true })).verdict).toBe("silent");
});

test("five failures in a row open the breaker, and one trial closes it", async () => {
  let [now, status] = [0, 401];
  const { model, review } = await scripted(() => (status ? { status } : SILENT), {}, { now: () => now });
  for (let count = 0; count < 5; count += 1) expect((await review()).verdict).toBe("failed");
  expect(await review()).toMatchObject(skipped("circuit breaker is open"));
  [now, status] = [30_000, 0];
  expect((await Promise.all([review(), review()])).map(({ verdict }) => verdict)).toEqual([
    "silent",
    "skipped",
  ]);
  expect([(await review()).verdict, model.requests.length]).toEqual(["silent", 7]);
});

test("one run's bad requests do not open the breaker for the fleet", async () => {
  const { review } = await scripted(() => ({ status: 400 }));
  for (let count = 0; count < 7; count += 1) expect((await review()).verdict).toBe("failed");
});
