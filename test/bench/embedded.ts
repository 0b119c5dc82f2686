import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { command } from "../../infra/build.ts";
import { acted, observed, started } from "../support/events.ts";

const NOWHERE = "http://127.0.0.1:1";

/** A run whose observations are random text, which does not compress much. */
export function randomRun(runId: string, steps: number, textBytes: number): object[] {
  const events = Array.from({ length: steps }, (_, index) => {
    const text = randomBytes(textBytes / 2).toString("hex");
    return [
      observed(runId, index + 1, { observation: [{ speaker: "tool", text }] }),
      acted(runId, index + 1),
    ];
  });
  return [started(runId), ...events.flat()];
}

/** An embedded `onbook up` on a new folder, which `stop` removes. */
export async function startEmbedded(...given: string[]) {
  const data = mkdtempSync(join(tmpdir(), "onbook-bench-"));
  const flags = [
    ...["--data", data, "--memory-model", "rules", "--gateway-port", "0", "--console-port", "0", ...given],
    ...["anthropic", "openai", "gemini"].flatMap((name) => [`--${name}-upstream`, NOWHERE]),
  ];
  const up = spawn(process.execPath, [command, "up", ...flags], {
    env: {},
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(up, "exit");
  let output = "";
  up.stdout.on("data", (text) => (output += text));
  const urlOf = (service: string) => new RegExp(`^${service} +(\\S+)\\s`, "m").exec(output)?.[1];
  while (!(urlOf("console") && urlOf("gateway")) && up.exitCode === null) await sleep(100);

  /** Posts to the console's API. */
  async function post(path: string, body: object) {
    const response = await fetch(`${urlOf("console")}/api${path}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  return {
    pid: up.pid as number,
    gatewayUrl: urlOf("gateway"),
    post,
    /** Sends each run's events, and waits until all their steps have verdicts. */
    async review(eventsByRun: Record<string, object[]>) {
      const { offsets } = await post("/events", { events: Object.values(eventsByRun).flat() });
      for (;;) {
        const progress = await post("/progress", { runs: Object.keys(eventsByRun), offsets });
        if (progress.projected && progress.runs.every(({ settled }) => settled)) return;
        await sleep(100);
      }
    },
    /** The size of the folder's files whose paths start with this. */
    megabytes(prefix: string): number {
      const names = readdirSync(data, { recursive: true, encoding: "utf8" }).filter((name) =>
        name.startsWith(prefix),
      );
      const sizes = names.map((name) => statSync(join(data, name), { throwIfNoEntry: false })?.size ?? 0);
      return Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1e5) / 10;
    },
    async stop() {
      up.kill("SIGKILL");
      await exited;
      rmSync(data, { recursive: true, force: true });
    },
  };
}
