import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startMemoryModel } from "../support/memory-model.ts";
import { eventually, MODES, onbook, Stack } from "../support/stack.ts";
import { claudeSession, DOCUMENTS, folder, parseLines, rollout, save, session, trajectory } from "./files.ts";

describe.each(MODES)("%s", { timeout: 180_000 }, (mode) => {
  const stack = new Stack(mode);
  beforeAll(() => stack.start("up", ["--memory-model", "rules"]));
  afterAll(() => stack.stop());

  const importing = async (text: string, ...args: string[]) =>
    JSON.parse(await stack.cli("import", save(`${mode}.jsonl`, text), "--json", ...args)).runs;
  const exported = async (...args: string[]) => parseLines(await stack.cli("export", ...args));
  const logged = async (run: string) => {
    const response = await fetch(`${stack.url}/api/export?format=events&run=${run}`);
    return parseLines(await response.text()).filter(({ type }) => /^(Run|Step|Outcome)/.test(type));
  };

  test("importing twice adds nothing to the log, and a grown transcript only its new steps", async () => {
    expect(await importing(session("grows", 2))).toMatchObject([{ steps: 2, newSteps: 2 }]);
    const first = await logged("grows");
    expect(first).toHaveLength(7);
    expect(await importing(session("grows", 2))).toMatchObject([{ steps: 2, newSteps: 0 }]);
    expect(await logged("grows")).toEqual(first);

    const [grown] = await importing(session("grows", 4));
    expect(grown).toMatchObject({ steps: 4, newSteps: 2, failedReviews: 0 });
    expect(grown.reminders).toBeGreaterThan(0);
    const added = (await logged("grows")).slice(first.length).map(({ type }) => type);
    expect(added).toEqual(["StepActed", "StepObserved", "StepActed", "StepObserved", "RunEnded"]);
    expect(await stack.api("/runs/grows")).toMatchObject({ steps: 4, observed: 5, covered: 5 });
  });

  test("exports runs with their reminders and outcomes, and imports both formats back to the same steps", async () => {
    const tau = JSON.stringify(DOCUMENTS.tau2);
    await importing(
      `${session("back", 4, "Exit code 2\nno rule \u2028\u009b")}${tau}\n`,
      "--label",
      "set=back",
    );
    const atif = await exported("--label", "set=back");
    const byId = Object.fromEntries(atif.map((run) => [run.session_id, run.extra.onbook]));
    expect(Object.keys(byId).sort()).toEqual(["back", "sim-1"]);
    expect(byId.back.reminders[0].text).toContain("make app");
    expect(byId["sim-1"]).toMatchObject({ reward: 1, task_key: "airline/7", labels: { domain: "airline" } });

    for (const format of ["atif", "events"]) {
      const text = await stack.cli("export", "back", "--format", format);
      await importing(text.replaceAll(/(?<="(?:runId|session_id)":")back/g, format));
      const [copy] = await exported(format);
      expect(copy.steps).toEqual(atif.find((run) => run.session_id === "back").steps);
    }
  });

  test("a forgotten run is in no export, and is not imported again", async () => {
    await importing(session("secret", 2) + session("kept", 1));
    const { offsets } = await stack.api("/events", {
      events: [{ type: "RunForgotten", runId: "secret", at: 1 }],
    });
    await eventually(async () =>
      expect(await stack.api("/progress", { offsets })).toMatchObject({ projected: true }),
    );
    for (const format of ["atif", "events"]) {
      const text = await stack.cli("export", "--format", format);
      expect(text).toContain('"kept"');
      expect(text).not.toContain('"secret"');
    }
    expect(await importing(session("secret", 2))).toEqual([]);
  });

  test("a fork counts only its own steps, and starts with its origin's bank, whenever it is imported", async () => {
    const [task, more, other] = [
      ["You must use Redis.", "Yes."],
      ["Go on.", "Done."],
      ["Undo it.", "Undone."],
    ];
    await importing(rollout(["A"], [task]) + rollout(["B", "A"], [task, more]));
    expect(await stack.api("/runs/B")).toMatchObject({ steps: 1, inputTokens: 100, forkedFromRun: "A" });
    const { content } = parseLines(await stack.cli("export", "B", "--format", "events")).find(
      ({ actor }) => actor === "fork",
    );
    expect(content).toContain("Redis");

    expect(await importing(rollout(["C", "B", "A"], [task, more, other]))).toMatchObject([
      { id: "C", steps: 1 },
    ]);
    expect(await importing(rollout(["B", "A"], [task, more, other]))).toMatchObject([
      { id: "B", steps: 2, newSteps: 1 },
    ]);

    await importing(claudeSession("first", [task]));
    expect(await importing(claudeSession("second", [task, more]))).toMatchObject([
      { id: "second", steps: 1 },
    ]);
  });

  // The rest does not depend on the log.
  if (mode !== "embedded") return;

  test("another run under an id that is taken gets its own, and finds it again", async () => {
    await importing(session("taken", 2));
    const [moved] = await importing(session("taken", 2, "other"));
    expect(moved.id).toMatch(/^taken-\w{8}$/);
    expect(await importing(session("taken", 2, "other"))).toMatchObject([{ id: moved.id, newSteps: 0 }]);
  });

  test("a run that differs from one in the log only in its last step is another, also once both have grown", async () => {
    const secret = `Exit code 2\nsk-ant-api03-${"a1B2".repeat(20)}`;
    const version = (last: string, steps: number) =>
      session("last", steps, secret)
        .replace(/(call_1.*?make) app/, `$1 ${last}`)
        .replace(/(call_1","content":")/, `$1${last} `);
    const cutAtAction = (last: string) => version(last, 2).split("\n").slice(0, -2).join("\n");
    await importing(cutAtAction("a"));
    const [{ id }] = await importing(cutAtAction("b"));
    expect(id).toMatch(/^last-\w{8}$/);
    expect(await importing(version("a", 3))).toMatchObject([{ id: "last", newSteps: 1 }]);
    expect(await importing(version("b", 3))).toMatchObject([{ id, newSteps: 1 }]);
    // The log has the last result with its secret masked.
    expect(await importing(version("b", 3))).toMatchObject([{ id, newSteps: 0 }]);
  });

  test("a session that was rewound doubles nothing, whether it was imported before that or by 0.1.0", async () => {
    const turns = (id: string) => [1, 2, 3].map((n) => [`Do ${n}.`, `${id} did ${n}.`]);
    const rewound = (id: string) => claudeSession(id, turns(id).with(2, [...turns(id)[2], `${id} did 1.`]));
    await importing(claudeSession("early", turns("early").slice(0, 2)));
    expect(await importing(rewound("early"))).toMatchObject([{ steps: 1, newSteps: 1 }]);
    expect(await importing(rewound("early"))).toMatchObject([{ steps: 1, newSteps: 0 }]);
    // 0.1.0 read every line in a row.
    await importing(claudeSession("old", turns("old")));
    expect(await importing(rewound("old"))).toEqual([]);
  });

  test("writes a file a run, inside the folder whatever the id", async () => {
    await importing(JSON.stringify(trajectory({ session_id: "../up" })));
    const out = join(folder, "out");
    await stack.cli("export", "../up", "--out", out);
    const [name] = readdirSync(out);
    expect(name).toMatch(/^_\._up-\w{8}\.json$/);
    expect(JSON.parse(readFileSync(join(out, name as string), "utf8")).session_id).toBe("../up");
  });

  test("cuts a result too large for one request, and masks secrets", async () => {
    const key = `sk-ant-api03-${"a1B2".repeat(20)}`;
    await importing(session("huge", 1, `${key} ${"word ".repeat(4_000_000)}`));
    const text = await stack.cli("export", "huge");
    expect(text).toContain("characters cut");
    expect(text).not.toContain(key);
  });
});

test("shows an estimate and spends nothing on a priced model until told to", async () => {
  const model = await startMemoryModel();
  onTestFinished(() => model.close());
  const stack = Stack.forTest("embedded");
  await stack.start("up", ["--memory-model", "anthropic:claude-opus-4-6", "--memory-url", model.url]);
  const args = ["import", save("paid.jsonl", session("paid", 3)), "--url", stack.url];

  const refused = await onbook(args);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(
    /about \d+ reviews? and [\d,]+ tokens, or \$0\.\d+\. Nothing was done; pass --yes/,
  );
  expect((await stack.api("/runs")).runs).toEqual([]);
  expect(model.requests).toEqual([]);

  expect((await onbook([...args, "--yes"])).code).toBe(0);
  expect(model.requests.length).toBeGreaterThan(0);
  expect((await onbook(args)).code).toBe(0);
});
