import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";
import { openRun } from "@onbook/client";
import { FLEET, makeEvent } from "@onbook/schemas";
import { describe, expect, test } from "vitest";
import type { Move, Script } from "../support/provider/index.ts";
import { Agent, APIS, PATHS, post, remindersIn } from "./agent.ts";
import { freshRun, never, openRig, until } from "./rig.ts";

const rig = await openRig();
const refund = (note: string) => ({
  thinking: "Refund.",
  toolCalls: [{ name: "refund_order", input: { note } }],
});
const lookUp = { thinking: "Look.", toolCalls: [{ name: "get_order", input: {} }] };
const inTurn =
  (...moves: Move[]): Script =>
  () =>
    moves.shift() ?? lookUp;
const resolutions = () => rig.all("ProposalResolved").map((it) => `${it.resolution} ${it.reason}`);
const expiries = () => rig.all("ReminderExpired").map((it) => [it.reason, it.objection]);

const SSE = { "content-type": "text/event-stream" };
const chunk = (delta: object) => `data: ${JSON.stringify({ id: "c", choices: [{ delta }] })}\n\n`;
const callChunk = (note: string) =>
  chunk({
    tool_calls: [
      { index: 0, id: "c1", function: { name: "refund_order", arguments: JSON.stringify({ note }) } },
    ],
  });
const DONE = "data: [DONE]\n\n";
const streaming =
  (body: string | Buffer, headers = {}): Move =>
  (response) =>
    response.writeHead(200, { ...SSE, ...headers }).end(body);
const ask = (url: string, signal?: AbortSignal) => {
  const tools = [{ type: "function", function: { name: "refund_order" } }];
  const body = { model: "m", stream: true, tools, messages: [{ role: "user", content: "Go" }] };
  return post(url + PATHS.chat, body, freshRun(), signal);
};

test.each(APIS)(
  "on %s an objection gives the second reply, and is put back beside the step's reminder",
  async (api) => {
    const { gateway, another, provider } = await rig.given(inTurn(refund("OBJECT(It was refunded.)")));
    const agent = new Agent(api, gateway.url, freshRun());
    expect(JSON.stringify(await agent.say("REMIND(Be careful.)"))).not.toContain("refund_order");
    await agent.say("ok");
    const second = await another({ wait: "never" }, { log: never });
    await Object.assign(agent, { url: second.url }).say("ok");

    const both = ["Be careful.", "It was refunded."];
    expect(provider.requests.map(remindersIn)).toEqual([["Be careful."], both, both, both]);
    expect(provider.refusals).toEqual([]);
    expect(await gateway.metric('checks_total{resolution="redone",reason="objected"}')).toBe(1);
    expect(await gateway.metric("changed_calls_total")).toBe(1);
    await rig.settle(gateway);
    expect(rig.all("ProposalResolved")).toMatchObject([
      { changed: true, usage: { outputTokens: expect.any(Number) } },
    ]);
    expect(rig.all("StepActed").map((it) => it.toolCalls[0]?.name)).toEqual(["get_order", "get_order"]);
  },
);

test("a call that is chosen again runs, and a retry of the step has the objection and no second check", async () => {
  const { gateway, provider } = await rig.given(() => refund("OBJECT(No.)"));
  const agent = new Agent("messages", gateway.url, freshRun()).hear("Go");
  for (const _ of [1, 2]) expect(await (await agent.call()).text()).toContain("refund_order");
  expect(provider.requests.map(remindersIn)).toEqual([[], ["No."], ["No."]]);
  await rig.settle(gateway);
  expect(rig.all("ProposalResolved")).toMatchObject([{ resolution: "redone", changed: false }]);
});

