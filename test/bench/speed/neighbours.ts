import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "./agent.ts";
import { published } from "./gateway.ts";
import { LOADS } from "./heavy-caller.ts";
import { atMost, median, printTable, type Target } from "./report.ts";
import type { Rig } from "./rig.ts";
import { memoryMb } from "./usage.ts";

const HEAP_MB = 512;
const ROUNDS = 5;
const ROUND_DEADLINE_MS = 60_000;
const STEPS = 30;
const PAUSE_MS = 5;
const WARM_UP_MS = 10_000;
const REST_MS = 1000;

/** An ordinary agent's calls while another caller is hard on the same gateway, whose heap is capped. */
export async function neighbours(rig: Rig): Promise<Target[]> {
  await rig.open();
  const provider = await rig.standIn("provider");
  rig.nodeFlags = [`--max-old-space-size=${HEAP_MB}`];
  const gateway = await rig.service(
    "gateway",
    "--openai-upstream",
    provider.url,
    "--wait",
    "never",
    "--check",
    "never",
  );
  const heavy = await rig.standIn("heavy-caller", gateway.url);

  let runs = 0;
  const callsDuring = async (work: Promise<unknown>): Promise<number[]> => {
    let isOver = false;
    const over = work.finally(() => (isOver = true));
    over.catch(() => {});
    const times: number[] = [];
    while (!isOver) {
      const agent = new Agent(`quiet-${runs++}`, gateway);
      while (!isOver && agent.steps < STEPS) {
        times.push((await agent.call()).took);
        await sleep(PAUSE_MS);
      }
      await agent.close();
    }
    await over;
    return times;
  };
  const round = async (load: string | null): Promise<{ times: number[]; seconds: number }> => {
    if (load) await fetch(`${heavy.url}/prepare?${encodeURIComponent(load)}`);
    const began = performance.now();
    const signal = AbortSignal.timeout(ROUND_DEADLINE_MS);
    const times = await callsDuring(
      load ? fetch(`${heavy.url}/send`, { signal }).then(() => published(gateway)) : sleep(REST_MS),
    );
    return { times, seconds: (performance.now() - began) / 1000 };
  };

  await callsDuring(sleep(rig.sized(WARM_UP_MS)));
  const rows = [];
  for (const load of [null, ...Object.keys(LOADS)]) {
    console.error(`Beside ${load ?? "nobody"}`);
    const rounds = [];
    while (rounds.length < rig.sized(ROUNDS)) rounds.push(await round(load));
    const times = rounds.flatMap((one) => one.times);
    rows.push({
      beside: load ?? "nobody",
      seconds: median(rounds.map(({ seconds }) => seconds)),
      calls: times.length,
      "median ms": median(times),
      "slowest ms": median(rounds.map((one) => Math.max(...one.times))),
      "gateway's peak MB so far": memoryMb(gateway.pid),
    });
  }
  assert.equal(await gateway.metric("onbook_gateway_dropped_events_total"), 0, "no event was dropped");
  printTable(rows);
  const [rest, ...loaded] = rows;
  return loaded.map((row) =>
    atMost(10, `slowest call beside ${row.beside}, against alone`, row["slowest ms"], rest["slowest ms"]),
  );
}
