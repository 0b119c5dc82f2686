import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { transformSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { newLog } from "../consumers/support.ts";
import { stranger } from "../log/stranger.ts";
import { ended } from "../log/support.ts";
import { services } from "../support/services.ts";
import { eventually } from "../support/stack.ts";
import { followGuide } from "./guide.ts";
import { pathWith, projectWith, root, run, SOURCES } from "./install.ts";

/** Folders that each hold a `node` and its `npm`. With them, every source is tried on every one. */
const nodes = process.env.ONBOOK_TEST_NODES?.split(delimiter);
const installs = nodes?.flatMap((node) => Object.keys(SOURCES).map((source) => [source, node])) ?? [
  ["tarball", dirname(process.execPath)],
];
const NOWHERE = "http://127.0.0.1:1";

describe.each(installs)("installed from a %s by the npm in %s", { timeout: 180_000 }, (source, node) => {
  let folder: string;
  let project: string;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), "onbook-package-"));
    project = await projectWith(await SOURCES[source](node, folder), node, folder);
    await rm(join(folder, "source"), { recursive: true });
  }, 600_000);
  afterAll(() => rm(folder, { recursive: true, force: true }));

  function start(program: string, ...args: string[]) {
    const child = spawn(program, args, { cwd: project, env: { PATH: pathWith(node) } });
    const running = { child, stdout: "", stderr: "", exited: once(child, "close") };
    child.stdout.on("data", (text) => (running.stdout += text));
    child.stderr.on("data", (text) => (running.stderr += text));
    onTestFinished(() => void child.kill("SIGKILL"));
    return running;
  }

  test("the demo runs, the console shows it, and the example consumer reads it from another process", async () => {
    const up = start(
      ...[join(project, "node_modules/.bin/onbook"), "up", "--demo", "--memory-model", "rules"],
      ...["--gateway-port", "0", "--console-port", "0"],
      ...["--anthropic-upstream", NOWHERE, "--openai-upstream", NOWHERE, "--gemini-upstream", NOWHERE],
    );
    await eventually(() => up.child.exitCode ?? expect(up.stdout).toContain("The demo is over"), 150_000);
    expect(up.child.exitCode, up.stderr).toBeNull();

    const url = /^console +(\S+)/m.exec(up.stdout)[1];
    const { runs } = await (await fetch(`${url}/api/runs`)).json();
    const reminders = runs.reduce((sum, { reminded }) => sum + reminded, 0);
    expect(reminders).toBeGreaterThan(0);
    const page = await (await fetch(url, { headers: { accept: "text/html" } })).text();
    const assets = [...page.matchAll(/(?:src|href)="([^"]+\.(?:js|css))"/g)].map(
      ([, path]) => new URL(path, url),
    );
    const types = await Promise.all(
      assets.map(async (asset) => (await fetch(asset)).headers.get("content-type")),
    );
    expect(types.sort().join()).toMatch(/css.*javascript|javascript.*css/);

    const example = await readFile(join(root, "examples/print-reminders.ts"), "utf8");
    const consumer = start(
      "node",
      "--input-type=module",
      "-e",
      transformSync(example, { loader: "ts" }).code,
    );
    await eventually(() => expect(consumer.stdout.match(/^\[/gm), consumer.stderr).toHaveLength(reminders));

    up.child.kill();
    expect(await up.exited).toEqual([0, null]);
  });

  test("the guide leads to a first reminder", () => followGuide(project, pathWith(node)));

  test.each(["nodenext", "preserve"])("its types hold under --module %s", async (module) => {
    await cp(join(import.meta.dirname, "typed-consumer.ts"), join(project, "main.ts"));
    const tsc = join(root, "node_modules/typescript/bin/tsc");
    const flags = ["--noEmit", "--strict", "--exactOptionalPropertyTypes", "--target", "es2022"];
    expect(await run(node, project, "node", tsc, ...flags, "--module", module, "main.ts")).toBe("");
  });

  test.skipIf(!services)("kafkajs is patched: interleaved aborted transactions stay hidden", async () => {
    const { log, address } = await newLog("kafka", 1);
    const other = stranger({ ...address, partitions: 1 });
    const [a, b] = await Promise.all(["a", "b"].map(async (id) => (await other.producer(id)).transaction()));
    const junk = { topic: other.name("agent.steps"), messages: [{ key: "run", value: "aborted" }] };
    for (const transaction of [a, b, a, b]) await transaction.send(junk);
    await b.abort();
    await a.send(junk);
    await a.abort();
    await log.publish([ended("run", "committed")]);

    // It requires the package, as CommonJS would, and must end by itself once it has stopped.
    const program = `const reading = require("onbook").consume({
      log: ${JSON.stringify(address)}, topics: ["agent.steps"], group: "mine", onWarning: console.log,
      onEvent(event) { console.log(event.reason); reading.then((consumer) => consumer.stop()); } });`;
    expect(await run(node, project, "node", "-e", program)).toBe("committed\n");
  });

  test("it ships the licences of what it bundles", async () => {
    const notices = await readFile(join(project, "node_modules/onbook/dist/NOTICES.txt"), "utf8");
    expect(notices).toMatch(/kafkajs 2\.2\.4 \(MIT\).*Permission is hereby granted/s);
    expect(notices).toMatch(/^react-dom \S+ \(MIT\)$/m);
  });
});
