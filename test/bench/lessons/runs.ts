import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Outcome, outcomesOf, type Step, turnsOf } from "@onbook/memory";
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
  /** As a coach holds them. */
  window: Step[];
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
  for await (const event of readRuns(path)) {
    if (event.type === "RunStarted") {
      const { runId: id, policy, labels, at } = event;
      const task = event.taskKey ?? event.task;
      const half = Number.parseInt(digest(task)[0], 16) % 2 === 0 ? "tuning" : "held-out";
      run ??= { id, task, half, policy, labels, at, window: [], steps: [] };
    } else if (run && event.type === "StepObserved") {
      run.window.push({
        number: run.window.length + 1,
        observation: event.observation,
        compaction: false,
        action: null,
      });
    } else if (run && event.type === "StepActed") {
      const { text, toolCalls } = event;
      run.window[run.window.length - 1].action = { text, reasoning: null, toolCalls };
    }
  }
  if (!run) throw new Error(`${path} holds no run.`);
  run.steps = turnsOf(run.window, 2).map((turn) => ({
    step: turn.step.number - 1,
    outcomes: outcomesOf(turn),
  }));
  return run;
}
