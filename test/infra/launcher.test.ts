import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "@onbook/infra";
import { Kafka, logLevel } from "kafkajs";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { accepts } from "../../infra/launcher/ports.ts";
import { canLaunch } from "../support/launcher.ts";

const FREE_PORTS = ["--kafka-port", "0", "--registry-port", "0", "--postgres-port", "0"];

function folder() {
  const path = mkdtempSync(join(tmpdir(), "onbook données "));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

function command(args, env = {}) {
  const child = spawn(
    process.execPath,
    ["--import", "tsx", "infra/launcher/main.ts", ...FREE_PORTS, ...args],
    {
      env: { PATH: process.env.PATH, HOME: homedir(), XDG_CACHE_HOME: process.env.XDG_CACHE_HOME, ...env },
    },
  );
  onTestFinished(() => void child.kill("SIGKILL"));
  const run = { child, stdout: "", stderr: "", exit: once(child, "close").then(([code]) => code) };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (run[stream] += chunk));
  return run;
}

async function sql({ database }, text) {
  const client = new pg.Client(database);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

async function withKafka(addresses, role, use) {
  const kafka = new Kafka({ brokers: [addresses.kafka], logLevel: logLevel.NOTHING });
  const client = kafka[role]({ retry: { retries: 10 } });
  await client.connect();
  return use(client).finally(() => client.disconnect());
}

async function write(addresses) {
  await sql(addresses, "create table kept as select 'row' as value");
  await fetch(`${addresses.registry}/subjects/kept/versions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ schema: '{"type":"fixed","name":"Kept","size":1}' }),
  });
  const send = (producer) => producer.send({ topic: "kept", messages: [{ value: "record" }] });
  await withKafka(addresses, "producer", send);
}

async function expectKept(addresses) {
  expect((await sql(addresses, "select value from kept")).rows).toEqual([{ value: "row" }]);
  const { schema } = await (await fetch(`${addresses.registry}/subjects/kept/versions/1`)).json();
  expect(JSON.parse(schema).name).toBe("Kept");
  const offsets = () => withKafka(addresses, "admin", (admin) => admin.fetchTopicOffsets("kept"));
  await expect.poll(offsets, { timeout: 60_000 }).toMatchObject([{ low: "0", high: "1" }]);
}

test.skipIf(!canLaunch)(
  "rows, schemas and records survive kill -9 and a restart, and no server outlives the launcher",
  { timeout: 400_000 },
  async () => {
    const data = folder();
    const stack = await launch({ data, quickStart: true });
    onTestFinished(stack.stop);
    await write(stack.addresses);

    const servers = [...stack.brokers, stack.registry, stack.postgres];
    const pids = servers.map((server) => server.pid);
    await Promise.all(servers.map((server) => server.kill()));
    for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow("ESRCH");
    await Promise.all(servers.map((server) => server.start()));
    await expectKept(stack.addresses);
    await stack.stop();
    await expect(launch({ data, brokers: 3 })).rejects.toThrow("was made with --brokers 1");

    const run = command(["--data", data]);
    await vi.waitUntil(() => run.stdout.includes("Ctrl-C") || run.stderr, { timeout: 180_000 });
    expect(run.stderr).toBe("");
    const [, kafka, registry, database] = /onbook up --kafka (\S+) --registry (\S+) --database (\S+)/.exec(
      run.stdout,
    );
    await expectKept({ kafka, registry, database });

    run.child.kill("SIGKILL");
    const ports = [...run.stdout.matchAll(/port (\d+), pid/g)].map(([, port]) => Number(port));
    await expect
      .poll(() => Promise.all(ports.map(accepts)), { timeout: 30_000 })
      .toEqual([false, false, false]);
  },
);

test.skipIf(!canLaunch)("a taken port gets one line that names it", async () => {
  const holder = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void holder.close());
  await once(holder, "listening");
  const { port } = holder.address();
  const run = command(["--data", folder(), "--postgres-port", String(port)]);
  expect(await run.exit).toBe(1);
  expect(run.stderr).toMatch(new RegExp(`^Postgres cannot listen on 127.0.0.1:${port}: it is taken.*\n$`));
});

test.skipIf(process.platform === "win32")("missing programs get one line that names them", async () => {
  const empty = folder();
  const run = command(["--data", empty], { PATH: empty, XDG_CACHE_HOME: empty });
  expect(await run.exit).toBe(1);
  expect(run.stderr).toMatch(/^The launcher needs Java 17 or later, Maven.*\n$/);
});
