import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Step } from "@onbook/memory";
import { runsIn } from "../../memory/drive.ts";
import { digest, type Half } from "../checks/labelled.ts";

/** The other archive has outputs that were cut short. */
const ARCHIVE = "terminal-bench-2.1.tar.xz";

export interface Source {
  /** Its file's name, which is the task's and the trial's. */
  name: string;
  half: Half;
  task: string;
  steps: Step[];
}

/** The runs of the archive, in an order that depends on their names alone. The halves share no task. */
export async function readSources(folder: string): Promise<Source[]> {
  const unpacked = mkdtempSync(join(tmpdir(), "onbook-recall-"));
  try {
    execFileSync("tar", ["-xf", join(folder, ARCHIVE), "-C", unpacked], { stdio: "pipe" });
    const sources: Source[] = [];
    for (const file of readdirSync(unpacked, { recursive: true, encoding: "utf8" })) {
      if (!file.endsWith(".json")) continue;
      const [{ run, steps }] = await runsIn(join(unpacked, file));
      const name = file
        .split("/")
        .slice(-2)
        .join("/")
        .replace(/\.json$/, "");
      const half = Number.parseInt(digest(name.split("/")[0])[0], 16) % 2 === 0 ? "tuning" : "held-out";
      sources.push({ name, half, task: run.task, steps });
    }
    return sources.sort((a, b) => (digest(a.name) < digest(b.name) ? -1 : 1));
  } finally {
    rmSync(unpacked, { recursive: true });
  }
}
