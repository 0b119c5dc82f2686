/**
 * Scores `rules` against the reviews that Opus 4.6 gave in the paper's published runs.
 *
 *   pnpm bench:rules FOLDER      (a subfolder a task, each with coached.atif.json and reviews.json)
 */
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { withOnbook } from "./embedded.ts";

assert(process.argv[2], "Pass the folder of the paper's runs.");
const folder = resolve(process.argv[2]);
const tasks = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
  entry.isDirectory() ? entry.name : [],
);
const byLabel = tasks.map((task) => ({
  labels: { task },
  settings: { memoryModel: `recorded:${join(folder, task, "reviews.json")}` },
}));

const data = mkdtempSync(join(tmpdir(), "onbook-"));
await withOnbook(data, ["--by-label", JSON.stringify(byLabel)], (onbook) => {
  for (const task of tasks)
    onbook("import", join(folder, task, "coached.atif.json"), "--label", `task=${task}`, "--yes");
  onbook("replay", "--into", "rules", "--memory-model", "rules", "--yes");
  console.log(onbook("score", "rules"));
}).finally(() => rmSync(data, { recursive: true }));
