import { FLEET, makeEvent } from "@onbook/schemas";
import { expect, test } from "vitest";
import { services } from "../support/services.ts";
import { eventually, onbook, Stack, withDefaults } from "../support/stack.ts";
import { Agent, remindersIn, working } from "./agent.ts";
import { freshRun, never, openRig, provide, scratch, until } from "./rig.ts";

const rig = await openRig();
const NO_DATABASE = "postgres://postgres@127.0.0.1:1/postgres";

async function switchOff(label: string) {
  await rig.log.publish([makeEvent("ModeSwitched", { runId: FLEET, at: Date.now(), mode: "off", label })]);
  await until(async () =>
    expect(await rig.database.query("select from modes where label = $1", [label])).toHaveLength(1),
  );
}

test("a reminder that waits when its run is muted is not delivered", async () => {
  const { gateway, provider } = await rig.given(working, { wait: "never" });
  const run = freshRun();
  const runId = run["x-onbook-run"];
  const agent = new Agent("chat", gateway.url, run);
  await agent.say("SLOW");
  await rig.judge(await until(() => rig.all("StepObserved", runId)[0] ?? Promise.reject()), "one");
  await rig.log.publish([makeEvent("RunMuted", { runId, at: Date.now(), muted: true })]);
  await until(async () =>
    expect(await rig.database.query("select from runs where id = $1 and muted", [runId])).toHaveLength(1),
  );
  await until(async () => {
    await agent.say("SLOW");
    expect(rig.all("ReminderExpired", runId)).toMatchObject([{ reason: "muted" }]);
  });
  expect(provider.requests.flatMap(remindersIn)).toEqual([]);
});

test("what a gateway spools before it can know that a label is off is never published", async () => {
  await switchOff("team=late");
  const { another } = await rig.given(working);
  let open = (_log: typeof rig.log) => {};
  const log = new Promise<typeof rig.log>((resolve) => {
    open = resolve;
  });
  const gateway = await another({ ledgerDeadline: "50ms", wait: "never" }, { database: never, log });
  for (const team of ["late", "other"])
    await new Agent("chat", gateway.url, { "x-onbook-run": team, "x-onbook-labels": `team=${team}` }).say(
      "Go",
    );
  open(rig.log);
  await until(() => expect(rig.all("StepActed", "other")).toHaveLength(1));
  expect([
    ...rig.all("RunStarted", "late"),
    ...rig.all("StepObserved", "late"),
    ...rig.all("StepActed", "late"),
  ]).toEqual([]);
});

test("a gateway that starts with nothing in reach has the modes that its data folder last saw", async () => {
  await switchOff("team=saved");
  const { another } = await rig.given(working);
  const headers = () => ({ ...freshRun(), "x-onbook-labels": "team=saved" });
  const first = await another();
  await new Agent("chat", first.url, headers()).say("Go");
  await first.stop();
  const second = await another({ data: first.data, ledgerDeadline: "50ms" }, { database: never, log: never });
  await new Agent("chat", second.url, headers()).say("Go");
  expect(await second.metric('calls_total{api="chat",kind="off"}')).toBe(1);
});

test("a query that hangs costs only its own call a reminder", async () => {
  const { another, provider } = await rig.given(working);
  // The modes are polled once, so nothing but the failed query itself can show that the database is well.
  let polls = 0;
  const query = (text: string, values?: unknown[]) =>
    (text.includes("insert into claims") && values?.includes("unlucky")) ||
    (text.includes("from modes") && polls++ > 0)
      ? never
      : rig.database.query(text, values);
  const gateway = await another({ ledgerDeadline: "2s" }, { database: { ...rig.database, query } });
  for (const id of ["unlucky", "lucky"])
    await new Agent("chat", gateway.url, { "x-onbook-run": id }).say("REMIND(one)");
  expect(provider.requests.map(remindersIn)).toEqual([[], ["one"]]);
});

test.skipIf(!services)(
  "mute and modes hold with every service in its own process on Kafka",
  { timeout: 240_000 },
  async () => {
    const [stack, provider] = [
      Stack.forTest("kafka"),
      await provide(() => ({ toolCalls: [{ name: "bash", input: { command: "make" } }] })),
    ];
    const flags = ["--openai-upstream", provider.url, "--wait", "never", "--ledger-deadline", "20s"];
    await stack.start("projector", ["--partitions", "1"]);
    await Promise.all([
      stack.start("coach", ["--memory-model", "rules"]),
      stack.start("console"),
      stack.start("gateway", flags),
    ]);
    const agent = (id: string, team = id) =>
      new Agent("chat", stack.gatewayUrl, { "x-onbook-run": id, "x-onbook-labels": `team=${team}` });
    const runIds = async () => (await stack.api("/runs")).runs.map((run: { id: string }) => run.id).sort();
    await stack.cli("mode", "shadow", "--label", "team=shadow");
    await stack.cli("mode", "off", "--label", "team=off");
    // The gateway polls the switches, and has both once it says so of the later one.
    await eventually(async () => {
      const body = JSON.stringify({ task: "Go", labels: { team: "off" } });
      const answer = await fetch(`${stack.gatewayUrl}/onbook/v1/runs/probe/steps`, { method: "POST", body });
      expect((await answer.json()).mode).toBe("off");
    });

    const agents = ["on", "muted", "shadow", "off"].map((id) => agent(id));
    for (const each of agents)
      for (const text of ["Build.", "Exit code 2\nno makefile", "Exit code 2\nno makefile"])
        await each.say(text);
    await eventually(async () => {
      const { runs } = await stack.api("/runs");
      expect(runs.filter((run: { reminded: number }) => run.reminded > 0)).toHaveLength(3);
    });
    await stack.api("/runs/muted/mute", { muted: true });
    const isReminded = async (each: Agent) => {
      await each.say("ok");
      return remindersIn(provider.requests.at(-1)).length > 0;
    };
    // The first run's reminder shows that the verdicts have reached the gateway.
    await eventually(async () => expect(await isReminded(agents[0])).toBe(true));
    for (const each of agents.slice(1)) expect(await isReminded(each)).toBe(false);

    // A new gateway, with a new data folder, while its database is out of reach.
    const outage = ["--database", NO_DATABASE, "--data", scratch()];
    const cutOff = await stack.start("gateway", [...outage, "--openai-upstream", provider.url]);
    await agent("off-in-outage", "off").say("Go");
    await agent("on-in-outage", "on").say("Go");
    await eventually(async () => expect(await runIds()).toContain("on-in-outage"));
    expect((await runIds()).filter((id: string) => id.startsWith("off"))).toEqual([]);
    expect(cutOff.stderr).toMatch(/127\.0\.0\.1:1.*--database/);
    const doctor = await onbook([
      "doctor",
      ...withDefaults(stack.addresses, outage),
      "--memory-model",
      "rules",
    ]);
    expect(doctor.stdout).toMatch(/^error +database .*127\.0\.0\.1:1/m);
  },
);
