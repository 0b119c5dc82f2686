import { expect, test } from "vitest";
import { Agent, working } from "../gateway/agent.ts";
import { freshRun, never, openRig } from "../gateway/rig.ts";

const rig = await openRig();

test("a call goes through though the gateway that delivered its reminder could tell no one", async () => {
  const { gateway, another, provider } = await rig.given(working);
  const lose = async (text: string, parameters?: unknown[]) =>
    text.startsWith("insert into ledger")
      ? Promise.reject(new Error("gone"))
      : rig.database.query(text, parameters);
  const cutOff = await another(
    {},
    {
      database: { ...rig.database, query: lose },
      log: {
        ...rig.log,
        publish: (events) => rig.log.publish(events.filter((it) => it.type !== "ReminderDelivered")),
      },
    },
  );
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
  const blind = await another({ ledgerDeadline: "50ms", wait: "never" }, { database: never, log: never });
  await Object.assign(agent, { url: blind.url }).say("ok");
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
