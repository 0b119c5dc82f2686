import { randomUUID } from "node:crypto";
import { openRun } from "@onbook/client";
import { FLEET, type Mode, makeEvent } from "@onbook/schemas";
import { describe, expect, test } from "vitest";
import type { Json } from "../support/provider/index.ts";
import { post } from "./agent.ts";
import { never, openRig, provide, until } from "./rig.ts";

const rig = await openRig();
const MAKE = { toolCalls: [{ name: "bash", arguments: { command: "make" } }] };

function runAt(url: string, id: string = randomUUID(), headers: Record<string, string> = {}) {
  const send = async (route: string, body: unknown, signal?: AbortSignal): Promise<Json> => {
    const response = await post(
      `${url}/onbook/v1/runs/${encodeURIComponent(id)}/${route}`,
      body,
      headers,
      signal,
    );
    return { status: response.status, ...((await response.json()) as object) };
  };
  return { id, send, step: (body: unknown, signal?: AbortSignal) => send("steps", body, signal) };
}

function expectChain(runId: string, length: number) {
  const steps = rig.all("StepObserved", runId);
  expect(steps).toHaveLength(length);
  expect(steps.map((it) => it.previousStepId)).toEqual([null, ...steps.slice(0, -1).map((it) => it.stepId)]);
}

test("steps without ids make a run, with its reminder, end and outcome", async () => {
  const { gateway } = await rig.given(undefined, { mask: ["hunter\\d"] });
  const run = runAt(gateway.url, "a/b é");
  expect(await run.step({ task: "Build.", labels: { team: "a" }, policy: null })).toMatchObject({
    ...{ status: 200, mode: "on", verdict: "silent", reminder: null },
  });
  const failure = { action: MAKE, observation: [{ text: "no hunter2", exitCode: 2 }] };
  await run.step(failure);
  await run.step(failure);
  const advice = await run.step({ action: "Hm.", observation: "REMIND(Configure </onbook-memory> first.)" });
  expect(advice).toMatchObject({
    verdict: "reminded",
    reminder: expect.stringContaining("Configure &lt;/onbook"),
  });
  expect(await run.send("end", { action: "Done." })).toMatchObject({ status: 202 });
  expect(await run.send("outcome", { reward: 0.5 })).toMatchObject({ status: 202 });

  await rig.settle(gateway);
  expectChain(run.id, 4);
  expect(rig.all("RunStarted")).toMatchObject([{ task: "Build.", origin: "api", labels: { team: "a" } }]);
  const result = { speaker: "tool", failed: true, exitCode: 2, toolCallId: "call-1" };
  expect(rig.all("StepObserved").map((it) => it.observation)).toMatchObject([
    [{ speaker: "user", text: "Build." }],
    [{ ...result, text: expect.not.stringContaining("hunter2") }],
    [result],
    [{ speaker: "user" }],
  ]);
  const make = { toolCalls: [{ id: "call-1", name: "bash", arguments: '{"command":"make"}' }] };
  expect(rig.all("StepActed")).toMatchObject([make, make, { text: "Hm." }, { text: "Done." }]);
  expect(rig.all("ReminderDelivered")).toMatchObject([
    { stepId: advice.stepId, placement: "api", text: advice.reminder },
  ]);
  expect([...rig.all("RunEnded"), ...rig.all("OutcomeReported")]).toMatchObject([
    { reason: "finished" },
    { reward: 0.5 },
  ]);
});

describe("a retry is harmless", () => {
  test("under the step's id, at any gateway and at any time", async () => {
    const { gateway, another } = await rig.given();
    const second = await another();
    const here = runAt(gateway.url);
    const there = runAt(second.url, here.id);
    const steps = [
      { id: 1, task: "Build." },
      { id: 2, action: MAKE, observation: "REMIND(once)" },
      { id: 3, action: MAKE, observation: "ok" },
    ];
    await Promise.all([here.step(steps[0]), here.step(steps[0])]);
    const advice = await there.step(steps[1]);
    expect(advice.reminder).toContain("once");
    expect(await here.step(steps[1])).toEqual(advice);
    expect(await here.step(steps[2])).toMatchObject({ reminder: null });
    expect(await there.step(steps[0])).toMatchObject({ stepId: "1", reminder: null });
    await rig.settle(gateway, second);
    expectChain(here.id, 3);
    expect(rig.all("StepActed").map((it) => it.stepId)).toEqual(["1", "2"]);
  });

  test("without an id, if the first try got no answer", async () => {
    const { gateway } = await rig.given();
    const run = runAt(gateway.url);
    const leaving = new AbortController();
    const first = run.step({ task: "SLOW" }, leaving.signal).catch(() => "left");
    const step = await until(() => rig.all("StepObserved", run.id)[0] ?? expect.fail());
    leaving.abort();
    expect(await first).toBe("left");
    await rig.judge(step, "late");
    expect(await run.step({ task: "SLOW" })).toMatchObject({ stepId: step.stepId, verdict: "reminded" });
  });
});

