import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { TRIAL_TRAJECTORY } from "./trial.ts";

const NEVER_RUNS = new Set([".git", "node_modules"]);
const collator = new Intl.Collator("en", { numeric: true });

/** The files in a folder, at any depth. A run comes before its continuations and its sub-agents. */
export async function* filesIn(folder: string, visited: Set<string> = new Set()): AsyncGenerator<string> {
  const real = await realpath(folder);
  if (visited.has(real)) return;
  visited.add(real);
  const names = await namesIn(folder);
  // A Harbor trial also keeps the agent's own logs of the same run, and the verifier's files.
  if (names.includes("agent") && (names.includes("result.json") || names.includes("trial.log"))) {
    const own = await namesIn(join(folder, "agent")).catch(() => []);
    const trajectories = own.filter((name) => TRIAL_TRAJECTORY.test(name));
    if (trajectories.length > 0) return yield* trajectories.map((name) => join(folder, "agent", name));
  }
  const folders: string[] = [];
  for (const name of names) {
    const path = join(folder, name);
    // What cannot be looked at is passed on, so that reading it says why.
    const entry = await stat(path).catch(() => null);
    if (entry === null || entry.isFile()) yield path;
    else if (entry.isDirectory() && !NEVER_RUNS.has(name)) folders.push(path);
  }
  for (const path of folders) {
    try {
      yield* filesIn(path, visited);
    } catch {
      yield path;
    }
  }
}

async function namesIn(folder: string): Promise<string[]> {
  const stem = (name: string): string => name.replace(/\.\w+(\.gz|\.zst)?$/, "");
  return (await readdir(folder)).sort((a, b) => collator.compare(stem(a), stem(b)) || collator.compare(a, b));
}
