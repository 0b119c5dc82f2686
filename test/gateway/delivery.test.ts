import { verify } from "@onbook/projector";
import { describe, expect, test } from "vitest";
import type { Json } from "../support/provider/index.ts";
import { Agent, APIS, remindersIn, working } from "./agent.ts";
import { freshRun, never, openRig, until } from "./rig.ts";

const rig = await openRig();
const NO_TABLES = [{ ledgerDeadline: "50ms" }, { database: never }] as const;

describe.each(APIS)("on %s a reminder", (api) => {
  test.each([
    ["named", freshRun],
    ["nameless", () => ({})],
  ])("stays in place in a %s run, behind a round-robin and after a restart", async (_, headers) => {
    const { gateway, another, provider } = await rig.given(working);
    const gateways = [gateway, await another()];
    const agent = new Agent(api, gateway.url, headers());
    for (const [index, text] of ["Go", "REMIND(one)", "ok", "REMIND(two)", "ok", "ok"].entries()) {
      if (index === 5) await rig.settle(...gateways.splice(0, 2, await another(), await another()));
      agent.url = gateways[index % 2]?.url ?? "";
      await agent.say(text);
    }
    const [one, both] = [["one"], ["one", "two"]];
    expect(provider.requests.map(remindersIn)).toEqual([[], one, one, both, both, both]);
    expect(provider.breaks).toEqual([]);
    await rig.settle(...gateways);
    const steps = rig.all("StepObserved");
    expect(new Set(steps.map((step) => step.runId)).size).toBe(1);
    expect(steps.some((step) => step.compaction)).toBe(false);
    const ids = rig.all("StepActed").map((action) => action.stepId);
    expect(new Set(steps.map((step) => step.previousStepId))).toEqual(
      new Set([null, ...steps.map((it) => it.stepId).slice(0, 5)]),
    );
    expect(new Set(ids).size).toBe(6);
    expect(rig.all("ReminderDelivered")).toHaveLength(2);
    expect(JSON.stringify([rig.all("RunStarted"), steps])).not.toContain("onbook-memory");
  });

  test("with --placement once is seen by one call", async () => {
    const { gateway, provider } = await rig.given(working, { placement: "once" });
    const agent = new Agent(api, gateway.url, freshRun());
    agent.fields = { model: "claude-sonnet-4-5-20250929" };
    provider.script = async (seen) => ({ ...(await working(seen)), thinking: undefined }) as Json;
    for (const text of ["Go", "REMIND(one)", "ok"]) await agent.say(text);
    expect(provider.requests.map(remindersIn)).toEqual([[], ["one"], []]);
  });
});

