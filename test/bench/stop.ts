// How long a stop takes to hold at a second gateway. It needs a built command, and the services that ONBOOK_TEST_* name.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { command } from "../../infra/build.ts";
import { startProvider } from "../support/provider/index.ts";

const STOPS = 20;
const {
  ONBOOK_TEST_KAFKA: kafka,
  ONBOOK_TEST_REGISTRY: registry,
  ONBOOK_TEST_DATABASE: database,
} = process.env;
if (!kafka || !registry || !database)
  throw new Error("Set the ONBOOK_TEST_* variables that `pnpm services` prints.");

const provider = await startProvider();
const data = mkdtempSync(join(tmpdir(), "onbook-stop-"));
const children: ChildProcess[] = [];
const env = {
  ...{ ONBOOK_KAFKA: kafka, ONBOOK_REGISTRY: registry, ONBOOK_DATABASE: database, ONBOOK_DATA: data },
  ...{ ONBOOK_PREFIX: `stop_${Date.now()}`, ONBOOK_PARTITIONS: "1", ONBOOK_MEMORY_MODEL: "rules" },
  ...Object.fromEntries(
    ["ANTHROPIC", "OPENAI", "GEMINI"].map((name) => [`ONBOOK_${name}_UPSTREAM`, provider.url]),
  ),
  ...Object.fromEntries(
    ["GATEWAY", "CONSOLE", "COACH", "PROJECTOR", "ANALYTICS"].map((name) => [`ONBOOK_${name}_PORT`, "0"]),
  ),
};

/** Starts a command, and gives the address on the start-up line of one of its services. */
function start(name: string, service: string): Promise<string> {
  const child = spawn(process.execPath, [command, name], {
    env,
    cwd: data,
    stdio: ["ignore", "pipe", "inherit"],
  });
  children.push(child);
  let output = "";
  return new Promise((resolve, reject) => {
    child.on("exit", () => reject(new Error(`onbook ${name} ended.`)));
    child.stdout?.on("data", (text) => {
      output += text;
      const url = new RegExp(`^${service} +(http://\\S+)\\s`, "m").exec(output)?.[1];
      if (url) resolve(url);
    });
  });
}

async function post(url: string, body: object, headers = {}): Promise<number> {
  const all = { "content-type": "application/json", ...headers };
  const response = await fetch(url, { method: "POST", headers: all, body: JSON.stringify(body) });
  await response.text();
  return response.status;
}

async function waitFor(what: string, isDone: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 60_000; !(await isDone()); await sleep(20))
    if (Date.now() > deadline) throw new Error(`No ${what} within a minute.`);
}

try {
  const consoleUrl = await start("up", "console");
  const gatewayUrl = await start("gateway", "gateway");
  const times: number[] = [];
  for (let n = 0; n < STOPS; n++) {
    const request = { model: "m", messages: [{ role: "user", content: "Go." }] };
    const call = (): Promise<number> =>
      post(`${gatewayUrl}/v1/chat/completions`, request, { "x-onbook-run": `r${n}` });
    await call();
    await waitFor("run", async () => (await fetch(`${consoleUrl}/api/runs/r${n}`)).ok);
    // Stops fall at different points between two of the gateway's polls.
    await sleep((n * 137) % 500);
    const orderedAt = performance.now();
    const ordered = post(`${consoleUrl}/api/runs/r${n}/stop`, {});
    await waitFor("refusal", async () => (await call()) === 400);
    times.push(Math.round(performance.now() - orderedAt));
    await ordered;
  }
  times.sort((a, b) => a - b);
  console.log(
    `${STOPS} stops held at a second gateway after a median of ${times[STOPS / 2]} ms, and at most ${times.at(-1)} ms.`,
  );
} finally {
  await Promise.all(children.map((child) => child.kill() && once(child, "exit")));
  await provider.stop();
  rmSync(data, { recursive: true, force: true });
}
