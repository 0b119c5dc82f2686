/**
 * Scores `rules` against the reviews that Opus 4.6 gave in the paper's published runs.
 *
 *   pnpm bench:rules FOLDER      (a subfolder a task, each with coached.atif.json and reviews.json)
 */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { command } from "../../infra/build.ts";

const NOWHERE = "http://127.0.0.1:1";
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
const flags = [
  ...["--data", data, "--gateway-port", "0", "--console-port", "0", "--by-label", JSON.stringify(byLabel)],
  ...["--anthropic-upstream", NOWHERE, "--openai-upstream", NOWHERE],
];
const up = spawn(process.execPath, [command, "up", ...flags], {
  env: {},
  stdio: ["ignore", "pipe", "inherit"],
});
const closed = once(up, "close");

async function consoleUrl(): Promise<string> {
  for await (const line of createInterface(up.stdout)) {
    const url = /^console +(http:\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error("onbook up did not start.");
}

try {
  const env = { ONBOOK_URL: await consoleUrl() };
  up.stdout.resume();
  const onbook = (...args: string[]): string =>
    execFileSync(process.execPath, [command, ...args], { env, encoding: "utf8" });
  for (const task of tasks)
    onbook("import", join(folder, task, "coached.atif.json"), "--label", `task=${task}`, "--yes");
  onbook("replay", "--into", "rules", "--memory-model", "rules", "--yes");
  console.log(onbook("score", "rules"));
} finally {
  up.kill();
  await closed;
  rmSync(data, { recursive: true });
}
