// Disk use of an embedded Onbook under a steady load, with a retention. It stops by itself after `--seconds`.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { command } from "../../infra/build.ts";
import { acted, observed, started } from "../support/events.ts";

const RUNS_A_SECOND = 4;
const STEPS = 5;
const TEXT_BYTES = 10_000;
const NOWHERE = "http://127.0.0.1:1";

const { values } = parseArgs({
  options: { seconds: { type: "string", default: "120" }, retention: { type: "string", default: "10s" } },
});
const seconds = Math.min(Number(values.seconds), 900);
const data = mkdtempSync(join(tmpdir(), "onbook-retention-"));
const flags = [
  ...["--data", data, "--retention", values.retention, "--memory-model", "rules"],
  ...["--gateway-port", "0", "--console-port", "0"],
  ...["anthropic", "openai", "gemini"].flatMap((name) => [`--${name}-upstream`, NOWHERE]),
];
const up = spawn(process.execPath, [command, "up", ...flags], {
  env: {},
  stdio: ["ignore", "pipe", "inherit"],
});
const exited = once(up, "exit");

function megabytes(prefix: string): number {
  const names = readdirSync(data, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.startsWith(prefix),
  );
  const sizes = names.map((name) => statSync(join(data, name), { throwIfNoEntry: false })?.size ?? 0);
  return Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1e5) / 10;
}

function newRun(runId: string): object[] {
  const steps = Array.from({ length: STEPS }, (_, index) => {
    const text = randomBytes(TEXT_BYTES / 2).toString("hex");
    return [
      observed(runId, index + 1, { observation: [{ speaker: "tool", text }] }),
      acted(runId, index + 1),
    ];
  });
  return [started(runId), ...steps.flat()];
}

try {
  let output = "";
  up.stdout.on("data", (text) => (output += text));
  const address = /^console +(\S+)\s/m;
  while (!address.test(output) && up.exitCode === null) await sleep(100);
  const rows: object[] = [];
  const began = performance.now();
  for (let second = 1; second <= seconds; second++) {
    const events = Array.from({ length: RUNS_A_SECOND }, (_, n) => newRun(`run-${second}-${n}`)).flat();
    const response = await fetch(`${address.exec(output)?.[1]}/api/events`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ events }),
    });
    if (!response.ok) throw new Error(await response.text());
    await sleep(Math.max(0, began + second * 1000 - performance.now()));
    if (second % Math.ceil(seconds / 8) > 0) continue;
    const sent = (second * RUNS_A_SECOND * STEPS * TEXT_BYTES) / 1e6;
    const [log, tables, wal] = ["log.db", "tables/base", "tables/pg_wal"].map(megabytes);
    rows.push({ second, "text sent, MB": sent, log, tables, "their WAL": wal });
  }
  console.table(rows);
} finally {
  up.kill("SIGKILL");
  await exited;
  rmSync(data, { recursive: true, force: true });
}