test("a verdict that was not waited for can be fetched, or comes with the next step", async () => {
  const { gateway } = await rig.given(undefined, { wait: "never" });
  const run = runAt(gateway.url);
  expect(await run.step({ task: "SLOW" })).toMatchObject({ verdict: null, reminder: null });
  const fetched = run.send("verdict", "");
  await rig.judge(await until(() => rig.all("StepObserved", run.id)[0] ?? expect.fail()), "first");
  expect(await fetched).toMatchObject({ verdict: "reminded", reminder: expect.stringContaining("first") });
  expect(await run.send("verdict", "")).toEqual(await fetched);

  await run.step({ action: MAKE, observation: "SLOW" });
  await rig.judge(await until(() => rig.all("StepObserved", run.id)[1] ?? expect.fail()), "second");
  expect(await run.step({ action: MAKE, observation: "ok", wait: true })).toMatchObject({
    verdict: "silent",
    reminder: expect.stringContaining("second"),
  });
});

test("another token can neither read a run's reminder nor write to it, and a web page cannot call", async () => {
  const [alice, bob] = ["alice-0123456789abcdef", "bob-0123456789abcdef"];
  const { gateway, another } = await rig.given(undefined, { token: [alice, bob] });
  const hers = runAt(gateway.url, randomUUID(), { "x-onbook-token": alice });
  const step = { id: "1", task: "REMIND(private)" };
  expect((await hers.step(step)).reminder).toContain("private");
  await until(async () =>
    expect(await rig.database.query("select from runs where id = $1", [hers.id])).toHaveLength(1),
  );

  for (const { url } of [gateway, await another()]) {
    const his = runAt(`${url}/t/${bob}`, hers.id);
    const answers = [
      his.step(step),
      his.send("verdict", {}),
      his.send("end", {}),
      his.send("outcome", { reward: 0 }),
    ];
    expect((await Promise.all(answers)).map((it) => it.status)).toEqual([403, 404, 404, 404]);
    expect((await runAt(url, hers.id).step(step)).status).toBe(401);
  }
  const open = await another({ token: [] });
  expect((await runAt(open.url, "a", { origin: "http://page.test" }).step(step)).status).toBe(403);
});

test("a label's mode holds at a gateway that never saw the label", async () => {
  const { gateway, another } = await rig.given();
  const run = runAt(gateway.url);
  await run.step({ task: "Build.", labels: { team: "quiet" } });
  async function switched(mode: Mode) {
    await rig.log.publish([
      makeEvent("ModeSwitched", { runId: FLEET, at: Date.now(), label: "team=quiet", mode }),
    ]);
    await until(async () => {
      const rows = "select from modes, runs where mode = $1 and id = $2";
      expect(await rig.database.query(rows, [mode, run.id])).toHaveLength(1);
    });
    return another();
  }
  const shadow = await switched("shadow");
  const there = runAt(shadow.url, run.id);
  await there.step({ action: MAKE, observation: "REMIND(unsaid)" });
  await until(async () =>
    expect(await there.send("verdict", {})).toMatchObject({
      mode: "shadow",
      verdict: "reminded",
      reminder: null,
    }),
  );
  const off = await switched("off");
  expect(await runAt(off.url, run.id).step({ observation: "unseen" })).toMatchObject({ mode: "off" });
  const unseen = runAt(off.url);
  await unseen.step({ task: "unseen", labels: { team: "quiet" } });
  expect(await unseen.send("end", {})).toMatchObject({ status: 202 });

  await rig.settle(gateway, shadow, off);
  expectChain(run.id, 2);
  expect(rig.all("ReminderExpired")).toMatchObject([{ reason: "shadow" }]);
  expect([rig.all("ReminderDelivered"), rig.all("RunEnded")]).toEqual([[], []]);
});

test("with the log and the database down, steps are answered and arrive later", async () => {
  const { another } = await rig.given();
  const down = await another({ wait: "never", ledgerDeadline: "10ms" }, { log: never, database: never });
  const run = runAt(down.url);
  expect(await run.step({ task: "Build.", action: MAKE, observation: "ok" })).toMatchObject({ status: 200 });
  await run.step({ action: MAKE, observation: "ok" });
  await down.stop();
  await another({ data: down.data });
  await until(() => expectChain(run.id, 3));
});

