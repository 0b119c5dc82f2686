import { exec, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { chromiumPath, open } from "../console/browser.ts";
import { remindersIn } from "../gateway/agent.ts";
import { startProvider } from "../support/provider/index.ts";
import { ENV, eventually } from "../support/stack.ts";
import { root } from "./install.ts";

const GUIDE = readFileSync(join(root, "docs/guide.md"), "utf8");

/** Does what docs/guide.md says after its first step, in a project where Onbook is installed. Only the ports differ. */
export async function followGuide(project: string, PATH: string) {
  const [, start, agent, runAgent, listRuns] = [...GUIDE.matchAll(/^```\w+\n(.*?)^```/gms)].map(
    ([, code]) => code,
  );
  const [, title, step, words] = /choose the run \*\*(.+?)\*\*\. Step (\d) .*?`(.+?)`/s.exec(GUIDE);
  const provider = await startProvider(({ turn }) =>
    turn < 3 ? { toolCalls: [{ name: "read_report", input: {} }] } : { text: "The report cannot be read." },
  );
  onTestFinished(provider.stop);
  const env = {
    ...{ ...ENV, PATH, HOME: project, npm_config_offline: "true" },
    ...{ ONBOOK_ANTHROPIC_UPSTREAM: provider.url, ONBOOK_DATA: join(project, "guide-data") },
    ...{ ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: "http://127.0.0.1:1" },
  };

  // In a process group of its own, since npx starts the command as a further child.
  const up = spawn(start, { cwd: project, env, shell: true, detached: true });
  onTestFinished(() => void process.kill(-up.pid, "SIGKILL"));
  let printed = "";
  for (const stream of [up.stdout, up.stderr]) stream.on("data", (text) => (printed += text));
  await eventually(() => expect(printed).toContain("Point an agent at it"), 100_000);
  const [gateway, console] = ["gateway", "console"].map(
    (name) => new RegExp(`^${name} +(\\S+)`, "m").exec(printed)[1],
  );
  const shell = async (line: string) => {
    const options = { cwd: project, env: { ...env, ONBOOK_URL: console } };
    return (await promisify(exec)(line.replace("http://127.0.0.1:4780", gateway), options)).stdout;
  };

  writeFileSync(join(project, "agent.mjs"), agent);
  expect(await shell(runAgent)).toContain("step 4: The report cannot be read.");
  expect(provider.requests.findIndex((seen) => remindersIn(seen).join().includes(words))).toBe(step - 1);
  await eventually(async () => expect(await shell(listRuns)).toContain(title));

  if (!chromiumPath) return;
  const page = await open(console);
  await page.getByRole("link", { name: title }).first().click();
  await page.getByText(words).first().waitFor();
}
