import assert from "node:assert/strict";
import { Agent } from "./agent.ts";
import { atMost, median, printTable, quantile, type Target } from "./report.ts";
import type { Rig } from "./rig.ts";

const AGENTS = 30;
const STEPS = 20;
const STARTS = 3;

/** Agents that all start as soon as embedded `onbook up` says that it is up, with every default and an instant provider. */
export async function embedded(rig: Rig): Promise<Target[]> {
  const provider = await rig.standIn("provider");
  const crowd = async (name: string, url: string): Promise<number[]> => {
    const runs = Array.from({ length: AGENTS }, async (_, index) => {
      const agent = new Agent(`${name}-${index}`, { url });
      const times: number[] = [];
      while (agent.steps < STEPS) times.push((await agent.call()).took);
      await agent.close();
      return times;
    });
    return (await Promise.all(runs)).flat();
  };
  await crowd("warm-up", provider.url);

  const starts = [];
  for (let start = 0; start < rig.sized(STARTS); start++) {
    const up = await rig.embedded("--openai-upstream", provider.url);
    const began = performance.now();
    const times = await crowd(`start-${start}`, up.url);
    const seconds = (performance.now() - began) / 1000;
    const [held, heard, heldSeconds, failures] = await Promise.all(
      [
        "wait_seconds_count",
        'wait_seconds_count{outcome="verdict"}',
        "wait_seconds_sum",
        "ledger_failures_total",
      ].map((name) => up.metric(`onbook_gateway_${name}`)),
    );
    starts.push({ times, seconds, held, heard, heldSeconds, failures });
    await up.stop();
  }
  printTable(
    starts.map(({ times, seconds, held, heldSeconds }) => ({
      ...{ calls: times.length, seconds, "median ms": median(times), "p90 ms": quantile(times, 0.9) },
      ...{
        "p99 ms": quantile(times, 0.99),
        "held for a verdict": held,
        "mean hold ms": (1000 * heldSeconds) / held,
      },
    })),
  );
  for (const { held, heard, failures } of starts) {
    assert.ok(held > 0 && heard === held, "every call that was held got its verdict");
    assert.equal(failures, 0, "the ledger was in use");
  }
  const all = starts.flatMap(({ times }) => times);
  return [
    atMost(10, "embedded, 30 agents: a call's p99 ms, against its median", quantile(all, 0.99), median(all)),
  ];
}
