import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { within } from "@onbook/service";
import { roundTrips } from "../../../packages/log/bench/bare.ts";
import { Agent } from "./agent.ts";
import { atMost, median, printTable, quantile, type Target } from "./report.ts";
import type { Rig } from "./rig.ts";
import { MadeRun } from "./steps.ts";
import { printUsage, Usage } from "./usage.ts";

const STEPS = 20;
const ROUNDS = 20;
/** Until V8 and the broker's JVM have compiled the paths in use. */
const WARM_UP_ROUNDS = 50;
/** Long enough for the last transaction's markers to be written, so each step finds the system at rest. */
const PAUSE_MS = 40;

async function paced(step: () => Promise<number>, pauseMs: number): Promise<number[]> {
  const times: number[] = [];
  while (times.length < STEPS) {
    times.push(await step());
    await sleep(pauseMs);
  }
  return times;
}

/** A call that the gateway holds for its verdict, from agent to provider, beside a trip through a bare transactional relay. */
export async function verdict(rig: Rig): Promise<Target[]> {
  await rig.open();
  const provider = await rig.standIn("provider");
  const [gateway, coach, projector] = await Promise.all([
    rig.service("gateway", "--openai-upstream", provider.url, "--wait", "always"),
    rig.service("coach", "--memory-model", "rules"),
    rig.service("projector"),
  ]);

  const byOnbook = async (name: string, pauseMs: number): Promise<number[]> => {
    const agent = new Agent(name, gateway);
    return paced(async () => (await agent.call()).reached, pauseMs).finally(() => agent.close());
  };
  // A new broker starts its coordinators on first use. Onbook waits for them, and kafkajs's consumer would give up.
  await byOnbook("first", 0);

  const { kafka } = rig.ground.addresses;
  const topics = [`${rig.prefix}-in`, `${rig.prefix}-out`] as const;
  const bare = await roundTrips(kafka, ...topics);
  rig.defer(() => bare.close());
  const relay = await rig.standIn("relay", kafka, ...topics);
  const byRelay = (name: string, pauseMs: number): Promise<number[]> => {
    const run = new MadeRun(name);
    return paced(() => within(60_000, bare.trip(name, JSON.stringify(run.step().at(-1)))), pauseMs);
  };
  const warmUps = rig.sized(WARM_UP_ROUNDS);
  for (let round = 0; round < warmUps; round++) {
    await Promise.all([byOnbook(`warm-up-${round}`, 0), byRelay(`warm-up-${round}`, 0)]);
  }
  const subjects = [
    { name: "bare kafkajs", run: byRelay, pids: rig.pids({ relay }) },
    { name: "Onbook", run: byOnbook, pids: rig.pids({ gateway, coach, projector }) },
  ].map((subject) => ({ ...subject, usage: new Usage(), times: [] as number[] }));
  for (let round = 0; round < rig.sized(ROUNDS); round++) {
    for (const { run, pids, usage, times } of subjects) {
      times.push(...(await usage.during(pids, () => run(`run-${round}`, PAUSE_MS))));
    }
  }

  const [baseline, ours] = subjects;
  const heard = await gateway.metric('onbook_gateway_wait_seconds_count{outcome="verdict"}');
  assert.equal(heard, (1 + warmUps) * STEPS + ours.times.length, "every call was held until its verdict");
  printTable(
    subjects.map(({ name, times }) => ({
      ...{ through: name, "median ms": median(times) },
      ...{ "p90 ms": quantile(times, 0.9), "p99 ms": quantile(times, 0.99), steps: times.length },
    })),
  );
  printUsage(
    "a step",
    subjects.map(({ name, usage, times }) => [name, usage, times.length]),
  );
  return [atMost(1.5, "step to verdict: median ms", median(ours.times), median(baseline.times))];
}
