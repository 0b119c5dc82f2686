import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Action, type Outcome, outcomesOf } from "@onbook/memory";
import { readRuns } from "@onbook/transcripts";
import { digest, type Half } from "../checks/labelled.ts";

const ARCHIVE = /^terminal-bench-.*\.tar\.xz$/;

export interface BenchRun {
  id: string;
  task: string;
  half: Half;
  policy: string | null;
  labels: Record<string, string>;
  at: number;
  /** What it was given before its first action. */
  told: string[];
  /** What each action led to, with the number of the step that made the call. */
  steps: { step: number; outcomes: Outcome[] }[];
}

/** The Terminal-Bench runs in a folder, read by the importer, in the order in which they started. */
export async function readTerminalBench(folder: string): Promise<BenchRun[]> {
  const archives = readdirSync(folder).filter((name) => ARCHIVE.test(name));
  if (archives.length === 0) throw new Error(`${folder} holds no terminal-bench-*.tar.xz.`);
  const unpacked = mkdtempSync(join(tmpdir(), "onbook-lessons-"));
  try {
    for (const name of archives) execFileSync("tar", ["-xf", join(folder, name), "-C", unpacked]);
    const files = readdirSync(unpacked, { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".json"),
    );
    const runs: BenchRun[] = [];
    for (const file of files) runs.push(await readRun(join(unpacked, file)));
    return runs.sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1));
  } finally {
    rmSync(unpacked, { recursive: true });
  }
}

async function readRun(path: string): Promise<BenchRun> {
  let run: BenchRun | undefined;
  let action: Action | null = null;
  for await (const event of readRuns(path)) {
    if (event.type === "RunStarted") {
      const { runId: id, policy, labels, at } = event;
      const task = event.taskKey ?? event.task;
      const half = Number.parseInt(digest(task)[0], 16) % 2 === 0 ? "tuning" : "held-out";
      run ??= { id, task, half, policy, labels, at, told: [], steps: [] };
    } else if (event.type === "StepActed") action = event;
    else if (run?.steps.length === 0 && !action && event.type === "StepObserved")
      run.told.push(...event.observation.map(({ text }) => text));
    else if (run && action && event.type === "StepObserved") {
      const step = { number: 0, observation: event.observation, compaction: false, action: null };
      run.steps.push({ step: run.steps.length + 1, outcomes: outcomesOf({ step, after: action }) });
      action = null;
    }
  }
  if (!run) throw new Error(`${path} holds no run.`);
  return run;
}
