import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { atLeast, atMost, median, printTable, quantile, type Target } from "./report.ts";
import type { Rig } from "./rig.ts";
import { type MadeRun, madeRuns } from "./steps.ts";
import { memoryMb, printUsage, Usage } from "./usage.ts";
import { judgeOn } from "./verdicts.ts";

const RUNS = 5000;
const CALL_MS = 20_000;
/** Runs begin with this many steps, so that every prompt has a full window. */
const OPENING_STEPS = 8;
const TIMED_CALLS = 3;
/** The first still holds what is left of the rush in which all runs were opened. */
const MINUTES = ["first minute", "second minute"];
const UNBOUND = "1000000000000";

/** One coach whose runs each take a step as soon as the last one has its verdict. Every step is reviewed. */
export async function coach(rig: Rig): Promise<Target[]> {
  const { log } = await rig.open();
  const model = await rig.standIn("memory-model", `${CALL_MS}`);
  const [coach, projector, judge] = await Promise.all([
    rig.service(
      "coach",
      ...["--memory-model", "openai:bench", "--memory-url", model.url, "--context-tokens", "200000"],
      ...["--trigger", "interval", "--every", "1", "--max-reviews", `${RUNS}`],
      ...["--daily-tokens", UNBOUND, "--tokens-per-minute", UNBOUND],
    ),
    rig.service("projector"),
    judgeOn(log),
  ]);

  const runs = madeRuns("run", rig.sized(RUNS));
  const minutes = MINUTES.map((name) => ({ name, usage: new Usage(), delays: [] as number[] }));
  const phase: { delays?: number[]; over?: boolean } = {};
  const verdicts = new Set<string>();
  const live = async (run: MadeRun, index: number): Promise<void> => {
    await sleep((index / runs.length) * CALL_MS);
    for (let steps = OPENING_STEPS; !phase.over; steps = 1) {
      const began = performance.now();
      verdicts.add(await judge(run, steps));
      phase.delays?.push(performance.now() - began - CALL_MS);
    }
  };
  const living = Promise.all(runs.map(live));
  living.catch(() => {});
  await sleep(2.25 * CALL_MS);
  for (const { usage, delays } of minutes) {
    phase.delays = delays;
    await usage.during(rig.pids({ coach, projector, model }), () => sleep(TIMED_CALLS * CALL_MS));
  }
  Object.assign(phase, { delays: undefined, over: true });
  const heapMb = await coach.heapMb();
  await living;

  const calls = await model.metric("calls");
  assert.deepEqual([...verdicts], ["silent"], "no review failed or was skipped");
  assert.equal(await coach.metric("onbook_verdicts_total"), calls, "each review made one call");
  const rateOf = ({ usage, delays }: (typeof minutes)[number]): number =>
    (delays.length / usage.elapsedMs) * 1000;
  const promptKb = (await model.metric("bytes")) / calls / 1000;
  printTable([{ runs: runs.length, "mean prompt, KB": promptKb, "live heap, MB": heapMb }]);
  printTable(
    minutes.map((minute) => ({
      ...{ during: minute.name, "reviews a second": rateOf(minute) },
      ...{ "ms beyond the call, median": median(minute.delays), p99: quantile(minute.delays, 0.99) },
    })),
  );
  printUsage(
    "a review",
    minutes.map(({ name, usage, delays }) => [name, usage, delays.length]),
  );
  const limit = (runs.length / CALL_MS) * 1000;
  return [
    ...minutes.map((minute) =>
      atLeast(0.9, `one coach, ${minute.name}: reviews a second`, rateOf(minute), limit),
    ),
    atMost(1, "one coach: peak MB", memoryMb(coach.pid), 1024),
  ];
}