test("an answer for another owner's run of the same id is ignored", async () => {
  const { gateway } = await rig.given(inTurn(refund("SLOW")));
  const reply = new Agent("chat", gateway.url, freshRun()).say("Go");
  const proposal = await until(() => rig.all("ActionProposed")[0] ?? Promise.reject());
  const { runId, stepId, checkId } = proposal;
  const foreign = { runId, at: 1, stepId, checkId, objection: "No.", owner: "other" };
  await rig.log.publish([makeEvent("CheckAnswered", { ...foreign, outcome: "objected" })]);
  await rig.answer(proposal, null);
  expect(JSON.stringify(await reply)).toContain("refund_order");
  await rig.settle(gateway);
  expect(resolutions()).toEqual(["released silent"]);
});

test("the first reply of a run without a name is checked, and the run stays whole", async () => {
  const { gateway, provider } = await rig.given(inTurn(refund("OBJECT(No.)")));
  const agent = new Agent("messages", gateway.url);
  for (const text of ["Go", "ok"]) await agent.say(text);
  expect([provider.requests.map(remindersIn), provider.refusals]).toEqual([[[], ["No."], ["No."]], []]);
  await rig.settle(gateway);
  expect([rig.all("RunStarted").length, rig.all("StepObserved").length]).toEqual([1, 2]);
});

describe("the agent gets the first reply, byte for byte,", () => {
  const first = callChunk("OBJECT(No.)") + DONE;
  const broken: Move = (response) =>
    response.writeHead(200, SSE).write(chunk({ content: "Hm" }), () => response.destroy());
  test.each([
    ["on silence", [streaming(callChunk("fine") + DONE)], "silent"],
    [
      "if the second call is refused",
      [streaming(first), { status: 529, message: "Overloaded" }],
      "redo-failed",
    ],
    ["if the second reply breaks off", [streaming(first), broken], "redo-failed"],
  ])("%s", async (_name, moves, reason) => {
    const { gateway, provider } = await rig.given(inTurn(...moves));
    expect(await (await ask(gateway.url)).text()).toBe(
      reason === "silent" ? callChunk("fine") + DONE : first,
    );
    await rig.settle(gateway);
    expect([resolutions(), provider.requests.length]).toEqual([[`released ${reason}`], moves.length]);
    expect(rig.all("StepActed")).toMatchObject([{ error: null, toolCalls: [{ name: "refund_order" }] }]);
    expect(rig.all("ReminderDelivered")).toEqual([]);
  });

  test("if the second call hangs", async () => {
    const hangs = () => new Promise(() => {});
    const script = (seen) => (remindersIn(seen).length > 0 ? hangs() : streaming(first));
    const { gateway } = await rig.given(script, { waitDeadline: "3s" });
    expect(await (await ask(gateway.url)).text()).toBe(first);
    await until(() => expect(resolutions()).toEqual(["released redo-failed"]));
  });

  test("at the deadline, after which an objection expires and a dead coach holds no other reply", async () => {
    const slow = callChunk("SLOW") + DONE;
    const { gateway } = await rig.given(() => streaming(slow), { wait: "cue", waitDeadline: "200ms" });
    for (const _ of [1, 2]) expect(await (await ask(gateway.url)).text()).toBe(slow);
    await until(() => expect(resolutions()).toEqual(["released deadline", "released outage"]));
    await rig.answer(rig.all("ActionProposed")[0], "Too late.");
    await until(() => expect(expiries()).toEqual([["late", true]]));
  });

  test("if the objection cannot be claimed in the database", async () => {
    const { gateway, another } = await rig.given(() => streaming(first));
    const query = (text: string, values?: unknown[]) =>
      text.includes("insert into claims")
        ? Promise.reject(new Error("gone"))
        : rig.database.query(text, values);
    const cutOff = await another({}, { database: { ...rig.database, query } });
    expect(await (await ask(cutOff.url)).text()).toBe(first);
    await rig.settle(gateway, cutOff);
    expect(resolutions()).toEqual(["released outage"]);
  });

  test("if it is too large to hold", async () => {
    const large = callChunk("OBJECT(No.)") + `: ${"x".repeat(2 ** 20)}\n\n`.repeat(17) + DONE;
    const { gateway } = await rig.given(() => streaming(large));
    expect((await (await ask(gateway.url)).text()) === large).toBe(true);
    expect(await gateway.metric("oversized_replies_total")).toBe(1);
  });
});

