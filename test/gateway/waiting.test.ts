import { FLEET, type Mode, makeEvent } from "@onbook/schemas";
import { describe, expect, test } from "vitest";
import { Agent, post, remindersIn, working } from "./agent.ts";
import { freshRun, openRig, until } from "./rig.ts";

const rig = await openRig();
const waits = (outcome: string) => `wait_seconds_count{outcome="${outcome}"}`;
const observed = (count: number) => until(() => rig.all("StepObserved")[count - 1] ?? Promise.reject());

describe("--wait", () => {
  test("never holds no call", async () => {
    const { gateway } = await rig.given(working, { wait: "never", waitDeadline: "1h" });
    const agent = new Agent("chat", gateway.url, freshRun());
    for (const text of ["SLOW", "Exit code 1 SLOW"]) await agent.say(text);
    expect(await gateway.metric('calls_total{api="chat",kind="turn"}')).toBe(2);
  });

  test("cue, the default, holds a call only after a failure or a repeat", async () => {
    const commands = ["ls", "make", "ls", "done"];
    const { gateway, provider } = await rig.given(
      ({ turn }) => ({ toolCalls: [{ name: "bash", input: commands[turn] }] }),
      {
        wait: undefined,
        waitDeadline: "1h",
      },
    );
    const agent = new Agent("chat", gateway.url, freshRun());
    for (const text of ["SLOW", "SLOW", "Exit code 2 REMIND(failed)", "REMIND(repeated)"])
      await agent.say(text);
    expect(provider.requests.map(remindersIn)).toEqual([[], [], ["failed"], ["failed", "repeated"]]);
  });

  test("a dead coach holds one call to the deadline, and no other until it answers again", async () => {
    const { gateway, provider } = await rig.given(working, { waitDeadline: "300ms" });
    const agent = new Agent("chat", gateway.url, freshRun());
    for (const text of ["SLOW", "SLOW", "SLOW"]) await agent.say(text);
    expect([await gateway.metric(waits("deadline")), await gateway.metric(waits("outage"))]).toEqual([1, 2]);
    await rig.judge(await observed(3), "back");
    await until(async () => {
      await agent.say("SLOW");
      expect(await gateway.metric(waits("deadline"))).toBe(2);
    });
    expect(remindersIn(provider.requests.at(-1))).toEqual(["back"]);
  });

  test("a run that gets no verdicts is held once, though others get theirs", async () => {
    const { gateway } = await rig.given(working, { waitDeadline: "300ms" });
    const agent = new Agent("chat", gateway.url, freshRun());
    await agent.say("SLOW");
    await until(async () => {
      await new Agent("chat", gateway.url, freshRun()).say("Go");
      expect(await gateway.metric(waits("verdict"))).toBeGreaterThan(0);
    });
    const before = await gateway.metric(waits("outage"));
    await agent.say("SLOW");
    expect(await gateway.metric(waits("outage"))).toBe(before + 1);
  });

  test("stopping lets a held call go on", async () => {
    const { gateway } = await rig.given(working, { waitDeadline: "1h" });
    const held = new Agent("chat", gateway.url, freshRun()).say("SLOW");
    await observed(1);
    await gateway.stop();
    expect(await held).toHaveProperty("choices");
  });
});

describe("a reminder expires", () => {
  /** Gives the first of `steps` steps its reminders late, and then takes one more step. */
  async function late(steps: number, reminders: string[]) {
    const { gateway, provider } = await rig.given(working, { wait: "cue" });
    const agent = new Agent("chat", gateway.url, freshRun());
    for (let step = 0; step < steps; step++) await agent.say("SLOW");
    for (const reminder of reminders) await rig.judge(await observed(1), reminder);
    await agent.say("Exit code 1");
    await rig.settle(gateway);
    return [remindersIn(provider.requests.at(-1)), rig.all("ReminderExpired").map(({ reason }) => reason)];
  }

  test("not within 8 steps", async () => expect(await late(8, ["one"])).toEqual([["one"], []]));
  test("after 8 steps", async () => expect(await late(9, ["one"])).toEqual([[], ["stale"]]));
  test("when a newer one exists", async () =>
    expect(await late(1, ["one", "two"])).toEqual([["two"], ["superseded"]]));
});

