/**
 * Runs examples/benchmarks/terminal-bench.sh on Harbor and Terminus 2 themselves, outside CI and without Docker. The
 * tasks are made up and the model is a script: this shows the plumbing, and nothing about whether memory helps.
 *
 *   pnpm check:harbor      (with harbor and tmux on the PATH)
 */
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Say, type Seen, startProvider } from "../../support/provider/index.ts";
import { isReminded, runRecipe, scratch } from "./recipe.ts";

const tasks = scratch();
// The two tasks have the same words, and only their tests differ.
for (const [task, wanted] of [
  ["any-file", "started"],
  ["last-file", "finished"],
]) {
  const files = {
    "instruction.md": "Leave a file behind. You must not delete anything.\n",
    "task.toml": 'version = "1.0"\n',
    "environment/Dockerfile": "FROM scratch\n",
    "tests/test.sh": `#!/bin/bash\nls "$HOME/app" | grep -c ${wanted} > "$HOME/logs/verifier/reward.txt"\nexit 0\n`,
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(tasks, task, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o755 });
  }
}

/** It fails twice alike, and then finishes only if reminded. */
function terminus({ turn, history }: Seen): Say {
  const typed = [
    "touch started",
    "cat missing",
    "cat missing",
    isReminded(history) ? "touch finished" : "true",
  ][turn];
  const commands = typed ? [{ keystrokes: `${typed}\n`, duration: 3 }] : [];
  return {
    text: JSON.stringify({ analysis: "Looking.", plan: "Going on.", commands, task_complete: !typed }),
  };
}

const provider = await startProvider(terminus);
const flags = [
  ...[
    "--path",
    tasks,
    "--env",
    "folder_environment:FolderEnvironment",
    "--n-attempts",
    "2",
    "--n-concurrent",
    "4",
  ],
  ...["--agent-kwarg", "record_terminal_session=false", "--yes", "--quiet"],
];
const env = { PYTHONPATH: import.meta.dirname, HARBOR_TELEMETRY: "0" };
const model = process.argv[2] ?? "anthropic/claude-sonnet-4-5";
const { found, runs } = await runRecipe("terminal-bench.sh", [model, ...flags], provider, env).finally(
  provider.stop,
);

assert.deepEqual([found.pairs, found.baseline.runs, found.compared.runs], [2, 4, 4]);
assert.deepEqual([found.baseline.passAt1, found.compared.passAt1], [0.5, 1]);
assert.equal(runs.length, 8);
for (const run of runs) {
  const { task_key: task, reward } = JSON.parse(run).extra.onbook;
  assert.equal(reward, Number(task === "any-file" || run.includes("touch finished")));
}
console.log("Harbor's rewards reached the gateway's runs.");