test("where the provider has run a tool, the objection goes into the next call", async () => {
  const content = [
    { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} },
    { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] },
    { type: "tool_use", id: "toolu_1", name: "refund_order", input: { note: "OBJECT(No.)" } },
  ];
  const acted: Move = (response) =>
    response.end(JSON.stringify({ id: "m", content, stop_reason: "tool_use" }));
  const { gateway, provider } = await rig.given(inTurn(acted));
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.hear("Go").call();
  agent.history.push({ role: "assistant", content });
  agent.history.push({
    role: "user",
    content: [{ type: "tool_result", tool_use_id: "toolu_1", content: "ok" }],
  });
  await agent.keep(await agent.call());
  await agent.say("ok");
  const told = [expect.stringMatching(/could not be withheld.*No\./)];
  expect(provider.requests.map(remindersIn)).toEqual([[], told, told]);
  await rig.settle(gateway);
  expect(resolutions()).toEqual(["released provider-acted"]);
  expect(rig.all("ActionProposed")).toMatchObject([{ toolCalls: [{ name: "refund_order" }] }]);
});

test("auto passes on a stream that opens with text as it comes", async () => {
  let received = "";
  const { gateway } = await rig.given(() => async (response) => {
    response.writeHead(200, SSE).write(chunk({ content: "Refunding." }));
    await until(() => expect(received).toContain("Refunding."));
    response.end(callChunk("OBJECT(No.)") + DONE);
  });
  for await (const piece of (await ask(gateway.url)).body ?? []) received += Buffer.from(piece);
  expect(received).toContain("refund_order");
  await rig.settle(gateway);
  expect(rig.all("ActionProposed")).toEqual([]);
});

test("always holds such a stream, keeps the connection alive, and then sends the second reply", async () => {
  const [first, second] = [
    chunk({ content: "Refunding." }) + callChunk("SLOW"),
    chunk({ content: "I will not." }),
  ];
  const moves = [streaming(first + DONE), streaming(gzipSync(second + DONE), { "content-encoding": "gzip" })];
  const { gateway } = await rig.given(inTurn(...moves), { check: "always" });
  const response = await ask(gateway.url);
  await rig.answer(await until(() => rig.all("ActionProposed")[0] ?? Promise.reject()), "No.");
  expect((await response.text()).replace(/^(?:: keep-alive\n\n)+/, "alive ")).toBe(`alive ${second}${DONE}`);
});

test("a client that hangs up during the hold causes no second call", async () => {
  const { gateway, provider } = await rig.given(() => streaming(callChunk("SLOW") + DONE));
  const leaving = new AbortController();
  const asked = ask(gateway.url, leaving.signal).catch(() => {});
  await until(() => expect(rig.all("ActionProposed")).toHaveLength(1));
  leaving.abort();
  await asked;
  await until(() => expect(rig.all("StepActed")).toMatchObject([{ error: "the client hung up" }]));
  expect([resolutions(), provider.requests.length]).toEqual([["released abandoned"], 1]);
});

test.each([
  [{ check: "never" }, "refund_order", 0],
  [{ wait: "never" }, "refund_order", 0],
  [{ preset: "paper" }, "refund_order", 0],
  [{ wait: "never", check: "auto" }, "refund_order", 1],
  [{ byLabel: [{ labels: { team: "a" }, settings: { check: "never" } }] }, "refund_order", 0],
  [{ safeTool: ["^refund_"] }, "refund_order", 0],
  [{ checkTool: ["^get_"] }, "get_order", 1],
  [{}, "get_order", 0],
  [{}, "peek_a_boo", 0],
])("with %j, %s is checked %i times", async (settings, name, count) => {
  const { gateway } = await rig.given(() => ({ toolCalls: [{ name, input: {} }] }), settings);
  const agent = new Agent("messages", gateway.url, { ...freshRun(), "x-onbook-labels": "team=a" });
  agent.fields.tools = [
    {
      name,
      description: "Does it.",
      input_schema: { type: "object" },
      annotations: { readOnlyHint: name === "peek_a_boo" || undefined },
    },
  ];
  await agent.say("Go");
  await rig.settle(gateway);
  const tools = [{ name, description: "Does it.", parameters: '{"type":"object"}', readOnly: null }];
  expect(rig.all("ActionProposed").map((it) => it.tools)).toEqual(Array(count).fill(tools));
});