test("shadow adds nothing new, off observes nothing, a label overrides the fleet, and old reminders stay", async () => {
  const { gateway, provider } = await rig.given(working);
  const probe = { "x-onbook-labels": "team=a" };
  /** Switches, and makes calls until `seen` shows that the gateway knows. */
  async function turn(label: string | null, mode: Mode | null, seen: () => Promise<number>) {
    await rig.log.publish([makeEvent("ModeSwitched", { runId: FLEET, at: Date.now(), label, mode })]);
    const before = await seen();
    await until(async () => {
      await new Agent("chat", gateway.url, { ...freshRun(), ...probe }).say("REMIND(probe)");
      expect(await seen()).toBeGreaterThan(before);
    });
  }
  const agent = new Agent("messages", gateway.url, { ...freshRun(), ...probe });
  const [runId] = Object.values(agent.headers);
  await agent.say("REMIND(old)");

  await turn(null, "off", () => gateway.metric('calls_total{api="chat",kind="off"}'));
  await agent.say("REMIND(unseen)");
  await turn("team=a", "shadow", () => gateway.metric('calls_total{api="chat",kind="turn"}'));
  await agent.say("REMIND(unsaid)");
  await until(async () => {
    await agent.say("ok");
    expect(rig.all("ReminderExpired", runId)).toMatchObject([{ reason: "shadow" }]);
  });
  expect(remindersIn(provider.requests.at(-1))).toEqual(["old"]);
  expect(JSON.stringify(rig.all("StepObserved", runId))).not.toContain("unseen");

  await turn("team=a", "on", () => gateway.metric('reminders_total{outcome="delivered"}'));
  await agent.say("REMIND(new)");
  expect(remindersIn(provider.requests.at(-1))).toEqual(["old", "new"]);
  await rig.log.publish([
    makeEvent("ModeSwitched", { runId: FLEET, at: Date.now(), label: null, mode: null }),
  ]);
  await until(async () => expect(await rig.database.query("select from modes where label = ''")).toEqual([]));
});

test("in shadow mode a retried step does not get the reminder that it had before the switch", async () => {
  const { gateway, provider } = await rig.given(working);
  const agent = new Agent("chat", gateway.url, { ...freshRun(), "x-onbook-labels": "team=retry" }).hear(
    "REMIND(one)",
  );
  await agent.call();
  await rig.log.publish([
    makeEvent("ModeSwitched", { runId: FLEET, at: Date.now(), label: "team=retry", mode: "shadow" }),
  ]);
  await until(async () => {
    await agent.call();
    expect(remindersIn(provider.requests.at(-1))).toEqual([]);
  });
  expect(remindersIn(provider.requests[0])).toEqual(["one"]);
});

describe("a run ends", () => {
  test("by a call", async () => {
    const { gateway } = await rig.given(working, { wait: "never" });
    const end = (id: string, body?: unknown) => {
      const url = `${gateway.url}/onbook/v1/runs/${encodeURIComponent(id)}/end`;
      return body ? post(url, body) : fetch(url, { method: "POST" });
    };
    await new Agent("chat", gateway.url, { "x-onbook-run": "a/b c" }).say("Go");
    expect((await end("unknown")).status).toBe(404);
    expect((await end("a/b c", { reason: 7 })).status).toBe(400);
    expect((await end("a/b c")).status).toBe(202);
    await rig.settle(gateway);
    expect(rig.all("RunEnded")).toMatchObject([{ runId: "a/b c", reason: "finished" }]);
  });

  test("when idle, even if its gateway is gone, and leaves memory", async () => {
    const { gateway, another } = await rig.given(working);
    const [orphan, own] = [freshRun(), freshRun()];
    await new Agent("chat", gateway.url, orphan).say("Go");
    await gateway.stop();
    const next = await another({ idleTime: "1s" });
    await new Agent("chat", next.url, own).say("Go");
    for (const run of [orphan, own]) {
      await until(() => expect(rig.all("RunEnded", run["x-onbook-run"])).toMatchObject([{ reason: "idle" }]));
    }
    expect(await next.metric("active_runs")).toBe(0);
  });
});
