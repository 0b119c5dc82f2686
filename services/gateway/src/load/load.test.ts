import { setImmediate as nextRound } from "node:timers/promises";
import { mask } from "@onbook/transcripts";
import { afterEach, expect, test, vi } from "vitest";
import { MB } from "../settings.ts";
import { BodyMemory, MAX_ROOM_WAIT_MS } from "./body-memory.ts";
import { shortened, TooManyValues } from "./shorten.ts";
import { MAX_WAITING_REQUESTS, STARTS_PER_ROUND, Turns } from "./turns.ts";
import { Workers } from "./workers.ts";

afterEach(() => vi.useRealTimers());

test("a flood starts two requests a round, in order, and another caller's starts at once", async () => {
  const turns = new Turns();
  const started: number[] = [];
  for (let index = 0; index < 7; index++)
    Promise.resolve(turns.take("flood")).then(() => started.push(index));
  expect(turns.take("other")).toBeNull();
  const counts: number[] = [];
  while (started.length < 7) counts.push(await nextRound().then(() => started.length));
  expect([counts, started]).toEqual([
    [4, 6, 7],
    [0, 1, 2, 3, 4, 5, 6],
  ]);
});

test("a caller with too many requests waiting is refused, and no other is", () => {
  const turns = new Turns();
  const answers = Array.from({ length: MAX_WAITING_REQUESTS + 3 }, () => turns.take("flood"));
  expect([answers.indexOf("full"), turns.take("other")]).toEqual([MAX_WAITING_REQUESTS + 2, null]);
});

test("callers together never hold more than the limit, and each leaves room for the next", () => {
  const memory = new BodyMemory({ maxInFlightMb: 64, maxBodyMb: 1 });
  const shares = ["a", "b", "c"].map((caller) => {
    let taken = 0;
    while (memory.lease(caller).take(MB)) taken++;
    return taken;
  });
  expect([shares, memory.used]).toEqual([[48, 12, 3], 63 * MB]);
});

test("a request waits for room, gets it when another ends, and gives up after a time or a hang-up", async () => {
  vi.useFakeTimers();
  const memory = new BodyMemory({ maxInFlightMb: 4, maxBodyMb: 1 });
  const [first, second, late, gone] = [1, 2, 3, 4].map(() => memory.lease("a"));
  first.take(3 * MB);
  const outcomes = Promise.allSettled([gone, second, late].map((lease) => lease.waitFor(2 * MB)));
  gone.release();
  first.release();
  await vi.advanceTimersByTimeAsync(MAX_ROOM_WAIT_MS);
  const refused = { reason: { status: 503 } };
  expect(await outcomes).toMatchObject([refused, { status: "fulfilled" }, refused]);
  for (const lease of [second, second, late]) lease.release();
  expect([memory.used, second.take(1)]).toEqual([0, false]);
});

test("callers take turns at a thread, and a job that fails stops no other", async () => {
  const workers = new Workers({ mask: [], maskPersonal: [] });
  const done: string[] = [];
  const run = (caller: string, json: string) =>
    workers.run({ caller, size: 1 }, "shorten", Buffer.from(json), []).then(
      () => done.push(caller),
      () => done.push(`${caller} failed`),
    );
  await Promise.all([run("a", "[".repeat(300_000)), run("a", "1"), run("a", "2"), run("b", "3")]);
  expect(done).toEqual(["a failed", "b", "a", "a"]);
  await workers.stop();
});

test("a cut leaves no part of a key or an address, wherever it falls", () => {
  const secrets = "sk-ant-0123456789abcdefghijklmnop, someone@example.com,";
  for (let shift = 0; shift < secrets.length; shift += 5) {
    const text = `${" ".repeat(shift)}${secrets.repeat(2500)}`;
    const short = JSON.parse(shortened(text, MB, mask));
    const [, missing] = /\n\[… (\d+) characters cut …\]\n/.exec(short) ?? [];
    const kept = short.replace(/\n.*\n/, "");
    expect(kept.length + Number(missing)).toBe(mask(text).length);
    expect(kept.replaceAll("someone@example.com", "")).toMatch(/^[[\]masked, ]*$/);
  }
});

test("many long texts share the budget, and too many values are refused", () => {
  expect(shortened(Array(40).fill("word, ".repeat(5000)), 100_000, mask).length).toBeLessThan(100_000);
  expect(() => shortened(Array(60_000).fill(0), 100_000, mask)).toThrow(TooManyValues);
});

test("waiting requests give way while connections are being accepted, but not for ever", async () => {
  const turns = new Turns();
  let hasStarted = false;
  for (let left = STARTS_PER_ROUND; left > 0; left--) turns.take("flood");
  void Promise.resolve(turns.take("flood")).then(() => (hasStarted = true));
  let rounds = 0;
  for (; !hasStarted; rounds++) {
    turns.noteConnection();
    await nextRound();
  }
  expect(rounds).toBe(65);
});
