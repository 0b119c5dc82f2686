import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { atLeast, atMost, median, printTable, quantile, type Target } from "./report.ts";
import { beside, type Rig, until } from "./rig.ts";
import { type MadeRun, madeRuns } from "./steps.ts";
import { memoryMb, printUsage, Usage } from "./usage.ts";
import { judgeOn } from "./verdicts.ts";

const RUNS = 10_000;
const CALL_MS = 20_000;
const MINUTE_MS = 60_000;
/** Runs begin with this many steps, so that every prompt has a full window. */
const OPENING_STEPS = 8;
/** The driver publishes this often, as a busy gateway sends its spool in batches. The wait counts against the coach. */
const PUBLISH_EVERY_MS = 50;
const UNBOUND = "1000000000000";

/** A step's times in milliseconds, from the first step of all. */
interface Timed {
  sent: number;
  judged: number;
}

/**
 * One coach whose runs each take a step as soon as the last one has its verdict. Every step is reviewed. The first minute
 * begins with the first step that the coach ever gets, so it holds the opening of every run.
 */
export async function coach(rig: Rig): Promise<Target[]> {
  const { log } = await rig.open();
  const model = await rig
    .node(["--import", import.meta.resolve("tsx"), beside("memory-model.ts"), `${CALL_MS}`])
    .announces(/^ready (\S*)\n/m);
  const [coach, projector, judge] = await Promise.all([
    rig.service(
      "coach",
      ...["--memory-model", "anthropic:bench", "--memory-url", model.url, "--every", "1"],
      ...["--trigger", "interval", "--daily-tokens", UNBOUND, "--tokens-per-minute", UNBOUND],
    ),
    rig.service("projector"),
    judgeOn(log, PUBLISH_EVERY_MS),
  ]);
  await until("the coach", async () => (await coach.metric("onbook_coach_partitions")) === rig.partitions);

  const runs = madeRuns("run", rig.sized(RUNS));
  const began = performance.now();
  const now = (): number => performance.now() - began;
  const [verdicts, timed] = [new Set<string>(), [] as Timed[]];
  const live = async (run: MadeRun, index: number): Promise<void> => {
    await sleep((index / runs.length) * CALL_MS);
    for (let steps = OPENING_STEPS; now() < 2 * MINUTE_MS + CALL_MS; steps = 1) {
      const sent = now();
      verdicts.add(await judge(run, steps));
      timed.push({ sent, judged: now() });
    }
  };
  const living = Promise.all(runs.map(live));
  living.catch(() => {});
  const minutes = ["first minute", "second minute"].map((name) => ({ name, usage: new Usage() }));
  for (const { usage } of minutes)
    await usage.during(rig.pids({ coach, projector, model }), () => sleep(MINUTE_MS));
  await sleep(CALL_MS);
  const heapMb = await coach.heapMb();
  await living;

  const calls = await model.metric("calls");
  assert.deepEqual([...verdicts], ["silent"], "no review failed or was skipped");
  assert.equal(await coach.metric("onbook_verdicts_total"), calls, "each review made one call");
  const figures = minutes.map(({ name, usage }, index) => {
    const isWithin = (time: number): boolean => Math.floor(time / MINUTE_MS) === index;
    const delays = timed
      .filter(({ sent }) => isWithin(sent))
      .map(({ sent, judged }) => judged - sent - CALL_MS);
    // No verdict can come until a call after its step, so a minute's verdicts are counted that much later.
    const rate = (timed.filter(({ judged }) => isWithin(judged - CALL_MS)).length / MINUTE_MS) * 1000;
    return { name, usage, delays, rate, p99: quantile(delays, 0.99) };
  });
  const promptKb = (await model.metric("bytes")) / calls / 1000;
  printTable([{ runs: runs.length, "mean prompt, KB": promptKb, "live heap, MB": heapMb }]);
  printTable(
    figures.map(({ name, rate, delays, p99 }) => ({
      ...{ during: name, "reviews a second": rate, "ms beyond the call, median": median(delays), p99 },
    })),
  );
  printUsage(
    "a review",
    figures.map(({ name, usage, delays }) => [name, usage, delays.length]),
  );
  const limit = (runs.length / CALL_MS) * 1000;
  return [
    ...figures.map(({ name, rate }) => atLeast(0.95, `one coach, ${name}: reviews a second`, rate, limit)),
    atMost(1, "one coach: peak MB", memoryMb(coach.pid), 1024),
    atMost(1, "one coach, first minute: p99 ms beyond the call", figures[0].p99, 2000),
  ];
}