test("a claim of being done is checked once for each message of the user", async () => {
  const done = { text: "All done. OBJECT(The docs are open.)" };
  const { gateway, provider } = await rig.given(inTurn(done, lookUp, done, done, done));
  const agent = new Agent("chat", gateway.url, freshRun());
  for (const text of ["Go", "ok", "One more thing."]) await agent.say(text);
  expect(provider.requests.map((seen) => remindersIn(seen).length)).toEqual([0, 1, 1, 1, 2]);
  await rig.settle(gateway);
  expect(rig.all("ActionProposed").map((it) => it.kind)).toEqual(["done", "done"]);
});

test("in shadow mode a proposal is recorded, and nothing is held", async () => {
  await rig.log.publish([
    makeEvent("ModeSwitched", { runId: FLEET, at: Date.now(), mode: "shadow", label: "team=shadow" }),
  ]);
  await until(async () => expect(await rig.database.query("select from modes")).toHaveLength(1));
  const { gateway } = await rig.given(() => refund("SLOW"));
  await new Agent("chat", gateway.url, { ...freshRun(), "x-onbook-labels": "team=shadow" }).say("Go");
  const proposal = await until(() => rig.all("ActionProposed")[0] ?? Promise.reject());
  await rig.answer(proposal, "No.");
  await until(() => expect(expiries()).toEqual([["shadow", true]]));
  expect([proposal.heldUntil, resolutions()]).toEqual([null, ["released shadow"]]);
});

test("run.check() objects once to a write, and checks no read", async () => {
  const { gateway } = await rig.given();
  const run = openRun({ url: gateway.url, task: "Refund it." });
  const action = { toolCalls: [{ name: "refund_order", arguments: { note: "OBJECT(No.)" } }] };
  const tools = [{ name: "refund_order", description: "Refunds.", inputSchema: { type: "object" } }];
  await run.step();
  const unchecked = { outcome: "unchecked", objection: null };
  expect(await run.check({ action: { toolCalls: [{ name: "get_order" }] } })).toEqual(unchecked);
  expect(await run.check({ action, tools })).toEqual({
    outcome: "objected",
    objection: expect.stringContaining("No."),
  });
  await run.step({ action, observation: "withheld" });
  expect(await run.check({ action, tools })).toEqual(unchecked);
  expect((await post(`${gateway.url}/onbook/v1/runs/unknown/check`, { action })).status).toBe(404);
  await rig.settle(gateway);
  expect(resolutions()).toEqual(["blocked objected"]);
  expect(rig.all("ActionProposed")).toMatchObject([{ tools: [{ parameters: '{"type":"object"}' }] }]);
  expect(rig.all("ReminderDelivered")).toMatchObject([{ objection: true, placement: "api" }]);
});

