import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { stranger } from "../log/stranger.ts";
import { observed } from "../support/events.ts";
import { logOf, readTopic, tablesOf } from "../support/log.ts";
import { services } from "../support/services.ts";
import { eventually, onbook, PATIENT, Stack, withDefaults } from "../support/stack.ts";

async function refusal(...args: string[]) {
  const { code, stderr } = await onbook(args, { env: PATIENT });
  expect({ code, lines: stderr.trimEnd().split("\n").length }, stderr).toEqual({ code: 1, lines: 1 });
  return stderr;
}

test("a bad flag, file or address gets one line and a non-zero exit", { timeout: 120_000 }, async () => {
  const { data } = Stack.forTest("embedded");
  const taken = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void taken.close());
  const up = ["up", "--data", data];
  expect(await refusal(...up, "--wait", "sometimes")).toMatch(/--wait.*never.*cue.*always/);
  expect(await refusal(...up, "--host", "0.0.0.0")).toMatch(/needs --token/);
  expect(await refusal(...up, "--kafka", "127.0.0.1:1")).toMatch(/Add --registry and --database/);
  expect(await refusal(...up, "--memory-model", `recorded:${join(data, "none.json")}`)).toMatch(/none\.json/);
  expect(await refusal(...up, "--gateway-port", `${taken.address().port}`)).toMatch(/Change --gateway-port/);
  expect(await refusal("runs")).toMatch(/Cannot reach Onbook at http:\/\/127.0.0.1:1/);
  expect(await refusal("rebuild", "--data", join(data, "none"))).toMatch(/holds no embedded log/);
});

describe.skipIf(!services)("on Kafka", () => {
  test.each([
    ["--kafka", "127.0.0.1:1"],
    ["--registry", "http://127.0.0.1:1"],
    ["--database", "postgres://user:hunter2@127.0.0.1:1/db"],
  ])("a wrong %s is named, without its password", async (flag, address) => {
    const stack = Stack.forTest("kafka");
    const line = await refusal("up", "--data", stack.data, ...withDefaults(stack.addresses, [flag, address]));
    expect(line).toContain(flag);
    expect(line).not.toContain("hunter2");
  });

  test("an undecodable record goes to the dead letters with its bytes, and the partition moves on", async () => {
    const stack = Stack.forTest("kafka");
    await stack.start("up", ["--partitions", "1"]);
    const other = stranger({ prefix: stack.prefix, partitions: 1 });
    await (await other.producer()).send({
      topic: other.name("agent.steps"),
      messages: [{ key: "a", value: "not Avro" }],
    });
    await stack.publish([observed("a", 1)]);

    expect(await stack.api("/runs/a")).toMatchObject({ covered: 1 });
    const [letter, ...more] = await readTopic(await logOf(stack), "onbook.dead-letters");
    expect(letter).toMatchObject({ topic: "agent.steps", offset: 0, value: Buffer.from("not Avro") });
    expect(more).toEqual([]);
    const tables = await tablesOf(stack);
    await eventually(async () =>
      expect(await tables.query("select reason, value from dead_letters")).toEqual([
        { reason: letter.reason, value: letter.value },
      ]),
    );
  });
});
