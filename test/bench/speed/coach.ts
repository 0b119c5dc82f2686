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
  const phase = { timing: false, over: false };
  const [delays, verdicts] = [[] as number[], new Set<string>()];
  const live = async (run: MadeRun, index: number): Promise<void> => {
    await sleep((index / runs.length) * CALL_MS);
    for (let steps = OPENING_STEPS; !phase.over; steps = 1) {
      const began = performance.now();
      verdicts.add(await judge(run, steps));
      if (phase.timing) delays.push(performance.now() - began - CALL_MS);
    }
  };
  const living = Promise.all(runs.map(live));
  living.catch(() => {});
  await sleep(2.25 * CALL_MS);
  const usage = new Usage();
  phase.timing = true;
  await usage.during(rig.pids({ coach, projector, model }), () => sleep(TIMED_CALLS * CALL_MS));
  Object.assign(phase, { timing: false, over: true });
  const heapMb = await coach.heapMb();
  await living;

  const calls = await model.metric("calls");
  assert.deepEqual([...verdicts], ["silent"], "no review failed or was skipped");
  assert.equal(await coach.metric("onbook_verdicts_total"), calls, "each review made one call");
  const rate = (delays.length / usage.elapsedMs) * 1000;
  printTable([
    {
      ...{
        runs: runs.length,
        "reviews a second": rate,
        "mean prompt, KB": (await model.metric("bytes")) / calls / 1000,
      },
      ...{ "ms beyond the call, median": median(delays), p99: quantile(delays, 0.99) },
      "live heap, MB": heapMb,
    },
  ]);
  printUsage("a review", [["Onbook", usage, delays.length]]);
  return [
    atLeast(0.9, "one coach: reviews a second", rate, (runs.length / CALL_MS) * 1000),
    atMost(1, "one coach: peak MB", memoryMb(coach.pid), 1024),
  ];
}