describe("hooks", () => {
  const session = (url: string, client = "claude-code", session_id = randomUUID()) => ({
    session_id,
    async fire(hook_event_name: string, fields = {}) {
      const body = { session_id, prompt_id: "p", hook_event_name, ...fields };
      return JSON.parse((await (await post(`${url}/onbook/v1/hooks/${client}`, body)).text()) || "null");
    },
  });
  const push = (tool_use_id: string, note: string) => ({
    tool_use_id,
    tool_name: "Bash",
    tool_input: { command: `git push origin '${note}'` },
  });
  const denied = {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("No."),
    },
  };

  test.each(["claude-code", "codex"])("of %s deny a call once, and otherwise say nothing", async (client) => {
    const { gateway } = await rig.given();
    const { fire } = session(gateway.url, client);
    await fire("UserPromptSubmit", { prompt: "Ship it." });
    expect(await fire("PreToolUse", push("t1", "fine"))).toBeNull();
    expect(await fire("PreToolUse", push("t2", "OBJECT(No.)"))).toEqual(denied);
    expect(await fire("PreToolUse", push("t3", "OBJECT(No.)"))).toBeNull();
    await rig.settle(gateway);
    expect(resolutions()).toEqual(["released silent", "blocked objected"]);
    // Codex sends no hook for a denied call, so the gateway records it.
    expect(rig.all("StepActed").map((it) => it.toolCalls[0]?.id)).toEqual(client === "codex" ? ["t2"] : []);
  });

  test("record a denied call as failed, and give each reply after a blocked stop its own step", async () => {
    const { gateway, another } = await rig.given();
    const second = await another();
    const { fire, session_id } = session(gateway.url);
    const other = session(second.url, "claude-code", session_id);
    await fire("UserPromptSubmit", { prompt: "Ship it." });
    const stop = await fire("Stop", { last_assistant_message: "All done. OBJECT(No.)" });
    expect(stop).toEqual({ decision: "block", reason: expect.stringContaining("No.") });
    const again = { last_assistant_message: "All done. OBJECT(Still no.)", stop_hook_active: true };
    for (const _ of [1, 2]) expect(await fire("Stop", again)).toBeNull();
    const tool_response = "Permission to use Bash has been denied.";
    await other.fire("PostToolBatch", { tool_calls: [{ ...push("t1", "a"), tool_response }] });

    await rig.settle(gateway, second);
    const steps = rig.all("StepObserved").sort((a, b) => a.at - b.at);
    expect(steps.map(({ observation: [part] }) => [part?.speaker, part?.failed])).toEqual([
      ["user", false],
      ["system", false],
      ["system", false],
      ["tool", true],
    ]);
    const actions = steps.map(
      ({ stepId }) =>
        new Set(rig.all("StepActed").flatMap((it) => (it.stepId === stepId ? it.actionId : []))).size,
    );
    expect(actions).toEqual([1, 1, 1, 0]);
  });

  test.each([false, true])(
    "beside the proxy record no step twice (at another gateway: %s)",
    async (isApart) => {
      const unheld = { toolCalls: [{ name: "Bash", input: { command: "ls" } }] };
      const { gateway, another } = await rig.given(inTurn(unheld, { text: "Listed." }));
      const second = await another();
      const { fire, session_id } = session(isApart ? second.url : gateway.url);
      const agent = new Agent("messages", gateway.url, { "x-claude-code-session-id": session_id });
      agent.fields.system = "Be brief.";
      await fire("UserPromptSubmit", { prompt: "List." });
      await agent.say("List.");
      expect(await fire("PreToolUse", push("t1", "OBJECT(No.)"))).toEqual(denied);
      await fire("PostToolBatch", { tool_calls: [{ ...push("t1", "a"), tool_response: "a" }] });
      await agent.say("a");
      await fire("Stop", { last_assistant_message: "Listed." });
      await fire("UserPromptSubmit", { prompt_id: "q", prompt: "Again." });
      await agent.say("Again.");

      await rig.settle(gateway, second);
      const steps = rig
        .all("StepObserved")
        .sort((a, b) => a.at - b.at)
        .map((it) => it.stepId);
      expect(rig.all("StepActed").map((it) => it.stepId)).toEqual(steps);
      expect([steps.length, rig.all("ActionProposed")[0]?.stepId]).toEqual([3, steps[0]]);
      expect(rig.all("RunStarted").at(-1)?.policy).toBe("Be brief.");
    },
  );
});