test("the scripted provider refuses a history that has lost its reminder", async () => {
  const { gateway, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("REMIND(one)");
  agent.url = provider.url;
  await expect(agent.say("ok")).rejects.toThrow("Invalid `signature`");
  const chat = new Agent("chat", gateway.url, freshRun());
  await chat.say("REMIND(one)");
  await Object.assign(chat, { url: provider.url }).say("ok");
  expect(provider.breaks).toHaveLength(1);
});

test("once, on a model that binds thinking, is a cleared system message that is put back", async () => {
  const { gateway, provider } = await rig.given(working, { placement: "once" });
  const agent = new Agent("messages", gateway.url, { ...freshRun(), "anthropic-beta": "own" });
  for (const text of ["Go", "REMIND(one)", "ok"]) await agent.say(text);
  for (const seen of provider.requests.slice(1)) {
    expect(seen.body.messages[3]).toMatchObject({ role: "system", clear_at: "next_user_message" });
    expect(seen.headers["anthropic-beta"]).toBe("own,mid-conversation-system-clear-at-2026-08-21");
  }
});

test("with previous_response_id it is added once, and the run is followed across gateways", async () => {
  const { gateway, another, provider } = await rig.given(working, { placement: "once" });
  const gateways = [gateway, await another()];
  const agent = new Agent("responses", gateway.url);
  for (const [index, text] of ["Go", "REMIND(one)", "ok", "ok"].entries()) {
    agent.url = gateways[index % 2]?.url ?? "";
    agent.fields.previous_response_id = (await agent.say(text)).id;
    agent.history = [];
  }
  expect(provider.requests.map(remindersIn)).toEqual([[], ["one"], ["one"], ["one"]]);
  await rig.settle(...gateways);
  const steps = rig.all("StepObserved");
  expect(new Set(steps.map((step) => step.runId)).size).toBe(1);
  expect(steps.filter((step) => steps.some((it) => it.stepId === step.previousStepId))).toHaveLength(3);
});

test("a retry gets the same reminder, at either gateway, whether or not the first attempt was answered", async () => {
  const { gateway, another, provider } = await rig.given(() => ({ status: 529, message: "Overloaded" }));
  const other = await another();
  const agent = new Agent("messages", gateway.url, freshRun()).hear("REMIND(one)");
  await agent.call();
  provider.script = working;
  await Object.assign(agent, { url: other.url }).call();
  await Object.assign(agent, { url: gateway.url }).keep(await agent.call());
  await agent.say("ok");
  expect(provider.requests.map(remindersIn)).toEqual(Array(4).fill(["one"]));
});

test("a reminder whose call failed moves on to the next step", async () => {
  const { gateway, provider } = await rig.given(() => ({ status: 400, message: "Too long" }));
  const agent = new Agent("chat", gateway.url, freshRun());
  await agent.hear("REMIND(one)").call();
  provider.script = working;
  await agent.forget().say("Shorter");
  expect(provider.requests.map(remindersIn)).toEqual([["one"], [], ["one"]]);
});

test("a call that the provider refuses with its reminder goes again without it", async () => {
  const { gateway, provider } = await rig.given(({ history }) =>
    history.at(-2)?.role === "user" ? { status: 400, message: "Roles must alternate." } : { text: "Done." },
  );
  const agent = new Agent("chat", gateway.url, freshRun());
  for (const text of ["REMIND(one)", "ok"]) await agent.say(text);
  expect(provider.requests.map(remindersIn)).toEqual([["one"], [], []]);
  await rig.settle(gateway);
  expect([rig.all("ReminderDelivered"), rig.all("ReminderExpired")]).toMatchObject([
    [],
    [{ reason: "refused" }],
  ]);
});

test.each([413, 422])("so does one that it refuses with %i", async (status) => {
  const { gateway, provider } = await rig.given((seen) =>
    remindersIn(seen).length > 0 ? { status, message: "No." } : working(seen),
  );
  await new Agent("chat", gateway.url, freshRun()).say("REMIND(one)");
  expect(provider.requests.map(remindersIn)).toEqual([["one"], []]);
});

test("a reminder that one branch of a run is carrying is not given to another as well", async () => {
  let finish = () => {};
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const { gateway, provider } = await rig.given((seen) =>
    seen.latest.includes("REMIND") ? finished.then(() => working(seen)) : working(seen),
  );
  const agent = new Agent("chat", gateway.url, freshRun());
  await agent.say("Go");
  const branch = agent.fork();
  const carrying = agent.say("REMIND(one)");
  await until(() => expect(provider.requests).toHaveLength(2));
  await branch.say("Meanwhile");
  finish();
  await carrying;
  expect(provider.requests.map(remindersIn)).toEqual([[], ["one"], []]);
});

test("a reminder stays when the agent resumes a paused turn", async () => {
  const { gateway, provider } = await rig.given(({ turn }) => ({ text: `Part ${turn}.` }));
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("REMIND(one)");
  await agent.keep(await agent.call());
  await agent.say("ok");
  expect(provider.requests.map(remindersIn)).toEqual(Array(3).fill(["one"]));
});

test("a reminder stays when a stored reply comes back as a reference", async () => {
  const { gateway, provider } = await rig.given(() => ({ text: "Done." }));
  const agent = new Agent("responses", gateway.url, freshRun());
  await agent.say("REMIND(one)");
  agent.history[1] = { type: "item_reference", id: agent.history[1].id };
  await agent.say("ok");
  expect(provider.requests.map(remindersIn)).toEqual([["one"], ["one"]]);
});

test("two gateways never put one reminder in two places", async () => {
  const { gateway, another, provider } = await rig.given(working, { wait: "never" });
  const gateways = [gateway, await another()];
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("REMIND(one)");
  await until(async () =>
    expect(
      await rig.database.query("select from actions where run_id = $1", Object.values(agent.headers)),
    ).toHaveLength(1),
  );
  await until(async () => {
    await Promise.all(
      gateways.map(({ url }) => Object.assign(agent.fork(), { url }).say(`${Math.random()}`)),
    );
    expect(provider.requests.flatMap(remindersIn)).not.toEqual([]);
  });
  expect(provider.requests.flatMap(remindersIn)).toEqual(["one"]);
});

test("it is put back though the client moves cache_control, reorders keys and rewrites strings as blocks", async () => {
  const { gateway, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  for (const text of ["REMIND(one)", "REMIND(two)"]) await agent.say(text);
  agent.history[0] = {
    content: [{ cache_control: { type: "ephemeral" }, text: "REMIND(one)", type: "text" }],
    role: "user",
  };
  agent.history[2].content[0].content = [{ type: "text", text: "REMIND(two)" }];
  await agent.say("ok");
  expect(remindersIn(provider.requests[2])).toEqual(["one", "two"]);
});

test("a fork keeps the reminders of its history, and a branch from before one does not get it", async () => {
  const { gateway, another, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("Go");
  const early = agent.fork(freshRun());
  await agent.say("REMIND(one)");
  await Object.assign(agent.fork(freshRun()), { url: (await another()).url }).say("ok");
  for (const text of ["ok", "ok"]) await early.say(text);
  expect(provider.requests.map(remindersIn)).toEqual([[], ["one"], ["one"], [], []]);
});

test.each([{ text: "Same." }, { text: "Same.", thinking: "Signed." }])(
  "another agent with the same prompt and the reply %j does not get it",
  async (reply) => {
    const { gateway, another, provider } = await rig.given(() => reply);
    const [patient, prompt] = [await another({ wait: "never" }), `SLOW ${Math.random()}`];
    const [first, second] = [
      new Agent("messages", gateway.url, freshRun()),
      new Agent("messages", patient.url, freshRun()),
    ];
    const held = first.say(prompt);
    await rig.judge(await until(() => rig.all("StepObserved")[0] ?? Promise.reject()), "one");
    await held;
    await second.say(prompt);
    await Object.assign(second, { url: gateway.url }).say("ok");
    await Object.assign(first, { url: patient.url }).say("ok");
    expect(provider.requests.map(remindersIn)).toEqual([["one"], [], [], ["one"]]);
  },
);

test("token counts, compactions, side calls and trailing turns get old reminders and no new one", async () => {
  const { gateway, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("REMIND(old)");
  const step = await until(
    () => (rig.all("ReminderDelivered").length && rig.all("StepObserved")[0]) || Promise.reject(),
  );
  await rig.judge(step, "new");

  await agent.fork().hear("ok").call("/v1/messages/count_tokens");
  for (const kind of ["compaction", "auxiliary"])
    await agent.fork({ ...agent.headers, "x-claude-code-request-class": kind }).say("ok");
  const prefilled = agent.fork().hear("prefill");
  prefilled.history.push({ role: "assistant", content: "{" });
  await prefilled.call();
  const unresolved = agent.fork();
  unresolved.history[1].content.push({
    type: "server_tool_use",
    id: "srvtoolu_0123456789abcdef",
    name: "web_search",
    input: {},
  });
  await unresolved.hear("ok").call();
  expect(provider.requests.slice(1, 5).map(remindersIn)).toEqual(Array(4).fill(["old"]));
  expect(remindersIn(provider.requests[5])).not.toContain("new");

  await agent.say("ok");
  expect(remindersIn(provider.requests.at(-1))).toEqual(["old", "new"]);
});

test("without the ledger, the provider is told to drop thinking, and goes on being told", async () => {
  const { gateway, another, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("REMIND(one)");
  const late = deferred<typeof rig.database>();
  const withoutLedger = await another({ ledgerDeadline: "500ms", wait: "never" }, { database: late.promise });
  await Object.assign(agent, { url: withoutLedger.url }).say("ok");
  expect(provider.requests[1]?.body.thinking).toEqual({
    type: "adaptive",
    block_binding: { prefix_mismatch_behavior: "drop_block" },
  });
  expect(await withoutLedger.metric("thinking_drops_total")).toBe(1);

  late.resolve(rig.database);
  await until(async () =>
    expect(await rig.database.query("select from replies where blind")).not.toEqual([]),
  );
  await Object.assign(agent, { url: gateway.url }).say("ok");
  expect(remindersIn(provider.requests[2])).toEqual(["one"]);
});

test("with no claim in time there is no new reminder, and the call goes through", async () => {
  const { another, provider } = await rig.given(working);
  const agent = new Agent("messages", (await another(...NO_TABLES)).url, freshRun());
  for (const text of ["REMIND(one)", "ok"]) await agent.say(text);
  expect(provider.requests.map((seen) => [remindersIn(seen), seen.body.thinking])).toEqual(
    Array(2).fill([[], { type: "adaptive" }]),
  );
});

test("a gateway learns from the log of a delivery that the table lacks", async () => {
  const { gateway, another, provider } = await rig.given(working);
  const cutOff = await another({ ledgerDeadline: "50ms" }, { database: never });
  const agent = new Agent("chat", cutOff.url, freshRun());
  await agent.say("Go");
  await Object.assign(agent, { url: gateway.url }).say("REMIND(one)");
  await rig.settle(gateway);
  await Object.assign(agent, { url: cutOff.url }).say("ok");
  expect(remindersIn(provider.requests[2])).toEqual(["one"]);
});

test("the ledger is rebuilt from the log", async () => {
  const { gateway } = await rig.given(working);
  await new Agent("messages", gateway.url, freshRun()).say("REMIND(one)");
  await rig.settle(gateway);
  await until(async () =>
    expect(
      await rig.database.query("select from deliveries where review_id = $1", [
        rig.all("ReminderDelivered")[0]?.reviewId,
      ]),
    ).toHaveLength(1),
  );
  const { differences } = await verify({ ...rig, onProgress() {} });
  expect(differences).toEqual([]);
});

function deferred<T>() {
  let resolve: (value: T) => void = () => {};
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
