import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deadLetter } from "@onbook/log";
import { makeEvent } from "@onbook/schemas";
import { describe, expect, onTestFinished, test } from "vitest";
import { Agent, remindersIn } from "../gateway/agent.ts";
import { acted, failingRun, observed, started } from "../support/events.ts";
import { logOf, readTopic, tablesOf } from "../support/log.ts";
import { startProvider } from "../support/provider/index.ts";
import { filesHolding } from "../support/search-bytes.ts";
import { eventually, MODES, onbook, Stack } from "../support/stack.ts";

const MARKER = "Zq7Xv3Kj9Wp5Yh2Qx8Jz";
const KEPT = "Vk4Qz8Xj2Hw6Zy9Kq3Wv";
const SECOND = "Jx6Zw2Qv9Ky4Xq7Hz5Pj";
const FAILURE = `Exit code 1\nError: cannot reach ${MARKER}`;

/** A step that is long enough for Postgres to compress it. */
const longStep = (runId: string, n: number, marker: string) =>
  observed(runId, n, { observation: [{ speaker: "tool", text: `${marker} ${"padding ".repeat(2000)}` }] });

const listed = async (stack: Stack) => (await stack.api("/runs")).runs.map((run) => run.id).sort();

describe.each(MODES)("%s", (mode) => {
  test("a forgotten run's text is gone, and its agents carry on unobserved", {
    timeout: 240_000,
  }, async () => {
    const provider = await startProvider(({ turn }) => ({
      thinking: `Turn ${turn} of ${MARKER}.`,
      toolCalls: [{ name: "bash", input: { command: `cat ${MARKER}` } }],
    }));
    onTestFinished(() => provider.stop());
    const stack = Stack.forTest(mode);
    const flags = ["--anthropic-upstream", provider.url, "--memory-model", "rules", "--wait", "always"];
    let up = await stack.start("up", flags);

    // One agent names its run, and the other is known by its history alone.
    const headers = {
      "x-api-key": "dummy",
      "anthropic-version": "2023-06-01",
      "x-onbook-labels": `customer=${MARKER}`,
    };
    const agents = [{ ...headers, "x-onbook-run": "named" }, headers].map(
      (own) => new Agent("messages", stack.gatewayUrl, own),
    );
    for (const agent of agents) {
      agent.fields.max_tokens = 1000;
      await agent.say(`Help ${MARKER}. Never tell ${MARKER} the price.`);
      for (let turn = 0; turn < 4; turn++) await agent.say(FAILURE);
      expect(remindersIn(provider.requests.at(-1)).join()).toContain(MARKER);
    }
    const note = {
      commandId: "c1",
      at: Date.now(),
      kind: "knowledge" as const,
      content: `Note of ${MARKER}`,
    };
    await stack.publish([
      started("child", { parentRunId: "named", task: MARKER, policy: MARKER }),
      longStep("child", 1, MARKER),
      makeEvent("EntryAddRequested", { runId: "child", ...note }),
      ...[started("other"), longStep("other", 1, KEPT), ...failingRun("bystander", 3)],
    ]);
    await eventually(async () => expect(await stack.cli("bank", "child")).toContain(`Note of ${MARKER}`));
    await stack.publish([observed("child", 2)]);
    const refused = {
      offset: 0,
      reason: `No ${MARKER}.`,
      key: Buffer.from("child"),
      value: Buffer.from(MARKER),
    };
    const writer = await logOf(stack);
    await writer.publish([deadLetter({ topic: "agent.steps", partition: 0 }, refused, "test", Date.now())]);
    await writer.close();
    await eventually(async () => expect(JSON.stringify(await stack.api("/dead-letters"))).toContain(MARKER));
    const forkedFrom = { runId: "child", stepId: "s2" };
    await stack.publish([started("fork", { forkedFrom, task: MARKER }), observed("fork", 1)]);
    expect(await stack.cli("bank", "fork")).toContain(MARKER);
    if (mode === "embedded")
      expect(filesHolding(stack.data, MARKER).join()).toMatch(/(?=.*log\.db)(?=.*pg_wal)/);

    const byLabel = ["forget", "--label", `customer=${MARKER}`];
    const plan = JSON.parse(await stack.cli(...byLabel, "--dry-run", "--json"));
    expect(plan).toEqual({
      runs: ["named", expect.stringMatching(/^run-/), "child"],
      forks: ["fork"],
      steps: 12,
    });
    expect(await onbook([...byLabel, "--url", stack.url])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Nothing was done; pass --yes"),
    });
    expect(await listed(stack)).toHaveLength(6);
    expect(await stack.cli(...byLabel, "--yes")).toContain(
      mode === "embedded"
        ? "No file in the data folder holds the text"
        : "Kafka will never remove the records",
    );

    const tables = mode === "kafka" ? await tablesOf(stack) : null;
    const expectErased = async () => {
      expect(await listed(stack)).toEqual(["bystander", "fork", "other"]);
      expect(filesHolding(stack.data, MARKER)).toEqual([]);
      const names = await tables?.query("select tablename from pg_tables where schemaname = $1", [
        tables.schema,
      ]);
      for (const { tablename } of names ?? [])
        expect(
          await tables.query(`select * from ${tablename} t where t::text ilike $1`, [`%${MARKER}%`]),
        ).toEqual([]);
    };
    await expectErased();
    if (mode === "embedded") {
      // The search does see through Postgres's compression: it finds a step that stays, and that is stored compressed.
      const base = join(stack.data, "tables/base");
      const files = filesHolding(base, KEPT).map((name) => readFileSync(join(base, name)));
      expect(files.map((bytes) => bytes.includes("padding ".repeat(50)))).toContain(false);
    }

    // The provider checks the signatures of thinking, which covered the reminders that are now gone.
    for (const agent of agents) await agent.say(FAILURE);
    await up.stop();
    up = await stack.start("up", flags);
    const log = mode === "kafka" ? await logOf(stack) : null;
    const recorded = async () => log && (await readTopic(log, "agent.steps")).length;
    const before = await recorded();
    for (const agent of agents) {
      agent.url = stack.gatewayUrl;
      await agent.say(FAILURE);
      expect(remindersIn(provider.requests.at(-1))).toEqual([]);
    }
    await stack.publish([observed("fork", 2)]);
    expect(await recorded()).toBe(log && before + 1);
    await expectErased();
    expect(await stack.api("/runs/fork")).toMatchObject({ task: "[forgotten]", observed: 2, covered: 2 });
    expect(await stack.cli("rebuild", "--verify")).toContain("no differences");
    if (mode === "kafka") return;

    // Killed once the log has been rewritten or is about to be, and before the tables' files have.
    await stack.publish([started("second"), longStep("second", 1, SECOND)]);
    await stack.api("/runs/second/forget", {});
    const erasing = stack.api("/runs/second/forget", { wait: true }).catch(() => {});
    await eventually(async () => expect(await listed(stack)).not.toContain("second"));
    await up.stop("SIGKILL");
    await erasing;
    await stack.start("up", flags);
    expect(filesHolding(stack.data, SECOND)).toEqual([]);
    await expectErased();
    expect(JSON.stringify(await stack.api("/runs/other/steps"))).toContain(KEPT);
    expect(await stack.cli("rebuild", "--verify")).toContain("no differences");
  });

  test("a retention expires whole runs, keeps their totals, and a rebuild agrees", {
    timeout: 180_000,
  }, async () => {
    const stack = Stack.forTest(mode);
    const up = await stack.start("up", ["--retention", "1m", "--memory-model", "rules", "--partitions", "1"]);
    // One run has been quiet for hours, one began then and is still going, and one is an import.
    const at = Date.now() - 3 * 3_600_000;
    const old = [started("old", { at }), acted("old", 1, { at, usage: { inputTokens: 7, outputTokens: 3 } })];
    const long = [started("long", { at }), observed("long", 1, { at }), observed("long", 2)];
    await stack.publish([...old, ...long, ...failingRun("new", 3)]);
    await eventually(async () => expect(await listed(stack)).toEqual(["long", "new"]));
    expect((await stack.api("/runs/long/steps")).steps).toHaveLength(2);
    await up.stop();

    await stack.start("up", ["--retention", "2s", "--memory-model", "rules"]);
    await eventually(async () => expect(await listed(stack)).toEqual([]));
    const totals = async () => {
      const { buckets: activity } = await stack.api("/activity?range=24h");
      return ["steps", "reminded", "agentTokens"].map((key) =>
        activity.reduce((sum, row) => sum + row[key], 0),
      );
    };
    expect(await totals()).toEqual([5, 1, 10]);
    expect(await stack.cli("rebuild", "--verify")).toContain("no differences");
    await stack.cli("rebuild");
    expect([await listed(stack), await totals()]).toEqual([[], [5, 1, 10]]);
  });
});
