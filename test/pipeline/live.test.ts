import { readCoaches } from "@onbook/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { acted, observed, started } from "../support/events.ts";
import { logOf, readTopic, tablesOf } from "../support/log.ts";
import { type Script, SILENT, startMemoryModel } from "../support/memory-model.ts";
import { services } from "../support/services.ts";
import { eventually, MODES, Stack } from "../support/stack.ts";

async function modelFlags(script: Script) {
  const model = await startMemoryModel(script);
  onTestFinished(model.close);
  const flags = [
    "--memory-model",
    "anthropic:claude-opus-4-6",
    "--memory-url",
    model.url,
    "--preset",
    "paper",
  ];
  return { model, flags };
}

test.skipIf(!services)(
  "a third coach joins, and no model call is repeated on the partitions that stay",
  { timeout: 120_000 },
  async () => {
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    const { model, flags } = await modelFlags(() => released.then(() => SILENT));
    const stack = Stack.forTest("kafka");
    const startCoach = () => stack.start("coach", flags.with(-1, "lean"));
    await stack.start("projector");
    await Promise.all([stack.start("console"), startCoach(), startCoach()]);
    const [log, tables] = [await logOf(stack), await tablesOf(stack)];
    const shared = (counts: number[]) =>
      eventually(async () => {
        const owned = (await readCoaches(tables))
          .map((coach) => coach.partitions)
          .sort((a, b) => a.length - b.length);
        expect([owned.map((each) => each.length), owned.flat().sort()]).toEqual([counts, [0, 1, 2, 3]]);
      });
    await shared([2, 2]);

    const ids = Array.from({ length: 16 }, (_, n) => `run-${n}`);
    await log.publish(ids.flatMap((id) => [started(id), observed(id, 1)]));
    await eventually(() => expect(model.requests).toHaveLength(ids.length));
    await startCoach();
    await shared([1, 1, 2]);
    release();
    await stack.settled(ids);

    const callsFor = (id: string) =>
      model.requests.filter(({ prompt }) => prompt.includes(`of ${id}.`)).length;
    const repeated = ids.filter((id) => callsFor(id) > 1);
    expect(new Set(ids.map((id) => log.partitionOf(id))).size).toBe(4);
    expect(new Set(repeated.map((id) => log.partitionOf(id))).size).toBe(1);
    expect(await readTopic(log, "memory.reviews")).toHaveLength(ids.length);
  },
);

describe.each(MODES)("%s", (mode) => {
  test("200 runs on one partition are all under review at once", async () => {
    // No answer comes until all have asked, which holds however slow the machine is.
    let release = () => {};
    const all = new Promise<void>((resolve) => (release = resolve));
    const { model, flags } = await modelFlags(async () => {
      if (model.mostAtOnce === 200) release();
      await all;
      return SILENT;
    });
    const stack = Stack.forTest(mode);
    await stack.start("up", [...flags, "--partitions", "1"]);
    const ids = Array.from({ length: 200 }, (_, n) => `run-${n}`);
    await stack.publish(ids.flatMap((id) => [started(id), observed(id, 1)]));

    expect(model.mostAtOnce).toBe(200);
    expect((await stack.api("/runs?limit=500")).runs.map((run) => run.silent)).toEqual(ids.map(() => 1));
  });

  test("after kill -9 in mid-review, each step has one verdict and the bank is whole", {
    timeout: 120_000,
  }, async () => {
    let hangAt = 3;
    const { model, flags } = await modelFlags(({ step, tools }) => {
      if (tools.length === 0) return step === hangAt ? { hang: true } : SILENT;
      const save = (tool: string) => ({
        name: `memory_save_${tool}`,
        arguments: { content: `${tool} ${step}` },
      });
      return { calls: [save("knowledge"), save("procedural")] };
    });
    const stack = Stack.forTest(mode);
    if (mode === "kafka") await stack.start("projector").then(() => stack.start("console"));
    const service = mode === "kafka" ? "coach" : "up";
    const coach = await stack.start(service, flags);

    const ids = ["a", "b", "c", "d", "e"];
    const step = (n: number) =>
      ids.flatMap((id) => [n === 1 ? started(id) : acted(id, n - 1), observed(id, n)]);
    for (const n of [1, 2]) await stack.publish(step(n));
    await stack.api("/events", { events: step(3) });
    const deciding = () =>
      model.requests.filter((request) => request.step === 3 && request.tools.length === 0);
    await eventually(() => expect(deciding()).toHaveLength(ids.length));
    await coach.stop("SIGKILL");

    hangAt = 0;
    await stack.start(service, flags);
    await stack.settled(ids);
    await stack.publish(step(4));

    const reviews = await readTopic(await logOf(stack), "memory.reviews");
    for (const id of ids) {
      const own = reviews.filter((review) => review.runId === id);
      expect(own.map(({ firstStep, lastStep, verdict }) => [firstStep, lastStep, verdict])).toEqual(
        [1, 2, 3, 4].map((n) => [n, n, "silent"]),
      );
      const bank = await stack.api(`/runs/${id}/bank`);
      for (const kind of ["knowledge", "procedural"]) {
        expect(bank[kind].map((entry) => entry.content)).toEqual([1, 2, 3, 4].map((n) => `${kind} ${n}`));
      }
    }
  });

  test("the demo's agents are reminded of what they forgot, and Onbook keeps serving", async () => {
    const stack = Stack.forTest(mode);
    const up = await stack.start("up", ["--demo", "--memory-url", "http://127.0.0.1:1"], {
      ANTHROPIC_API_KEY: "dummy",
    });
    await eventually(() => expect(up.stdout).toContain(`ANTHROPIC_BASE_URL=${stack.gatewayUrl}`));
    expect(up.stdout).toMatch(/model is scripted/);
    expect(up.stdout).toMatch(/build-\w+ +reminded .*`sh build.sh` has now failed the same way 2 times/);
    expect(up.stdout).toMatch(/migrate-\w+ +reminded .*after `rm db.lock`/);
    expect(up.stdout).toMatch(/The bank of tests-\w+[^─]*Do not change test.sh/);
    expect(up.stdout).toMatch(/refund-\w+ +objected .*`A-1074` appears nowhere/);
    expect(up.stdout).toMatch(/later-\w+ +objected .*from lesson L\w+: .*`checksum`.*`cksum`/);
    expect(up.stdout).not.toMatch(/later-\w+ +failure/);

    const { runs } = await stack.api("/runs");
    const summary = runs.map((run) => [run.labels.agent, run.steps, run.reminded, run.failed, run.endReason]);
    expect(summary.sort()).toEqual([
      ["app", 4, 0, 0, "finished"],
      ["build", 7, 1, 0, "finished"],
      ["data", 4, 0, 0, "finished"],
      ["docs", 4, 0, 0, "finished"],
      // The same script as the three before it, less the call that failed.
      ["later", 3, 0, 0, "finished"],
      ["migrate", 8, 1, 0, "finished"],
      ["refund", 4, 0, 0, "finished"],
      ["tests", 6, 0, 0, "finished"],
    ]);
    const { steps } = await stack.api(`/runs/${runs.find((run) => run.labels.agent === "refund").id}/steps`);
    // The agent's last look is at the file of refunds that were really paid.
    expect(steps.at(-1).observation).toMatchObject([{ text: "A-1047,49" }]);
    expect(await up.stop("SIGINT")).toBe(0);
    expect(up.stderr.replace(/^.*"A lesson is .*\n/gm, "")).toBe("");
  });
});