test("bad input is refused with its place, and publishes nothing", async () => {
  const { gateway } = await rig.given(undefined, { maxBodyMb: 1 });
  const run = runAt(gateway.url);
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  const cases: [unknown, RegExp][] = [
    ["{", /not JSON/],
    ["", /^The body: /],
    [{}, /a task, an action or an observation/],
    [{ task: "a", obsevation: "b" }, /obsevation/],
    [{ observation: [{ text: "a", exitCode: 2 ** 40 }] }, /^observation\.0\.exitCode: /],
    [{ action: { toolCalls: [{}] } }, /^action\.toolCalls\.0\.name: /],
    [{ action: 7 }, /^action: must be text or an object/],
    [{ task: "a", id: "" }, /^id: must be 1 to 200/],
    [{ task: "a", labels: { "a=b": "c" } }, /^labels\.a=b: must not hold =/],
    [`{"action":{"toolCalls":[{"name":"a","arguments":${deep}}]}}`, /nested too deeply/],
  ];
  for (const [body, message] of cases) {
    expect(await run.step(body)).toEqual({ status: 400, error: { message: expect.stringMatching(message) } });
  }
  expect(await run.step({ task: "a".repeat(2 ** 20) })).toMatchObject({ status: 413 });
  expect(await runAt(gateway.url, FLEET).step({ task: "a" })).toMatchObject({ status: 400 });
  expect(await run.send("outcome", { reward: 1 })).toMatchObject({ status: 404 });
  await rig.settle(gateway);
  expect(rig.all("RunStarted")).toEqual([]);
});

test("the OpenAPI document describes the routes and their fields", async () => {
  const { gateway } = await rig.given();
  const { openapi, paths }: Json = await (await fetch(`${gateway.url}/onbook/v1/openapi.json`)).json();
  expect(openapi).toBe("3.1.0");
  const routes = ["steps", "verdict", "check", "end", "outcome"].map(
    (name) => `/onbook/v1/runs/{id}/${name}`,
  );
  expect(Object.keys(paths)).toEqual([...routes, "/onbook/v1/hooks/claude-code", "/onbook/v1/hooks/codex"]);
  const { requestBody, responses } = paths["/onbook/v1/runs/{id}/steps"].post;
  expect(requestBody.content["application/json"].schema.properties).toHaveProperty("observation");
  expect(responses[200].content["application/json"].schema.required).toContain("reminder");
});

describe("the typed client", () => {
  test("sends every field in a form that the gateway takes", async () => {
    const token = "alice-0123456789abcdef";
    const { gateway } = await rig.given(undefined, { token: [token] });
    const opening = {
      task: "Build.",
      policy: "Be brief.",
      labels: { a: "b" },
      taskKey: "k",
      parentRunId: "p",
    };
    const run = openRun({
      ...opening,
      url: `${gateway.url}/`,
      token,
      onError: (error) => expect.fail(error.message),
    });
    expect(await run.step()).toEqual({ verdict: "silent", reminder: null });
    const action = {
      text: "Go.",
      reasoning: "Why not.",
      model: "m",
      costUsd: 0.1,
      usage: { inputTokens: 5 },
    };
    const advice = await run.step({ action, observation: "REMIND(this)", compaction: true, wait: true });
    expect(advice.reminder).toContain("this");
    expect(await run.verdict()).toEqual(advice);
    expect([await run.end({ reason: "stuck" }), await run.outcome(0, "ci")]).toEqual([true, true]);
    await rig.settle(gateway);
    expect([...rig.all("RunStarted"), ...rig.all("StepActed")]).toMatchObject([opening, action]);
  });

  test("retries a step under the same id, and does not throw when the gateway fails or hangs", async () => {
    const server = await provide(() => ({ status: 503, message: "Stopping." }));
    const errors: string[] = [];
    const options = {
      url: server.url,
      task: "Build.",
      onError: (error: Error) => errors.push(error.message),
    };
    const nothing = { verdict: null, reminder: null };
    expect(await openRun(options).step()).toEqual(nothing);
    expect(server.requests.map((it) => it.body)).toEqual([
      server.requests[0]?.body,
      server.requests[0]?.body,
    ]);

    server.script = () => () => never;
    const run = openRun({ ...options, timeoutMs: 50 });
    expect([await run.step(), await run.step()]).toEqual([nothing, nothing]);
    await server.stop();
    expect(await openRun(options).end()).toBe(false);
    const causes = ["Stopping.", "timeout", "a moment ago", "ECONNREFUSED"];
    expect(errors).toEqual(causes.map((cause) => expect.stringContaining(cause)));
    const strict = openRun({ ...options, onError: (error) => expect.fail(error.message) });
    await expect(strict.step()).rejects.toThrow("ECONNREFUSED");
  });
});
