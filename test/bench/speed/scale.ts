import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { atMost, printTable, sum, type Target } from "./report.ts";
import { type Rig, until } from "./rig.ts";
import { Author, POLICY } from "./steps.ts";
import { printUsage, Usage } from "./usage.ts";

const [RUNS, STEPS] = [40, 20];
/** The same in every case, since batches grow with the rate and make steps cheaper. */
const STEPS_A_SECOND = 160;
const WARM_UP_ROUNDS = 6;
const BASE_ROUNDS = 3;
/** Longer than any run rests between steps here. */
const IDLE_S = 10;
/** A gateway keeps a run's verdicts a minute longer than the run, and sweeps every few seconds. */
const FORGETTING_MS = (IDLE_S + 1 + 60 + 6) * 1000;

/** Steps go through the gateway's API, so that a long run does not also send more bytes. */
async function drive(pool: Pool, name: string, runs: number, steps: number): Promise<void> {
  const began = performance.now();
  const live = async (index: number): Promise<void> => {
    const author = new Author(`${name}-${index}`);
    for (let step = 0; step < steps; step++) {
      await sleep(Math.max(0, began + ((step * runs + index) / STEPS_A_SECOND) * 1000 - performance.now()));
      const body = step
        ? { id: step, action: author.action(), observation: [author.observation()] }
        : { id: step, task: author.task(), policy: POLICY };
      const path = `/onbook/v1/runs/${name}-${index}/steps`;
      const response = await pool.request({ path, method: "POST", body: JSON.stringify(body) });
      assert.equal(response.statusCode, 200, await response.body.text());
    }
  };
  await Promise.all(Array.from({ length: runs }, (_, index) => live(index)));
}

/** The CPU time of the whole pipeline for a step, with ten times the runs and with ten times the steps. */
export async function scale(rig: Rig): Promise<Target[]> {
  const { database, projected } = await rig.open();
  const [gateway, coach, projector] = await Promise.all([
    rig.service("gateway", "--wait", "never", "--wait-deadline", "1s", "--idle-time", `${IDLE_S}s`),
    rig.service("coach", "--memory-model", "rules", "--unload-after", `${IDLE_S}s`),
    rig.service("projector"),
  ]);
  const services = { gateway, coach, projector };
  const pool = new Pool(gateway.url);
  rig.defer(() => pool.close());
  const heaps = async (): Promise<Record<string, number>> =>
    Object.fromEntries(
      await Promise.all(Object.entries(services).map(async ([name, child]) => [name, await child.heapMb()])),
    );
  const idle = (): Promise<void> =>
    until(
      "runs to go idle",
      async () =>
        (await gateway.metric("onbook_gateway_active_runs")) + (await coach.metric("onbook_coach_runs")) ===
        0,
    );

  let wave = 0;
  const measure = async (runs: number, steps: number, rounds = 1): Promise<[string, Usage, number]> => {
    const usage = new Usage();
    await usage.during(rig.pids(services), async () => {
      for (let round = 0; round < rounds; round++) await drive(pool, `wave${wave++}`, runs, steps);
      await projected();
    });
    return [`${runs} runs of ${steps} steps`, usage, runs * steps * rounds];
  };
  const runs = rig.sized(RUNS);
  const warmUp = await measure(RUNS, STEPS, rig.sized(WARM_UP_ROUNDS));
  const base = await measure(runs, STEPS, BASE_ROUNDS);
  await idle();
  const before = await heaps();
  const cases = [base, await measure(10 * runs, STEPS), await measure(runs, 10 * STEPS)];
  const busy = await heaps();
  await Promise.all([idle(), sleep(rig.sized(FORGETTING_MS))]);
  const after = await heaps();

  const [{ covered }] = await database.query<{ covered: number }>(
    "select sum(covered) as covered from banks",
  );
  assert.equal(covered, sum([warmUp, ...cases].map(([, , steps]) => steps)), "every step has its verdict");
  printUsage("a step", cases);
  printTable([
    { "live heap, MB": "idle, before", ...before },
    { "live heap, MB": "at the last step", ...busy },
    { "live heap, MB": "idle, after", ...after },
  ]);
  const [few, many, long] = cases.map(
    ([, { cpuMs }, steps]) => (sum(Object.values(cpuMs)) - cpuMs.driver) / steps,
  );
  return [
    atMost(1.3, "ten times the runs: CPU ms a step", many, few),
    atMost(1.3, "ten times the steps: CPU ms a step", long, few),
    atMost(1.1, "after both: idle heap, MB", sum(Object.values(after)), sum(Object.values(before))),
  ];
}
