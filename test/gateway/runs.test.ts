import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Agent, PATHS, post, remindersIn, working } from "./agent.ts";
import { freshRun, never, openRig, until } from "./rig.ts";

const rig = await openRig();

/** What each run observed, in the order in which the runs began. */
function stories() {
  const ids = new Set(rig.all("RunStarted").map(({ runId }) => runId));
  return [...ids].map((id) =>
    rig.all("StepObserved", id).map((step) => step.observation.map((part) => part.text).join()),
  );
}

describe("a named run", () => {
  test("has its task, policy, labels, task key and a chain of steps", async () => {
    const { gateway } = await rig.given(working);
    const headers = {
      "x-onbook-run": "job-1",
      "x-onbook-labels": "team=a, agent = b=c",
      "x-onbook-task-key": "t1",
    };
    const agent = new Agent("messages", gateway.url, headers);
    agent.fields.system = "Be careful.";
    const replies = [
      await agent.say("<system-reminder>Notice</system-reminder>Fix it"),
      await agent.say("Exit code 2"),
    ];
    await rig.settle(gateway);
    expect(rig.all("RunStarted")).toMatchObject([
      {
        runId: "job-1",
        task: "Fix it",
        policy: "Be careful.",
        origin: "gateway",
        taskKey: "t1",
        labels: { team: "a", agent: "b=c" },
      },
    ]);
    const [first, second] = rig.all("StepObserved");
    expect(second).toMatchObject({
      previousStepId: first?.stepId,
      observation: [{ speaker: "tool", failed: true, exitCode: 2 }],
    });
    expect(rig.all("StepActed").map(({ replyId }) => replyId)).toEqual(replies.map(({ id }) => id));
  });

  test.each([
    [
      "Claude Code",
      (id: string) => ({ "x-claude-code-session-id": id }),
      (id: string, sub: string) => ({ "x-claude-code-session-id": id, "x-claude-code-agent-id": sub }),
    ],
    [
      "Codex",
      (id: string) => ({ "thread-id": id }),
      (id: string, sub: string) => ({ "thread-id": id + sub, "x-codex-parent-thread-id": id }),
    ],
  ])(
    "of %s has its concurrent sub-agents as child runs, each with its own reminders",
    async (_, main, child) => {
      const { gateway, provider } = await rig.given(working);
      const id = randomUUID();
      await new Agent("messages", gateway.url, main(id)).say("Go");
      await Promise.all(
        ["a", "b"].map(async (sub) => {
          const agent = new Agent("messages", gateway.url, child(id, sub));
          for (const text of ["Same task", `REMIND(${sub})`, `${sub} done`]) await agent.say(text);
        }),
      );
      for (const sub of ["a", "b"])
        expect(remindersIn(provider.requests.find((seen) => seen.latest.includes(`${sub} done`)))).toEqual([
          sub,
        ]);
      await rig.settle(gateway);
      expect(rig.all("RunStarted").map(({ parentRunId }) => parentRunId)).toEqual([null, id, id]);
      expect(stories().map((steps) => steps.length)).toEqual([1, 3, 3]);
    },
  );

  test.each([false, true])("survives compaction, which is marked (after a restart: %s)", async (restarts) => {
    const { gateway, another } = await rig.given(working);
    const agent = new Agent("messages", gateway.url, { "x-claude-code-session-id": randomUUID() });
    for (const text of ["Go", "ok"]) await agent.say(text);
    const summarising = agent.fork().hear("ok");
    summarising.history.push({
      role: "user",
      content: "Your task is to create a detailed summary of the conversation so far.",
    });
    await summarising.call();
    if (restarts) await gateway.stop();
    const next = restarts ? await another() : gateway;
    for (const text of ["Summary", "ok"])
      await Object.assign(text === "Summary" ? agent.forget() : agent, { url: next.url }).say(text);
    await rig.settle(next);
    expect(stories()).toEqual([["Go", "ok", "Summary", "ok"]]);
    const steps = rig.all("StepObserved");
    expect(steps.map((step) => step.compaction)).toEqual([false, false, true, false]);
    expect(steps[2]?.previousStepId).toBe(steps[1]?.stepId);
  });

  test("gains no step from side calls or the memory agent's own", async () => {
    const { gateway, provider } = await rig.given(working);
    const id = randomUUID();
    const title = { messages: [{ role: "user", content: "Write a title" }] };
    const url = gateway.url + PATHS.messages;
    await post(url, title, { "x-claude-code-session-id": id });
    await new Agent("messages", gateway.url, { "x-onbook-run": id }).say("Go");
    await post(url, title, { "x-onbook-run": id });
    await post(url, title, { "thread-id": id, "x-codex-turn-metadata": '{"request_kind":"prewarm"}' });
    await post(url, title, { ...freshRun(), "x-onbook-call": "side" });
    await post(url, title, { ...freshRun(), "x-onbook-internal": "memory" });
    expect(provider.requests.at(-1)?.headers).not.toHaveProperty("x-onbook-internal");
    await rig.settle(gateway);
    expect(stories()).toEqual([["Go"]]);
  });

  test("that continues another's history is a fork of it", async () => {
    const { gateway } = await rig.given(working);
    const agent = new Agent("chat", gateway.url, freshRun());
    for (const text of ["Go", "ok"]) await agent.say(text);
    await agent.fork(freshRun()).say("aside");
    await rig.settle(gateway);
    const { runId, stepId } = rig.all("StepObserved")[1] ?? {};
    expect(rig.all("RunStarted").map(({ forkedFrom }) => forkedFrom)).toEqual([null, { runId, stepId }]);
    expect(stories()).toEqual([["Go", "ok"], ["aside"]]);
  });

  test("forks from the newest reply, even while that reply's row is still being written", async () => {
    const { another } = await rig.given(working);
    let writes = 0;
    const query = async (text: string, parameters?: unknown[]) => {
      if (text.includes("insert into replies") && ++writes === 2) await sleep(300);
      return rig.database.query(text, parameters);
    };
    const gateway = await another({}, { database: { ...rig.database, query } as typeof rig.database });
    const agent = new Agent("chat", gateway.url, freshRun());
    for (const text of ["Go", "ok"]) await agent.say(text);
    await until(() => expect(writes).toBe(2));
    await agent.fork(freshRun()).say("aside");
    await rig.settle(gateway);
    expect(rig.all("RunStarted")[1]?.forkedFrom?.stepId).toBe(rig.all("StepObserved")[1]?.stepId);
  });

  test.each([
    ["x-onbook-run", "x".repeat(201)],
    ["x-onbook-run", "onbook:fleet"],
    ["x-onbook-labels", "team"],
    ["x-onbook-call", "title"],
  ])("with a malformed %s header gets a 400 that names it", async (header, value) => {
    const { gateway } = await rig.given();
    await expect(new Agent("chat", gateway.url, { [header]: value }).say("Go")).rejects.toThrow(
      `400: The ${header} header`,
    );
  });
});

