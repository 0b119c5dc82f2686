import { readdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { prefixed } from "@onbook/log";
import { rebuild, rebuildShare, verify } from "@onbook/projector";
import { differences, readDigest } from "@onbook/store";
import { describe, expect, test } from "vitest";
import { KafkaClient } from "../../packages/log/src/kafka/client.ts";
import { acted, failingRun, observed, started } from "../support/events.ts";
import { logOf, readTopic, tablesOf } from "../support/log.ts";
import { services } from "../support/services.ts";
import { eventually, onbook, Stack } from "../support/stack.ts";

const RUNS = Array.from({ length: 8 }, (_, n) => failingRun(`run-${n}`, 6)).flat();

/** What a retention does, at once. */
async function deleteStepsBefore({ prefix }: Stack, offset: number) {
  const done = new AbortController();
  const admin = new KafkaClient({ ...services, prefix, partitions: 1 }).open(done.signal).admin();
  await admin.connect();
  await admin.fetchTopicOffsets(prefixed(prefix, "agent.steps"));
  const partitions = [{ partition: 0, offset: `${offset}` }];
  await admin
    .deleteTopicRecords({ topic: prefixed(prefix, "agent.steps"), partitions })
    .finally(() => done.abort());
}

describe.skipIf(!services)("on Kafka", () => {
  const command = async (stack: Stack, ...flags: string[]) => {
    const { code, stdout } = await onbook(["rebuild", "--json", ...stack.addresses, ...flags]);
    return { code, ...JSON.parse(stdout) };
  };

  test("dropped tables come back with the same rows, while steps keep arriving", {
    timeout: 120_000,
  }, async () => {
    const stack = Stack.forTest("kafka");
    await stack.start("up");
    await stack.publish(RUNS);
    const [log, tables] = [await logOf(stack), await tablesOf(stack)];
    const before = await readDigest(tables);

    let steps = 0;
    let arriving = true;
    const agent = (async () => {
      for (; arriving; await sleep(20)) await log.publish([observed("busy", ++steps), acted("busy", steps)]);
    })();
    await tables.script(`drop schema ${tables.schema} cascade`);
    expect(await command(stack, "--processes", "2")).toMatchObject({ code: 0 });
    expect(await command(stack, "--verify")).toMatchObject({ code: 0, differences: [] });
    arriving = false;
    await agent;
    await stack.settled(["busy"], await log.ends("agent.steps"));

    const changed = differences(before, await readDigest(tables)).filter(({ table }) => table !== "activity");
    expect(new Set(changed.map(({ key }) => key))).toEqual(new Set(["busy"]));
    expect(await stack.api("/runs/busy")).toMatchObject({ observed: steps, covered: steps });
    const reviews = await readTopic(log, "memory.reviews");
    expect(reviews.reduce((sum, review) => sum + review.lastStep - review.firstStep + 1, 0)).toBe(48 + steps);
  });

  test("--verify names what differs, and a rebuild mends it and keeps users' views", async () => {
    const stack = Stack.forTest("kafka");
    await stack.start("up");
    await stack.publish(RUNS);
    const tables = await tablesOf(stack);
    await tables.script(`update mutations set content = 'tampered' where run_id = 'run-1' and sequence = 1;
      delete from steps where run_id = 'run-2' and number = 3;
      insert into ledger values ('hash', 'just-delivered', 'run-3', 'text', 'stay');
      create view mine as select count(*) from steps; grant select on steps to public`);

    expect(await command(stack, "--verify")).toMatchObject({
      code: 1,
      differences: [
        { table: "steps", key: "run-2", liveRows: 5, rebuiltRows: 6 },
        { table: "mutations", key: "run-1" },
      ],
    });
    await command(stack);
    expect(await tables.query("select review_id from ledger")).toEqual([{ review_id: "just-delivered" }]);
    expect(await command(stack, "--verify")).toMatchObject({ code: 0, differences: [] });
    expect(
      await tables.query(
        "select count, has_table_privilege('public', 'steps', 'select') as granted from mine",
      ),
    ).toEqual([{ count: 48, granted: true }]);
  });

  test("a run that outlasts its first records stays whole, and keeps its numbers even if the tables are lost", {
    timeout: 180_000,
  }, async () => {
    const stack = Stack.forTest("kafka");
    await stack.start("up", ["--partitions", "1", "--unload-after", "1ms"]);
    await stack.api("/modes", { label: "a=b", mode: "off" });
    await stack.publish([started("long", { owner: "team:red" })]);
    for (const n of [1, 2, 3, 4, 5]) await stack.publish([observed("long", n)]);
    await stack.publish([started("new"), acted("new", 1)]);
    await deleteStepsBefore(stack, 5);

    const [log, tables] = [await logOf(stack), await tablesOf(stack)];
    const job = { log, database: tables, onProgress: () => {} };
    const before = await readDigest(tables);
    await tables.script("delete from actions where run_id = 'new'");
    expect(await verify(job)).toMatchObject({ keptRuns: 1, differences: [{ table: "actions", key: "new" }] });
    await rebuildShare(job, { number: 1, of: 1 });
    expect(await rebuild(job)).toMatchObject({ keptRuns: 1 });
    expect(differences(before, await readDigest(tables))).toEqual([]);

    await tables.script(`drop schema ${tables.schema} cascade`);
    expect(await command(stack)).toMatchObject({ code: 0 });
    await stack.publish([observed("long", 6)]);
    expect(await tables.query("select step, step_id from bi_steps order by step")).toEqual(
      [4, 5, 6].map((n) => ({ step: n, step_id: `s${n}` })),
    );
    expect((await readTopic(await logOf(stack), "agent.reminders")).at(-1)).toMatchObject({
      stepIds: ["s6"],
    });
    // The coach's report went with the tables, and a replay waits for its reviews only if it knows of a coach.
    await eventually(async () =>
      expect(await stack.api("/progress", {})).toMatchObject({ coachRunning: true }),
    );
    await stack.cli("replay", "--into", "again", "--yes");
    expect(
      await tables.query("select last_step from bi_reviews where generation = 'again' order by 1"),
    ).toEqual([4, 5, 6].map((n) => ({ last_step: n })));
  });

  test("a rebuild that was cut short resumes, the old tables serve meanwhile, and a share does only its part", async () => {
    const stack = Stack.forTest("kafka");
    await stack.start("up");
    await stack.publish(RUNS);
    const [log, database] = [await logOf(stack), await tablesOf(stack)];
    const cutShort = (done: number) => {
      if (done > 0) throw new Error("cut short");
    };
    await expect(rebuild({ log, database, onProgress: cutShort })).rejects.toThrow("cut short");
    expect((await stack.api("/runs")).runs).toHaveLength(8);

    const before = await readDigest(database);
    expect((await command(stack)).resumedAt).toBeGreaterThan(0);
    expect(differences(before, await readDigest(database))).toEqual([]);

    const share = await rebuildShare({ log, database, onProgress: () => {} }, { number: 2, of: 3 });
    const projected = await database.query(`select distinct partition from ${database.schema}_rebuild.runs`);
    expect(share).toEqual([1]);
    expect(projected).toEqual([{ partition: 1 }]);
  });
});

test("embedded tables that are missing or damaged are rebuilt at the next start", {
  timeout: 180_000,
}, async () => {
  const stack = Stack.forTest("embedded");
  let up = await stack.start("up");
  await stack.publish(RUNS);
  const look = async () => [
    await stack.api("/runs"),
    await stack.api("/runs/run-3/steps"),
    await stack.api("/runs/run-3/bank"),
  ];
  const before = await look();
  const second = await onbook(["up", "--data", stack.data]);
  expect(second).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^onbook: Another Onbook is using .*\n$/),
  });

  const tables = join(stack.data, "tables");
  const emptyOwnTables = () => {
    // Postgres numbers the files of users' tables from 16384. It reads an empty one as a table without rows.
    const files = readdirSync(join(tables, "base"), { recursive: true }).map((name) =>
      join(tables, "base", `${name}`),
    );
    const own = files.filter((file) => statSync(file).isFile() && Number(file.split("/").at(-1)) >= 16384);
    const largest = own.sort((a, b) => statSync(b).size - statSync(a).size).slice(0, 4);
    for (const file of largest) truncateSync(file);
  };
  for (const damage of [emptyOwnTables, () => rmSync(tables, { recursive: true })]) {
    await up.stop();
    damage();
    up = await stack.start("up");
    expect(await look()).toEqual(before);
  }

  await up.stop();
  const offline = await onbook(["rebuild", "--verify", "--data", stack.data]);
  expect(offline).toMatchObject({ code: 0, stdout: expect.stringContaining("no differences") });
});
