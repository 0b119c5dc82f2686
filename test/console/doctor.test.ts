import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { stranger } from "../log/stranger.ts";
import { startMemoryModel } from "../support/memory-model.ts";
import { onPath } from "../support/programs.ts";
import { services } from "../support/services.ts";
import { onbook, Stack } from "../support/stack.ts";

async function doctor(...args: string[]) {
  const { code, stdout } = await onbook(["doctor", "--json", ...args], { env: { OPENAI_API_KEY: "dummy" } });
  const findings = JSON.parse(stdout).findings.map(({ check, level, message }) => [
    check,
    `${level}: ${message}`,
  ]);
  return { code, ...Object.fromEntries(findings) };
}
const like = (pattern: RegExp) => expect.stringMatching(pattern);

test("with nothing set up, all is well", async () => {
  expect(await doctor()).toEqual({
    code: 0,
    data: like(/^ok/),
    model: like(/^ok: rules/),
    running: like(/^skipped: .*onbook up/),
  });
});

test("each thing that is out of reach is named, with its flag, and without its password", async () => {
  const model = await startMemoryModel(() => ({ status: 401 }));
  onTestFinished(() => model.close());
  const found = await doctor(
    ...[
      "--kafka",
      "127.0.0.1:1",
      "--registry",
      "http://127.0.0.1:1",
      "--database",
      "postgres://me:hunter2@127.0.0.1:1/db",
    ],
    ...["--memory-model", "openai:small", "--memory-url", model.url, "--data", import.meta.filename],
  );
  expect(found).toMatchObject({
    code: 1,
    data: like(/^error: .*--data/),
    kafka: like(/^error: .*--kafka/),
    registry: like(/^error: .*--registry/),
    database: like(/^error: .*--database/),
    model: like(/^error: .*401.*key/),
  });
  expect(JSON.stringify(found)).not.toContain("hunter2");
});

test.skipIf(!services)(
  "real services pass, a topic that forgets draws a warning, and nothing is created",
  async () => {
    const stack = Stack.forTest("kafka");
    const other = stranger({ prefix: stack.prefix, partitions: 1 });
    const forgetful = {
      topic: other.name("agent.steps"),
      numPartitions: 1,
      configEntries: [{ name: "retention.ms", value: "604800000" }],
    };
    await (await other.admin()).createTopics({ topics: [forgetful], waitForLeaders: false });
    await doctor(...stack.addresses);
    expect(await doctor(...stack.addresses)).toMatchObject({
      code: 0,
      kafka: like(/^ok/),
      topics: like(/^ok: 1 of 7/),
      registry: like(/^ok/),
      retention: like(/^warning: .*7 days.*retention\.ms to -1/),
      database: like(/^ok: .*is created on start/),
    });
  },
);

test.skipIf(!onPath("promtool"))("every alert fires in its fault, and none before", () => {
  const cwd = new URL("../../infra/monitoring", import.meta.url);
  for (const args of [
    ["check", "config", "prometheus.yml"],
    ["test", "rules", "alerts.test.yml"],
  ]) {
    const { status, stdout, stderr } = spawnSync("promtool", args, {
      cwd,
      encoding: "utf8",
      env: { PATH: process.env.PATH },
    });
    expect(status, stdout + stderr).toBe(0);
  }
});
