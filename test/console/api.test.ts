import { readFileSync } from "node:fs";
import { deadLetter } from "@onbook/log";
import { FLEET, makeEvent } from "@onbook/schemas";
import { reportGateway } from "@onbook/store";
import { Ajv2020 } from "ajv/dist/2020.js";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { framed, schemaOf, stranger } from "../log/stranger.ts";
import { acted, failingRun, observed, started } from "../support/events.ts";
import { logOf, tablesOf } from "../support/log.ts";
import { eventually, MODES, Stack } from "../support/stack.ts";
import { play, stuckRun } from "./runs.ts";

const ajv = new Ajv2020({ strict: false, validateFormats: false });
const project = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

describe.each(MODES)("%s", (mode) => {
  const stack = new Stack(mode);
  let paths = {};

  /** Calls a route, and holds its answer to the OpenAPI document. */
  async function call(method: string, address: string, body?: object) {
    const json = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`${stack.url}/api${address}`, { method, ...json });
    const answer = await response.json();
    const path = Object.keys(paths).find(
      (known) =>
        method.toLowerCase() in paths[known] &&
        new RegExp(`^${known.replace(/\{\w+\}/g, "[^/?]+")}(\\?|$)`).test(`/api${address}`),
    );
    const { responses } = paths[path][method.toLowerCase()];
    ajv.validate(
      (responses[response.status] ?? responses.default).content["application/json"].schema,
      answer,
    );
    expect([address, ajv.errors]).toEqual([address, null]);
    return { status: response.status, ...answer };
  }
  const get = (address: string) => call("GET", address);

  async function walk(address: string, key: string) {
    const rows = [];
    for (let cursor = ""; ; ) {
      const page = await get(`${address}&limit=1${cursor}`);
      rows.push(...page[key]);
      if (!page.next) return rows;
      cursor = `&cursor=${page.next}`;
    }
  }

  beforeAll(async () => {
    await stack.start("up", ["--memory-model", "rules"]);
    ({ paths } = await stack.api("/openapi.json"));
    const outcome = (runId, reward) => makeEvent("OutcomeReported", { runId, at: Date.now(), reward });
    await play(stack, stuckRun("stuck", 4));
    await stack.publish([
      started("calm"),
      observed("calm", 1),
      acted("calm", 1, { usage: { inputTokens: 70, outputTokens: 7 } }),
    ]);
    await stack.publish([
      ...failingRun("old-1", 4),
      ...failingRun("old-2", 4),
      outcome("old-1", 1),
      outcome("old-2", 0),
    ]);
    await eventually(async () => expect((await get("/loops")).loops).toHaveLength(3));
  });
  afterAll(() => stack.stop());

  test("runs that need attention come first, then live ones, across pages", async () => {
    const runs = await walk("/runs?state=all", "runs");
    expect(runs.map((run) => [run.id, ...run.attention])).toEqual([
      ["stuck", "looping", "failing"],
      ["calm"],
      ["old-2"],
      ["old-1"],
    ]);
    expect(await walk("/runs?state=live", "runs")).toEqual(runs.slice(0, 2));
    expect((await walk("/runs?", "runs")).at(-1).id).toBe("stuck");
    expect((await get("/health")).readings).toMatchObject({ liveRuns: 2, attentionRuns: 1 });
  });

  test("search reads the whole task by words, and runs are filtered by outcome and by either value of a label", async () => {
    const task = `${"Some preamble. ".repeat(200)}Repair src/billing/Invoice.py, then the “Über” report: 修复数据库迁移`;
    await stack.publish([
      started("wordy", { task, labels: { team: "a" } }),
      started("other", { labels: { team: "b" } }),
      started("third", { labels: { team: "c" } }),
    ]);
    const ids = async (query) =>
      (await get(`/runs?${new URLSearchParams(query)}`)).runs.map(({ id }) => id).sort();
    for (const search of [
      "report REPAIR",
      "invoice",
      "billing/invoice.py",
      "repo",
      "Über",
      "数据库",
      "wordy report",
      "reamble. Some",
    ])
      expect([search, await ids({ search })]).toEqual([search, ["wordy"]]);
    for (const search of ["report missing", "!&|:*'\\", "%", "\0"])
      expect([search, await ids({ search })]).toEqual([search, []]);
    expect(await ids("label=team=a&label=team = b")).toEqual(["other", "wordy"]);
    expect(await ids("label=team=a&label=team=b&label=tier=1")).toEqual([]);
    expect([await ids("outcome=passed"), await ids("outcome=failed")]).toEqual([["old-1"], ["old-2"]]);
    expect(await ids("outcome=none&search=makefile")).toEqual(["stuck"]);
    for (const id of ["wordy", "other", "third"]) await call("POST", `/runs/${id}/forget`);
    await eventually(async () => expect(await ids({ search: "invoice" })).toEqual([]));
  });

  test("every listing gives by pages what it gives at once", async () => {
    const [{ id }] = (await get("/failures")).failures;
    const listings = {
      reminders: "/reminders",
      loops: "/loops",
      runs: `/failures/${id}/runs`,
      steps: "/runs/stuck/steps",
      reviews: "/runs/stuck/reviews",
    };
    for (const [key, address] of Object.entries(listings)) {
      const whole = (await get(address))[key];
      expect(whole.length).toBeGreaterThan(2);
      expect(await walk(`${address}?`, key)).toEqual(whole);
      expect(await get(`${address}?cursor=nonsense`)).toMatchObject({ status: 400 });
    }
  });

  test("a deletion shows the text that it removed, though its id is saved again", async () => {
    const { reviews } = await get("/runs/stuck/reviews");
    const edits = reviews[2].edits.filter(({ kind }) => kind !== "status");
    expect(
      edits.map(({ kind, entryId, content }) => [kind, entryId, content.match(/steps? [\d, ]+/)[0]]),
    ).toEqual([
      ["deletion", edits[0].entryId, "step 2"],
      ["procedural", edits[0].entryId, "steps 2, 3"],
    ]);
  });

  test("the charts and the arms add up, and a reminder that both expired and was delivered counts once", async () => {
    const log = await logOf(stack);
    const fate = (type, reviewId, more) =>
      log.publish([makeEvent(type, { runId: "stuck", at: Date.now(), reviewId, ...more })]);
    await fate("ReminderExpired", "both", { reason: "stale" });
    await fate("ReminderExpired", "lost", { reason: "stale" });
    await fate("ReminderDelivered", "both", { stepId: "s4", text: "x", placement: "api" });
    for (const range of ["15m", "6h", "30d"]) {
      await eventually(async () => {
        const { buckets } = await get(`/activity?range=${range}`);
        const sums = ["steps", "agentTokens", "delivered", "expired"].map((name) =>
          buckets.reduce((sum, bucket) => sum + bucket[name], 0),
        );
        // The gateway, too, expires reminders that no call took.
        const untaken = (await get("/reminders")).reminders.filter((found) => found.expiredBecause);
        expect(sums).toEqual([13, 77, 1, 1 + untaken.length]);
      });
    }
    expect(await get("/arms")).toMatchObject({ arms: [], leftOut: [{ reason: "imported", runs: 2 }] });
    const judged = (runId, reward) => makeEvent("OutcomeReported", { runId, at: Date.now(), reward });
    await stack.publish([judged("stuck", 0), judged("calm", 1)]);
    expect((await get("/arms")).arms).toMatchObject([
      { arm: "selective", runs: 2, meanReward: 0.5, meanSteps: 2.5 },
    ]);
  });

  test("what operators do is in the log, so a rebuild keeps it", async () => {
    const [{ id: reviewId }] = (await walk("/reminders?", "reminders")).filter(
      (found) => found.runId === "stuck",
    );
    const [{ id: entryId }] = (await get("/runs/stuck/bank")).knowledge;
    const entry = { kind: "knowledge", content: "Use ninja.", commandId: "once" };
    await stack.cli("mode", "shadow");
    await stack.cli("mode", "off", "--label", "team=a", "--label", "team=b");
    await stack.cli("mode", "clear", "--label", "team=a");
    await call("POST", "/runs/stuck/mute", { muted: true });
    await call("POST", `/runs/stuck/reviews/${reviewId}/rating`, { helpful: false });
    await call("POST", "/runs/stuck/entries", entry);
    await call("POST", "/runs/stuck/entries", entry);
    await call("DELETE", `/runs/stuck/entries/${entryId}`);

    const kept = async () => {
      expect(await get("/modes")).toMatchObject({
        fleet: "shadow",
        labels: [{ label: "team=b", mode: "off" }],
      });
      expect(await get("/runs/stuck")).toMatchObject({ muted: true });
      expect((await get("/runs/stuck/bank")).knowledge).toMatchObject([
        { content: "Use ninja.", actor: "operator" },
      ]);
      expect((await get("/runs/stuck/outline")).operatorEdits).toMatchObject([
        { kind: "knowledge" },
        { kind: "deletion" },
      ]);
      expect((await get("/reminders")).reminders.find((found) => found.id === reviewId).helpful).toBe(false);
    };
    await eventually(kept);
    expect(await (await fetch(`${stack.url}/api/rebuild`, { method: "POST" })).text()).toContain('"report"');
    await kept();
  });

  test.each([
    ["POST", "/modes", { mode: "loud" }, 400],
    ["POST", "/modes", { mode: "off", labels: "team=a" }, 400],
    ["POST", "/modes", { mode: "off", label: "team=\n" }, 400],
    ["POST", "/runs/nobody/mute", { muted: true }, 404],
    ["POST", "/runs/calm/entries", { kind: "knowledge", content: " " }, 400],
    ["DELETE", "/runs/calm/entries/nothing", undefined, 404],
    ["POST", "/runs/calm/reviews/nothing/rating", { helpful: true }, 404],
    ["POST", "/dead-letters/agent.steps/0/999/resend", {}, 404],
  ])("%s %s with %j is refused", async (method, address, body, status) => {
    expect(await call(method, address, body)).toEqual({ status, error: expect.any(String) });
  });

  test.each([
    [
      "/runs/calm/entries",
      { kind: "fact", content: " " },
      '"kind" must be one of knowledge, procedural. "content" must not be empty.',
    ],
    ["/runs/calm/mute", {}, '"muted" is missing.'],
    ["/modes", { mode: "off", labels: "a=b" }, 'The body has no field "labels".'],
    [
      "/modes",
      { mode: "off", label: "arm=" },
      '"arm=" is not a label. Write KEY=VALUE, such as team=payments.',
    ],
    ["/runs?limit=501", undefined, '"limit" must be at most 500.'],
    ["/runs?limit=many", undefined, '"limit" must be a number.'],
    ["/runs?label=team", undefined, '"label" must be KEY=VALUE.'],
  ])("%s with %j is refused in plain words", async (address, body, error) => {
    expect(await call(body ? "POST" : "GET", address, body)).toEqual({ status: 400, error });
  });

  test("an entry that is sent twice is added once, and again only after it was deleted", async () => {
    const add = () => call("POST", "/runs/calm/entries", { kind: "knowledge", content: "Twice." });
    const edits = async () => (await get("/runs/calm/outline")).operatorEdits;
    await Promise.all([add(), add()]);
    await eventually(async () => expect(await edits()).toHaveLength(1));
    await add();
    await call("DELETE", `/runs/calm/entries/${(await edits())[0].entryId}`);
    await add();
    await eventually(async () =>
      expect((await edits()).map(({ kind }) => kind)).toEqual(["knowledge", "deletion", "knowledge"]),
    );
    expect(await get(`/runs/calm/entries/${(await edits())[0].entryId}`)).toMatchObject({
      content: "Twice.",
    });
  });

  test("a label with stray spaces that 0.1.0 stored can be removed, and the command counts matches", async () => {
    await stack.publish([
      makeEvent("ModeSwitched", { runId: FLEET, at: Date.now(), label: "team = z", mode: "off" }),
    ]);
    expect(await stack.cli("mode", "clear", "--label", "team = z")).not.toMatch(/team = z +off/);
    expect(await stack.cli("mode", "on", "--label", "team = z")).toContain("team=z matches no run so far.");
  });

  test("a dead letter is listed with its reason, and resent as it is or corrected", async () => {
    const key = `sk-ant-api03-${"k".repeat(90)}`;
    const values = [JSON.stringify(started("as-json", { task: `Use ${key}` })), "\u0001 nonsense"];
    const letters = values.map((value, n) =>
      deadLetter(
        { topic: "agent.steps", partition: 0 },
        { offset: 900 + n, reason: "it is bad", key: null, value: Buffer.from(value) },
        "projector",
        Date.now(),
      ),
    );
    await (await logOf(stack)).publish(letters);
    await eventually(async () =>
      expect((await get("/health")).problems).toMatchObject([{ code: "dead-letters" }]),
    );
    const listed = await walk("/dead-letters?", "deadLetters");
    expect(listed).toMatchObject(
      [901, 900].map((offset) => ({ offset, reason: "it is bad", resentAt: null })),
    );
    expect(listed[1].preview).toContain("as-json");
    expect(listed[1].preview).not.toContain(key);

    const resend = (offset, body?) => call("POST", `/dead-letters/agent.steps/0/${offset}/resend`, body);
    expect(await resend(901)).toMatchObject({ status: 422, error: expect.stringContaining("wire format") });
    await resend(900);
    await resend(901, { event: started("corrected") });
    for (const id of ["as-json", "corrected"])
      await eventually(async () => expect(await get(`/runs/${id}`)).toMatchObject({ id }));
    expect((await get("/health")).problems).toEqual([]);
  });

  test.runIf(mode === "kafka")(
    "Avro that a producer sent without its key arrives once it is resent",
    async () => {
      const other = stranger({ prefix: stack.prefix, partitions: 4 });
      const schema = schemaOf("RunStarted");
      const value = framed((await other.register(schema)).id, schema, started("unkeyed"));
      const producer = await other.producer();
      await producer.send({ topic: other.name("agent.steps"), messages: [{ value, partition: 1 }] });
      const letter = await eventually(async () => {
        const [newest] = (await get("/dead-letters")).deadLetters;
        expect(newest.reason).toContain("its key is not its runId");
        return newest;
      });
      await call("POST", `/dead-letters/agent.steps/1/${letter.offset}/resend`);
      await eventually(async () =>
        expect(await get("/runs/unkeyed")).toMatchObject({ title: "The task of unkeyed." }),
      );
    },
  );

  test("a written lesson is tried, active at once, retired, and written again", async () => {
    const draft = { content: "Build with ninja.", when: { tool: "^bash$", arguments: "^make$" } };
    const trial = await call("POST", "/lessons/trial", draft);
    // The runs that failed are old-2, and stuck, which the test of arms judged.
    expect(trial).toMatchObject({ complete: true, spoke: { runs: 3, passed: 1, failed: 2, times: 12 } });
    expect(trial.places[0]).toMatchObject({ runId: "old-1", reward: 1, step: 1, call: "make" });
    expect(await call("POST", "/lessons/trial", { ...draft, runs: 1 })).toMatchObject({
      complete: false,
      read: { runs: 1 },
    });
    for (const scope of [{ labels: { env: "none" } }, { team: "other" }, { agentKind: "other" }])
      expect((await call("POST", "/lessons/trial", { ...draft, ...scope })).read.runs).toBe(0);

    const { id, ...written } = await call("POST", "/lessons", {
      ...draft,
      enforce: true,
      agentKind: "coder",
    });
    expect(written).toMatchObject({
      status: 200,
      state: "active",
      enforce: true,
      projected: true,
      notes: [],
    });
    const masked = await call("POST", "/lessons", {
      content: "Log in with password=hunter22.\0",
      when: { failure: "none" },
    });
    expect(masked.content).toBe("Log in with password=[masked]");
    expect(masked.notes).toEqual([
      "A secret in its text was masked.",
      expect.stringContaining("No run has met"),
    ]);
    const active = (await get("/lessons?state=active")).lessons;
    expect(active.map((lesson) => lesson.id).sort()).toEqual([id, masked.id].sort());
    expect(await walk("/lessons?state=active", "lessons")).toEqual(active);

    expect(await call("POST", `/lessons/${id}/widen`)).toMatchObject({ agentKind: null });
    expect((await get(`/lessons/${id}/trial`)).spoke.runs).toBe(3);
    const toGateway = async (path: string, body: object) =>
      (
        await fetch(`${stack.gatewayUrl}/onbook/v1/runs/refused/${path}`, {
          method: "POST",
          body: JSON.stringify(body),
        })
      ).json();
    await toGateway("steps", { task: "Build it.", labels: { agent: "coder" } });
    const action = { toolCalls: [{ name: "bash", arguments: { command: "make" } }] };
    await eventually(async () =>
      expect(await toGateway("check", { action })).toMatchObject({ enforcedLessonId: id }),
    );
    await eventually(async () => {
      const { counts, uses } = await get(`/lessons/${id}`);
      expect([counts.refused, uses[0]?.kind]).toEqual([1, "refusal"]);
    });
    await call("POST", `/lessons/${id}/retire`, { reason: "Ninja is gone." });
    expect(await get(`/lessons/${id}`)).toMatchObject({
      state: "retired",
      retirement: { reason: "operator", detail: "Ninja is gone." },
    });
    expect(await call("POST", "/lessons", { ...draft, enforce: true, agentKind: "coder" })).toMatchObject({
      id,
      state: "active",
    });
    for (const each of [id, masked.id]) await call("POST", `/lessons/${each}/retire`);
    // Programs that read the export of release 0.1.0 take each line's runId for a run's.
    expect(await (await fetch(`${stack.url}/api/export?format=events`)).text()).not.toContain(
      "LessonProposed",
    );
  });

  test.each([
    [{ content: " " }, '"content" must not be empty'],
    [{ content: "x".repeat(601) }, '"content" must be at most 600 characters'],
    [{ when: { tool: "(?<=a)b" } }, '"when.tool" must be a regular expression in RE2 syntax'],
    [{ when: { tool: "a", arguments: "[" } }, '"when.arguments" must be a regular expression'],
    [{ when: { tool: "" } }, '"when.tool" must not be empty'],
    [{ when: { args: "a" } }, 'has no field "args"'],
    [{ when: { arguments: `ghp_${"a1".repeat(18)}` } }, '"when.arguments" seems to hold a secret'],
    [{ when: { tool: "a", failure: "f" } }, "either a call or a failure"],
    [{ enforce: true }, '"enforce" needs "when.tool" or "when.arguments"'],
    [{ enforce: true, when: {} }, '"enforce" needs'],
    [{ labels: { a: 1 } }, '"labels.a" must be text'],
  ])("bad lesson %# is refused in plain words", async (fields, complaint) => {
    expect(await call("POST", "/lessons", { content: "Advice.", ...fields })).toEqual({
      status: 400,
      error: expect.stringContaining(complaint),
    });
  });

  test.skipIf(mode !== "kafka")(
    "Health says who is kept from the lessons' topic, and what to grant",
    async () => {
      const tables = await tablesOf(stack);
      const report = (lessonsFault: string | null) =>
        reportGateway(tables, { id: "denied", spoolEvents: 0, spoolBytes: 0, newlyDropped: 0, lessonsFault });
      const problems = async () => (await get("/health")).problems.filter(({ code }) => code === "lessons");
      await eventually(async () => {
        await report("Lessons are off in a.b. Grant Read. Restart.");
        expect(await problems()).toMatchObject([
          { message: "Lessons are off in a.b. This holds for a gateway.", fix: "Grant Read. Restart." },
        ]);
      });
      await report(null);
      expect(await problems()).toEqual([]);
    },
  );

  test("the other routes answer as the document says", async () => {
    const answers = [await call("POST", "/replays", { generation: "again", runs: ["old-1"] })];
    await eventually(async () =>
      expect((await get("/generations")).generations).toMatchObject([{ covered: 4 }]),
    );
    for (const address of [
      "/info",
      "/labels",
      "/diff?b=again",
      "/runs/old-1/diff?b=again",
      "/import/pricing",
    ])
      answers.push(await get(address));
    answers.push(await call("POST", "/import/held", { runs: ["old-1"], stepIds: [] }));
    answers.push(await call("POST", "/import/origins", { runs: ["old-1"], firstReplyIds: [] }));
    answers.push(await call("POST", "/progress", { runs: ["old-1"] }));
    answers.push(await call("POST", "/events", { events: [] }));
    answers.push(await call("POST", "/forget", { labels: { customer: "nobody" }, dryRun: true }));
    answers.push(await call("POST", "/runs/old-2/forget"));
    expect(answers.filter(({ status }) => status !== 200)).toEqual([]);
  });

  test("every route has a summary, the schema of its answer, and a row in docs/api.md", () => {
    const manual = project("docs/api.md");
    const routes = Object.entries<object>(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, route]) => ({
        name: `${method.toUpperCase()} ${path}`,
        ...route,
      })),
    );
    expect(routes.length).toBeGreaterThan(30);
    const lacking = routes.filter(({ name, summary, responses }) => {
      const [{ schema } = {}] = Object.values(responses[200]?.content ?? {});
      return (
        !summary ||
        !(schema?.properties || schema?.type === "string" || schema?.anyOf) ||
        !manual.includes(`\`${name}\``)
      );
    });
    expect(lacking.map(({ name }) => name)).toEqual([]);
  });

  test("every metric that the alerts, the dashboard and the manual name is exported", async () => {
    const exported = [
      ...(await (await fetch(`${stack.url}/metrics`)).text()).matchAll(/^# TYPE (\w+) (\w+)/gm),
    ].flatMap(([, name, type]) => (type === "histogram" ? [name, `${name}_bucket`] : [name]));
    for (const file of [
      "infra/monitoring/alerts.yml",
      "infra/monitoring/grafana-dashboard.json",
      "docs/console.md",
    ]) {
      const named = project(file).match(/\bonbook_\w+/g) ?? [];
      expect(named.length).toBeGreaterThan(10);
      expect(named.filter((name) => !exported.includes(name))).toEqual([]);
    }
  });
});
