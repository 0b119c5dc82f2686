import { randomUUID } from "node:crypto";
import { makeEvent, type OnbookEvent } from "@onbook/schemas";
import { expect, test as once } from "vitest";
import { Agent, remindersIn, working } from "../gateway/agent.ts";
import { freshRun, never, openRig, until } from "../gateway/rig.ts";

const rig = await openRig();
/** These tests depend on races between gateways and the projector. ONBOOK_TEST_REPEATS=50 runs each fifty times. */
const repeats = Number(process.env.ONBOOK_TEST_REPEATS ?? 1) - 1;
const test = (name: string, body: () => Promise<void>) => once(name, { repeats }, body);

/** Connections through which no delivery gets. Those that were meant for the log are put in `withheld`. */
const mute = (withheld: OnbookEvent[]) => ({
  database: {
    ...rig.database,
    query: async (text: string, parameters?: unknown[]) =>
      text.startsWith("insert into ledger")
        ? Promise.reject(new Error("gone"))
        : rig.database.query(text, parameters),
  },
  log: {
    ...rig.log,
    publish(events: OnbookEvent[]) {
      withheld.push(...events.filter((it) => it.type === "ReminderDelivered"));
      return rig.log.publish(events.filter((it) => it.type !== "ReminderDelivered"));
    },
  },
});

/** Publishes an expiry, as a gateway does that still has the reminder pending, and waits for the projector. */
async function expire(runId: string, reviewId: string) {
  await rig.log.publish([
    makeEvent("ReminderExpired", { runId, at: Date.now(), reviewId, reason: "superseded" }),
  ]);
  await until(async () =>
    expect(await rig.database.query("select from deliveries where review_id = $1", [reviewId])).toHaveLength(
      1,
    ),
  );
}

async function expireClaimed(runId: string) {
  const [claim] = await rig.database.query("select review_id from claims where run_id = $1", [runId]);
  await expire(runId, claim.review_id);
}

test("a reminder is put back once the ledger has it, by a gateway that looked too early and heard nothing", async () => {
  const { another, provider } = await rig.given(working);
  const withheld: OnbookEvent[] = [];
  const [cutOff, deaf] = [
    await another({}, mute(withheld)),
    await another({ wait: "never" }, { log: never }),
  ];
  const run = freshRun();
  const agent = new Agent("chat", cutOff.url, run);
  await agent.say("REMIND(one)");
  await Object.assign(agent, { url: deaf.url }).say("ok");
  await until(() => expect(withheld).toHaveLength(1));
  await rig.log.publish(withheld);
  const ledger = () => rig.database.query("select from ledger where run_id = $1", [run["x-onbook-run"]]);
  await until(async () => expect(await ledger()).not.toEqual([]));
  await agent.say("ok");
  expect(provider.requests.map(({ raw }) => raw.includes("<onbook-memory>"))).toEqual([true, false, true]);
});

test("a call goes through though the gateway that delivered its reminder could tell no one", async () => {
  const { gateway, another, provider } = await rig.given(working);
  const cutOff = await another({}, mute([]));
  const agent = new Agent("messages", cutOff.url, freshRun());
  await agent.say("REMIND(one)");
  await Object.assign(agent, { url: gateway.url }).say("ok");
  expect(provider.refusals).toEqual([expect.stringContaining("signature")]);
  expect(await gateway.metric("thinking_drops_total")).toBe(1);
});

test("a call goes through though the gateway that left its reminder out could tell no one", async () => {
  const { gateway, another, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("REMIND(one)");
  const withoutLedger = await another(
    { ledgerDeadline: "50ms", wait: "never" },
    { database: never, log: never },
  );
  await Object.assign(agent, { url: withoutLedger.url }).say("ok");
  for (const text of ["ok", "ok"]) await Object.assign(agent, { url: gateway.url }).say(text);
  expect(provider.refusals).toEqual([expect.stringContaining("signature")]);
});

test("an agent that breaks a signature in a run without reminders gets the provider's error", async () => {
  const { gateway, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("Go");
  agent.history[0].content = "Rewritten";
  await expect(agent.say("ok")).rejects.toThrow(/^400: .*signature/);
  expect(provider.requests).toHaveLength(2);
});

test("a call that is sent again for a gap in the ledger keeps its new reminder", async () => {
  const { gateway, another, provider } = await rig.given(working);
  const agent = new Agent("messages", (await another({}, mute([]))).url, freshRun());
  await agent.say("REMIND(one)");
  await Object.assign(agent, { url: gateway.url }).say("REMIND(two)");
  expect(provider.refusals).toHaveLength(1);
  expect(remindersIn(provider.requests.at(-1))).toEqual([expect.stringContaining("two")]);
});

test("an agent that breaks a signature after its reminders have left the history gets the error", async () => {
  const { gateway, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("REMIND(one)");
  agent.history[0].content = "A summary";
  await expect(agent.say("ok")).rejects.toThrow(/^400: .*signature/);
  expect(provider.requests).toHaveLength(2);
});

test("a call goes through though another gateway has expired the reminder that it never heard delivered", async () => {
  const { gateway, another, provider } = await rig.given(working);
  const run = freshRun();
  const agent = new Agent("messages", (await another({}, mute([]))).url, run);
  await agent.say("REMIND(one)");
  await expireClaimed(run["x-onbook-run"]);
  await Object.assign(agent, { url: gateway.url }).say("ok");
  expect(provider.refusals).toEqual([expect.stringContaining("signature")]);
});

test("a reminder that expired without being claimed does not hide an agent's own broken signature", async () => {
  const { gateway, provider } = await rig.given(working);
  const run = freshRun();
  const agent = new Agent("messages", gateway.url, run);
  await agent.say("Go");
  await expire(run["x-onbook-run"], randomUUID());
  agent.history[0].content = "Rewritten";
  await expect(agent.say("ok")).rejects.toThrow(/^400: .*signature/);
  expect(provider.requests).toHaveLength(2);
});

test("any other refusal in a run with reminders is relayed at once", async () => {
  const { gateway, provider } = await rig.given(working);
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("REMIND(one)");
  provider.script = () => ({ status: 400, message: "prompt is too long" });
  await expect(agent.say("ok")).rejects.toThrow(/^400: .*prompt is too long/);
  expect(provider.requests).toHaveLength(2);
});
