import { setTimeout as sleep } from "node:timers/promises";
import { atMost, median, printTable, type Target } from "./report.ts";
import { Rig, until } from "./rig.ts";
import { madeRuns, publishHistory } from "./steps.ts";
import { printUsage, Usage } from "./usage.ts";
import { judgeOn } from "./verdicts.ts";

const [RUNS, STEPS] = [200, 20];
const WAITING_RUNS = 20;
const HEARTBEAT_MS = 500;
const ROUNDS = 11;

/** From SIGTERM to one coach until a standby has given verdicts on new steps of twenty runs. */
async function measure(
  rig: Rig,
  runCount: number,
  steps: number,
): Promise<{ times: number[]; usage: Usage }> {
  const { log, projected } = await rig.open();
  const projector = await rig.service("projector");
  const runs = madeRuns("run", runCount);
  await publishHistory(log, runs, steps);
  await projected();
  const judge = await judgeOn(log);
  const start = () => rig.service("coach", "--memory-model", "rules");
  let coaches = [await start()];
  await Promise.all(runs.map((run) => judge(run)));

  const [times, usage] = [[] as number[], new Usage()];
  for (let round = 0; round < rig.sized(ROUNDS); round++) {
    coaches.push(await start());
    const owned = () => Promise.all(coaches.map((coach) => coach.metric("onbook_coach_partitions")));
    await judge(runs[0]);
    await until("one owner", async () => (await owned()).toSorted().join() === "0,1");
    const [owner, standby] = (await owned())[0] ? coaches : coaches.toReversed();
    // A standby learns of the loss at its next heartbeat, so the rounds are spread evenly over that interval.
    await sleep((HEARTBEAT_MS * round) / ROUNDS);
    await usage.during(rig.pids({ standby, projector }), async () => {
      const began = performance.now();
      await owner.stop();
      await Promise.all(runs.slice(0, WAITING_RUNS).map((run) => judge(run)));
      times.push(performance.now() - began);
    });
    coaches = [standby];
  }
  return { times, usage };
}

export async function takeover(outer: Rig): Promise<Target[]> {
  const runs = outer.sized(RUNS);
  const cases = [];
  for (const [count, steps] of [
    [runs, STEPS],
    [10 * runs, STEPS],
    [runs, 10 * STEPS],
  ]) {
    const rig = new Rig(outer.ground, 1);
    cases.push({
      name: `${count} runs of ${steps} steps`,
      ...(await measure(rig, count, steps).finally(() => rig.stop())),
    });
  }
  printTable(
    cases.map(({ name, times }) => ({
      history: name,
      "median ms": median(times),
      least: Math.min(...times),
      most: Math.max(...times),
    })),
  );
  printUsage(
    "a takeover",
    cases.map(({ name, usage, times }) => [name, usage, times.length]),
  );
  const [short, many, long] = cases.map(({ times }) => median(times));
  return [
    atMost(1.5, "takeover, ten times the runs: ms", many, short),
    atMost(1.25, "takeover, ten times the steps: ms", long, short),
  ];
}
