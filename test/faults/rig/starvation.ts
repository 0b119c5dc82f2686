import { readFileSync } from "node:fs";
import type { History } from "../history.ts";
import type { Member } from "./member.ts";

const STALL_MS = 250;
const SAMPLE_MS = 50;

/** For how long the process's main thread has been ready to run and had no CPU. Only Linux tells. */
function queuedMs(pid: number): number | null {
  try {
    return Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[1]) / 1e6;
  } catch {
    return null;
  }
}

/** Records what tells a slow gateway from a busy machine. Returns a function that stops it. */
export function watchCpu(gateways: () => Member[], history: Pick<History, "stalls" | "queued">): () => void {
  const totals = new Map<number, number>();
  let from = Date.now();
  const timer = setInterval(() => {
    const to = Date.now();
    if (to - from > STALL_MS) history.stalls.push({ from, to });
    for (const { name, pid } of [...gateways(), { name: "trial", pid: process.pid }]) {
      const total = pid === null ? null : queuedMs(pid);
      if (pid === null || total === null) continue;
      const ms = Math.round(total - (totals.get(pid) ?? total));
      if (ms > 0) history.queued.push({ name, from, to, ms });
      totals.set(pid, total);
    }
    from = to;
  }, SAMPLE_MS);
  return () => clearInterval(timer);
}
