// How long an embedded Onbook takes to forget one run, as its folder grows. Linux only: it reads /proc.
import { setTimeout as sleep } from "node:timers/promises";
import { randomRun, startEmbedded } from "./embedded.ts";
import { printTable } from "./speed/report.ts";
import { Usage } from "./speed/usage.ts";

const SIZES = [50, 500];
const [STEPS, TEXT_BYTES] = [20, 25_000];

const up = await startEmbedded();

/** Asks the gateway for its metrics until told to stop, and gives the longest that it took to answer. */
async function longestWaitMs(until: AbortSignal): Promise<number> {
  let longest = 0;
  for (; !until.aborted; await sleep(100)) {
    const began = performance.now();
    await (await fetch(`${up.gatewayUrl}/metrics`, { headers: { connection: "close" } })).text();
    longest = Math.max(longest, performance.now() - began);
  }
  return longest;
}

try {
  const rows = [];
  let sent = 0;
  for (const size of SIZES) {
    for (; sent < size; sent += 10) {
      const runs = Array.from({ length: 10 }, (_, n) => `run-${sent + n}`);
      await up.review(Object.fromEntries(runs.map((runId) => [runId, randomRun(runId, STEPS, TEXT_BYTES)])));
    }
    const sizes = {
      steps: size * STEPS,
      "log, MB": up.megabytes("log.db"),
      "tables, MB": up.megabytes("tables"),
    };
    const [usage, done] = [new Usage(), new AbortController()];
    const waiting = longestWaitMs(done.signal);
    await usage.during({ up: up.pid }, () => up.post(`/runs/run-${size - 1}/forget`, { wait: true }));
    done.abort();
    const times = { seconds: usage.elapsedMs / 1000, "CPU seconds": usage.cpuMs.up / 1000 };
    rows.push({ ...sizes, ...times, "gateway's longest wait, s": (await waiting) / 1000 });
  }
  printTable(rows);
} finally {
  await up.stop();
}
