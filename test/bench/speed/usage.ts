import { readFileSync } from "node:fs";
import { printTable, sum } from "./report.ts";

/** Linux counts CPU time in hundredths of a second. */
const TICK_MS = 10;

/** Empty for a process that has just ended. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

const childrenOf = (pid: number): number[] =>
  pid === process.pid ? [] : procFile(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);

/** User and system time of all threads, with that of its children, as Postgres has one for each connection. */
function cpuMs(pid: number): number {
  const fields = procFile(pid, "stat").split(") ")[1]?.split(" ") ?? [];
  const ticks = fields.slice(11, pid === process.pid ? 13 : 15).map(Number);
  return sum(ticks) * TICK_MS + sum(childrenOf(pid).map(cpuMs));
}

function megabytes(pid: number, file: string, field: string): number {
  return Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(procFile(pid, file))?.[1] ?? 0) / 1024;
}

/** The most that a process has had resident. A family shares pages, so for one this is what it holds now. */
export function memoryMb(pid: number): number {
  const children = childrenOf(pid);
  if (children.length === 0) return megabytes(pid, "status", "VmHWM");
  return sum([pid, ...children].map((member) => megabytes(member, "smaps_rollup", "Pss")));
}

/** Adds up the CPU time that named processes take during stretches of work. */
export class Usage {
  readonly cpuMs: Record<string, number> = {};
  readonly memoryMb: Record<string, number> = {};
  elapsedMs = 0;

  async during<T>(pids: Record<string, number>, work: () => Promise<T>, ending?: string): Promise<T> {
    const processes = Object.entries(pids).map(([name, pid]) => ({ name, pid, from: cpuMs(pid), to: 0 }));
    const look = (watched: typeof processes): void => {
      for (const each of watched) {
        each.to = Math.max(each.to, cpuMs(each.pid));
        this.memoryMb[each.name] = Math.max(this.memoryMb[each.name] ?? 0, memoryMb(each.pid));
      }
    };
    // A process that ends by itself takes its figures with it.
    const mortal = processes.filter(({ name }) => name === ending);
    const watch = setInterval(() => look(mortal), 50);
    const began = performance.now();
    const result = await work().finally(() => clearInterval(watch));
    this.elapsedMs += performance.now() - began;
    look(processes);
    for (const { name, from, to } of processes) this.cpuMs[name] = (this.cpuMs[name] ?? 0) + to - from;
    return result;
  }
}

/** One row for each case: every process's CPU time for a unit of work, then its memory. */
export function printUsage(unit: string, cases: [name: string, usage: Usage, units: number][]): void {
  printTable(
    cases.map(([name, usage, units]) => ({
      [`CPU ms ${unit}`]: name,
      ...Object.fromEntries(Object.entries(usage.cpuMs).map(([process, ms]) => [process, ms / units])),
    })),
  );
  printTable(cases.map(([name, usage]) => ({ "memory, MB": name, ...usage.memoryMb })));
}
