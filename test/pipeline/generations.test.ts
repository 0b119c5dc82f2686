import { makeEvent } from "@onbook/schemas";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { acted, failingRun, observed, started } from "../support/events.ts";
import { logOf, readTopic } from "../support/log.ts";
import { startMemoryModel } from "../support/memory-model.ts";
import { eventually, MODES, Onbook, onbook, Stack } from "../support/stack.ts";

describe.each(MODES)("%s", (mode) => {
  const stack = new Stack(mode);
  const json = async (...args: string[]) => JSON.parse(await stack.cli(...args, "--json"));
  const refusal = async (...args: string[]) => {
    const { code, stderr } = await onbook([...args, "--url", stack.url]);
    expect(code).toBe(1);
    return stderr.trim().split("\n").at(-1);
  };
  beforeAll(async () => {
    await stack.start("up");
    const old = failingRun("old", 3).map((event) => ({ ...event, at: Date.UTC(2020, 0, 1) }));
    await stack.publish([
      ...failingRun("red", 4, { labels: { team: "red" } }),
      ...failingRun("a/b c", 3),
      ...old,
    ]);
  });
  afterAll(() => stack.stop());

  test("bank --at shows a bank as it stood", async () => {
    const cites = async (at: string) =>
      (await json("bank", "red", "--at", at)).procedural.map((entry) => entry.cites);
    expect([await cites("1"), await cites("2"), await cites("4")]).toEqual([[], [[2]], [[2, 3, 4]]]);
    expect(await stack.cli("bank", "a/b c")).toContain("You must not edit the Makefile.");
    expect(await refusal("bank", "red", "--at", "9")).toBe('onbook: Run "red" has no step 9. Its last is 4.');
    expect(await refusal("bank", "nobody")).toMatch(/There is no run "nobody"/);
  });

  test("a replay reviews again under other settings, and leaves live banks and agents alone", async () => {
    const before = await json("bank", "red");
    const { runs } = await json("replay", "--into", "quiet", "--label", "team=red", "--arm", "off");
    expect(runs).toMatchObject([{ id: "red", covered: 4, reminders: 0 }]);

    expect(await json("diff", "quiet")).toMatchObject({
      runCount: 1,
      a: { generation: "live", reminded: 2, silent: 2, entries: 2 },
      b: { generation: "quiet", reminded: 0, skipped: 4, entries: 0 },
    });
    expect(await stack.cli("diff", "live", "quiet", "--run", "red")).toMatch(
      /^3 +≠ +reminded: `make`.* skipped$/m,
    );
    expect(await json("bank", "red")).toEqual(before);
    expect(await json("bank", "red", "--generation", "quiet")).toEqual({
      status: "",
      knowledge: [],
      procedural: [],
    });
    expect(await readTopic(await logOf(stack), "agent.reminders")).toEqual([]);
  });

  test("a replay under the same settings gives the same banks, for runs chosen by time", async () => {
    expect((await json("replay", "--into", "same", "--until", "2021-01-01")).runs).toMatchObject([
      { id: "old" },
    ]);
    const recent = await json("replay", "--into", "same", "--since", "1h");
    expect(recent.runs.map((run) => run.id).sort()).toEqual(["a/b c", "red"]);
    const { a, b } = await json("diff", "same");
    expect(b).toEqual({ ...a, generation: "same" });
    expect(await json("bank", "red", "--generation", "same")).toEqual(await json("bank", "red"));
  });

  test("a replay asks before it spends, and says why it cannot go on", async () => {
    const model = await startMemoryModel();
    onTestFinished(model.close);
    const paid = ["replay", "--into", "paid", "--run", "red", "--memory-model", "anthropic:claude-opus-4-6"];
    expect(await refusal(...paid, "--memory-url", model.url)).toMatch(
      /4 steps again takes about .* or \$0\.\d+.*--yes/,
    );
    expect(model.requests).toEqual([]);
    await stack.cli(...paid, "--memory-url", model.url, "--yes");
    expect((await json("diff", "paid")).b.costUsd).toBeGreaterThan(0);

    expect(await refusal("replay", "--into", "paid")).toMatch(/made with other settings/);
    expect(await refusal("replay", "--into", "live")).toMatch(/must not be "live"/);
    expect(await refusal("replay", "--into", "x", "--label", "team=none")).toMatch(
      /No run with a step matches/,
    );
    expect(await refusal("replay", "--into", "x", "--memory-model", "recorded:x.json")).toMatch(
      /Every review failed/,
    );
    expect(await refusal("diff", "missing")).toMatch(/There is no generation "missing"/);
  });

  test("forget removes a run and its sub-agents, from later events and rebuilds too", async () => {
    await stack.publish([...failingRun("gone", 3), ...failingRun("gone-child", 3, { parentRunId: "gone" })]);
    await stack.cli("replay", "--into", "also", "--run", "gone");
    expect(await json("forget", "gone")).toEqual({ runs: ["gone", "gone-child"] });
    await stack.publish([observed("gone", 4)]);

    const listed = async () => (await json("runs")).runs.map((run) => run.id).sort();
    expect(await listed()).toEqual(["a/b c", "old", "red"]);
    expect(await json("rebuild", "--verify")).toMatchObject({ differences: [] });
    await stack.cli("rebuild");
    expect(await listed()).toEqual(["a/b c", "old", "red"]);
    expect(JSON.stringify(await stack.api("/generations"))).not.toContain("also");
  });

  test("tail follows a run, and shows its escape codes as text", async () => {
    const tail = new Onbook(["tail", "loud", "--url", stack.url]);
    onTestFinished(() => tail.stop().then(() => {}));
    await eventually(() => expect(tail.stderr).toContain("Following"));
    const ended = makeEvent("RunEnded", { runId: "loud", at: 1, reason: "finished" });
    await stack.publish([
      started("other"),
      started("loud", { task: "\u001b[2Jwipe" }),
      observed("loud", 1),
      ended,
    ]);
    await eventually(() => expect(tail.stdout).toMatch(/loud +silent +step 1/));
    expect(tail.stdout).toContain("started    \\u001b[2Jwipe");
    expect(tail.stdout).not.toContain("other");
  });

  test("a lesson is said once, also after a reload, and a replay chooses which lessons it has", async () => {
    const labels = { shop: "lessons" };
    const toolCalls = [{ id: "c", name: "get_user", arguments: "{}" }];
    const lookUp = (runId: string, n: number, more = {}) => [
      acted(runId, n - 1, { toolCalls }),
      observed(runId, n, more),
    ];
    const opening = (runId: string, more = {}) => [
      started(runId, { labels }),
      observed(runId, 1, more),
      ...lookUp(runId, 2, more),
    ];
    await stack.publish(opening("before"));
    const content = "Look-ups by email return closed accounts too.";
    const { id } = await stack.api("/lessons", { content, labels, when: { tool: "^get_user$" } });

    await stack.publish(opening("imported", { imported: true }));
    const objection = { step: 1, outcome: "objected", cites: [id], lessonsSeen: [id] };
    expect((await stack.api("/runs/imported/checks")).checks).toMatchObject([objection]);

    // A run that has ended leaves the coach's memory, so its next step loads it from the tables.
    await stack.publish([
      ...opening("after"),
      makeEvent("RunEnded", { runId: "after", at: 1, reason: "idle" }),
    ]);
    await stack.publish(lookUp("after", 3));
    expect((await stack.api("/runs/after/reviews")).reviews.slice(-2)).toMatchObject([
      { reminder: `Your team has noted: ${content}`, cites: [id], lessonsSeen: [id] },
      { verdict: "silent", lessonsSeen: [] },
    ]);

    const examples = await stack.cli("export", "after", "--format", "chat");
    expect(examples).toContain(`[${id}] (written by an operator) ${content}`);

    const spokenIn = async (into: string, settings: object) => {
      const runs = ["before", "after"];
      const { offsets } = await stack.api("/replays", {
        ...{ generation: into, runs },
        settings: { check: "never", ...settings },
      });
      return eventually(async () => {
        const progress = await stack.api("/progress", { runs, offsets, generation: into });
        expect(progress).toMatchObject({ projected: true, runs: [{ settled: true }, { settled: true }] });
        return progress.runs
          .filter((run) => run.reminders > 0)
          .map((run) => run.id)
          .sort();
      });
    };
    const asked = {
      past: {},
      now: { lessonsAsOf: "now" },
      off: { lessons: "off" },
      paper: { preset: "paper" },
    };
    expect(
      await Promise.all(Object.entries(asked).map(([into, settings]) => spokenIn(into, settings))),
    ).toEqual([["after"], ["after", "before"], [], []]);
  });
});