describe("a run with no header", () => {
  test.each([
    ["tool calls", working],
    ["the same text", () => ({ text: "Which booking?" })],
    ["the same counted call ids", () => ({ toolCalls: [{ name: "bash", input: {}, id: "call_0" }] })],
  ])("stays apart from others that open with the same words and get %s", async (_, script) => {
    const { gateway } = await rig.given(script);
    const opening = [randomUUID(), "Same again"];
    const agents = ["a", "b", "c", "d"];
    await Promise.all(
      agents.map(async (name) => {
        const agent = new Agent("chat", gateway.url);
        agent.history.push({ role: "assistant", content: "Hi! How can I help you today?" });
        for (const text of [...opening, name, name]) await agent.say(text);
      }),
    );
    await rig.settle(gateway);
    expect(stories().sort()).toEqual(agents.map((name) => [...opening, name, name]));
  });

  test("is neither doubled by retries nor split by a restart, and a branch is a fork", async () => {
    const { gateway, another, provider } = await rig.given(() => ({ status: 500, message: "Oops" }));
    const agent = new Agent("messages", gateway.url).hear("Go");
    await agent.call();
    provider.script = working;
    await agent.keep(await agent.call());
    const branch = agent.fork();
    await agent.hear("two").call();
    await agent.keep(await agent.call());
    await gateway.stop();
    const next = await another();
    await Object.assign(agent, { url: next.url }).say("three");
    for (const text of ["other", "way"]) await Object.assign(branch, { url: next.url }).say(text);
    await rig.settle(next);
    expect(stories()).toEqual([
      ["Go", "two", "three"],
      ["other", "way"],
    ]);
    const { runId, stepId } = rig.all("StepObserved")[0] ?? {};
    expect(rig.all("RunStarted").at(-1)?.forkedFrom).toEqual({ runId, stepId });
  });

  test("is followed when its client trims the history, or replaces it with a summary", async () => {
    const { gateway, provider } = await rig.given(working);
    const agent = new Agent("chat", gateway.url);
    for (const text of ["Go", "two", "three"]) await agent.say(text);
    agent.history.splice(1, 2);
    await agent.say("four");
    const text = "So far the agent has run four commands, and none of them failed.";
    provider.script = () => ({ text });
    await agent.fork({ "x-onbook-call": "compaction" }).say("five");
    await agent.forget().say(`Summary: ${text}`);
    await rig.settle(gateway);
    expect(stories()).toEqual([["Go", "two", "three", "four", `Summary: ${text}`]]);
    const steps = rig.all("StepObserved");
    expect(steps.map((step) => step.previousStepId)).toEqual([
      null,
      ...steps.slice(0, -1).map((step) => step.stepId),
    ]);
    expect(steps.at(-1)?.compaction).toBe(true);
  });

  test("stays whole across two gateways that have no database", async () => {
    const { another } = await rig.given(working, { ledgerDeadline: "50ms" });
    const gateways = [await another({}, { database: never }), await another({}, { database: never })];
    const agent = new Agent("chat", "");
    for (const step of [0, 1, 2, 3])
      await Object.assign(agent, { url: gateways[step % 2]?.url }).say(`${step}`);
    await rig.settle(...gateways);
    expect(stories().map((steps) => steps.sort())).toEqual([["0", "1", "2", "3"]]);
  });

  test("may write commands in its text and read their output as a user message", async () => {
    const { gateway, provider } = await rig.given(
      ({ turn }) => ({ text: `\`\`\`bash\nmake ${turn}\n\`\`\`` }),
      { wait: "cue" },
    );
    const agent = new Agent("chat", gateway.url);
    for (const text of [randomUUID(), "<returncode>2</returncode> REMIND(one)", "<returncode>0</returncode>"])
      await agent.say(text);
    expect(provider.requests.map(remindersIn)).toEqual([[], ["one"], ["one"]]);
    await rig.settle(gateway);
    expect(rig.all("StepObserved")[1]?.observation).toMatchObject([{ speaker: "tool", failed: true }]);
  });
});
