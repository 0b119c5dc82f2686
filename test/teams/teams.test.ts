import { FLEET, makeEvent } from "@onbook/schemas";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { accessibilityFaults, chromiumPath, open } from "../console/browser.ts";
import { type Agent, post, remindersIn } from "../gateway/agent.ts";
import { failingRun, observed, started } from "../support/events.ts";
import { eventually, onbook } from "../support/stack.ts";
import { ADMIN, type Company, consoleTokenOf, startCompany, tokenOf } from "./company.ts";

const [RED, BLUE, GREEN] = ["red", "blue", "green"].map(consoleTokenOf) as [string, string, string];
const PLAIN = tokenOf("plain");
/** It is in all that is red's: ids, tasks, labels, errors, entries, reminders and generations. */
const SECRET = "crimson";
const RED_RUN = `${SECRET}-run`;

let company: Company;
beforeAll(async () => {
  company = await startCompany({
    token: [PLAIN],
    teamDailyTokens: ["green=1"],
    prices: { dear: { input: 10, output: 1e6 } },
    agentRunUsd: 100,
    agentDailyUsd: ["blue=150"],
  });
}, 150_000);
afterAll(() => company?.stop());

const lastReminders = () => remindersIn(company.provider.requests.at(-1));
const runsOf = async (token: string) =>
  (await company.api(token, "/runs")).json.runs as { id: string; team: string | null; observed: number }[];
const stepOf = (text: string) => ({ observation: text, wait: true });

async function publish(token: string, events: { runId: string }[]) {
  const { status, text, json } = await company.api(token, "/events", { events });
  expect(status, text).toBe(200);
  const runs = [...new Set(events.map(({ runId }) => runId))];
  await eventually(async () => {
    const progress = (await company.api(token, "/progress", { runs, offsets: json.offsets })).json;
    expect(progress).toMatchObject({ projected: true, runs: runs.map(() => ({ settled: true })) });
  });
}

/** Sends the span of call number `turn` of one conversation, which has no id. */
async function sendTrace(token: string, turn: number) {
  const say = (role: string, n: number) => ({
    role,
    parts: [{ type: "text", content: `${SECRET} ${role} ${n}. `.repeat(9) }],
  });
  const messages = Array.from({ length: turn }, (_, n) => [say("user", n), say("assistant", n)]).flat();
  const attributes = Object.entries({
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": JSON.stringify(messages.slice(0, -1)),
    "gen_ai.output.messages": JSON.stringify(messages.slice(-1)),
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const at = `${Date.now()}000000`;
  const ids = { traceId: String(turn).repeat(32), spanId: String(turn).repeat(16) };
  const spans = [{ ...ids, name: "chat", startTimeUnixNano: at, endTimeUnixNano: at, attributes }];
  const body = { resourceSpans: [{ scopeSpans: [{ spans }] }] };
  const response = await post(`${company.stack.gatewayUrl}/v1/traces`, body, { "x-onbook-token": token });
  expect(await response.json()).toEqual({});
}

/** Opens the event stream. `text` grows as events come, and `ended` resolves when the stream does. */
async function listen(token: string) {
  const stop = new AbortController();
  const response = await fetch(`${company.stack.url}/api/stream?lessons=true`, {
    headers: { "x-onbook-token": token },
    signal: stop.signal,
  });
  const stream = { text: "", stop: () => stop.abort(), ended: Promise.resolve() };
  const sink = new WritableStream({
    write(chunk) {
      stream.text += Buffer.from(chunk).toString();
    },
  });
  stream.ended = (response.body as ReadableStream).pipeTo(sink).catch(() => {});
  await eventually(() => expect(stream.text).toContain("Ready"));
  return stream;
}

describe("two teams", { timeout: 120_000 }, () => {
  test("rotated tokens, and a plain token that joins a team, keep their runs, reminders and signed thinking", async () => {
    const { agent, gateway, provider } = company;
    const agents: Record<string, Agent> = {
      named: agent(tokenOf("red"), { "x-onbook-run": RED_RUN, "x-onbook-labels": `${SECRET}=${SECRET}` }),
      unnamed: agent(tokenOf("red")),
      plainNamed: agent(PLAIN, { "x-onbook-run": `${SECRET}-plain` }),
      plainUnnamed: agent(PLAIN),
    };
    for (const [name, each] of Object.entries(agents)) {
      await each.say(`Do the ${SECRET} task, ${name}.`);
      await each.say(`REMEMBER-${SECRET}_${name}-AT-2`);
      expect(lastReminders()).toEqual([`Keep ${SECRET}_${name} in mind.`]);
    }
    const hook = (token: string, prompt: string) =>
      gateway(token, "/hooks/claude-code", {
        hook_event_name: "UserPromptSubmit",
        session_id: `${SECRET}-hooks`,
        prompt,
      });
    await hook(PLAIN, `The ${SECRET} prompt.`);
    await gateway(PLAIN, `/runs/${SECRET}-api/steps`, stepOf(`The ${SECRET} step.`));
    let turns = 0;
    const trace = (token: string) => sendTrace(token, ++turns);
    await trace(PLAIN);
    await eventually(async () => expect(await runsOf(ADMIN)).toHaveLength(7));
    expect(await runsOf(RED)).toHaveLength(2);

    const others = [`blue=${tokenOf("blue")}`, `green=${tokenOf("green")}`];
    const goOn = async (token: string) => {
      for (const [name, each] of Object.entries(agents)) {
        each.headers["x-onbook-token"] = token;
        each.url = company.stack.gatewayUrl;
        await each.say("ok");
        expect(lastReminders(), name).toEqual([`Keep ${SECRET}_${name} in mind.`]);
      }
      await trace(token);
      await hook(token, `A prompt with ${token}.`);
      expect((await gateway(token, `/runs/${SECRET}-api/steps`, stepOf("ok"))).status).toBe(200);
    };
    await company.configure({ token: [], team: [`red=${PLAIN}`, `red=${tokenOf("red2")}`, ...others] });
    expect((await gateway(tokenOf("red"), "/runs/x/steps", stepOf("ok"))).status).toBe(401);
    await goOn(tokenOf("red2"));
    await eventually(async () => expect(await runsOf(RED)).toHaveLength(7));

    // Only the log now knows whose the plain token was.
    await company.configure({ team: [`red=${tokenOf("red3")}`, ...others] });
    expect((await company.api(ADMIN, "/rebuild", {})).text).toContain('"report"');
    await company.restart();
    await goOn(tokenOf("red3"));

    expect([provider.refusals, provider.breaks]).toEqual([[], []]);
    await eventually(async () =>
      expect((await runsOf(ADMIN)).map(({ team, observed }) => `${team} ${observed}`).sort()).toEqual([
        ...["red 3", "red 3", "red 3", "red 4", "red 4", "red 4", "red 4"],
      ]),
    );
    expect((await company.api(RED, "/export?format=events")).text).not.toContain(tokenOf("red2"));
  });

  test("teams that choose one run id each get a run of their own", async () => {
    const [red, blue] = ["red3", "blue"].map((name) =>
      company.agent(tokenOf(name), { "x-onbook-run": "job-1" }),
    );
    await red?.say(`REMEMBER-${SECRET}-AT-1`);
    expect(lastReminders()).toEqual([`Keep ${SECRET} in mind.`]);
    await blue?.say("REMEMBER-azure-AT-1");
    await blue?.say("ok");
    expect(lastReminders()).toEqual(["Keep azure in mind."]);
    await eventually(async () => {
      expect((await company.api(RED, "/runs/job-1")).json).toMatchObject({ id: "job-1", observed: 1 });
      expect((await company.api(BLUE, "/runs/job-1")).json).toMatchObject({ id: "job-1@blue", observed: 2 });
    });
  });

  test("no route shows one team anything of another, or lets it act on the other's run", async () => {
    const { api } = company;
    const [redStream, blueStream] = [await listen(RED), await listen(BLUE)];
    const asRed = (events: object[]) =>
      JSON.parse(JSON.stringify(events).replaceAll("make", `make${SECRET}`));
    const labels = { [SECRET]: SECRET, arm: "off" };
    await publish(RED, asRed(failingRun(`${SECRET}-import`, 5, { labels })));
    await publish(BLUE, failingRun("azure-import", 5, { owner: "team:red" }));
    await api(RED, `/runs/${RED_RUN}/entries`, { kind: "knowledge", content: SECRET });
    await api(RED, "/replays", { generation: SECRET, runs: [RED_RUN], settings: { memoryModel: "rules" } });
    await api(RED, "/modes", { mode: "shadow", label: `${SECRET}=other` });
    const lesson = (await api(RED, "/lessons", { content: SECRET, labels: { [SECRET]: "none" } })).json;
    expect(lesson).toMatchObject({ team: "red", author: "red" });
    await api(ADMIN, "/modes", { mode: "on", label: `${SECRET}=${SECRET}` });
    await publish(BLUE, [started("azure-last"), observed("azure-last", 1, { imported: true })]);
    const failure = await eventually(async () => {
      const { failures } = (await api(RED, "/failures")).json;
      expect(failures).toMatchObject([{ runs: 1 }]);
      expect((await api(BLUE, "/failures")).json.failures).toMatchObject([{ runs: 1 }]);
      expect(redStream.text).toContain("ModeSwitched");
      expect(redStream.text).toContain("LessonProposed");
      expect(blueStream.text).toContain("azure-last");
      return failures[0].id;
    });
    const [reminder] = (await api(RED, "/reminders")).json.reminders.filter(
      ({ runId }: { runId: string }) => runId === RED_RUN,
    );

    const runs = [RED_RUN, `${SECRET}-import`];
    // For each route that takes a body, one that names what is red's. A new such route fails the test until it is here.
    const bodies: Record<string, object> = {
      "/runs/{id}/stop": {},
      "/runs/{id}/mute": { muted: true },
      "/runs/{id}/entries": { kind: "knowledge", content: "planted" },
      "/runs/{id}/reviews/{reviewId}/rating": { helpful: false },
      "/modes": { mode: "off", team: "red" },
      "/dead-letters/{topic}/{partition}/{offset}/resend": {},
      "/events": { events: [observed(RED_RUN, 9)] },
      "/progress": { runs },
      "/replays": { generation: "again", dryRun: true },
      "/import/held": { runs, stepIds: ["s1"] },
      "/import/origins": { runs, firstReplyIds: [] },
      "/attach/runs": { runs, traces: ["c1"] },
      "/score": { reference: null },
      "/export/chat": {},
      "/lessons": { content: "planted", team: "red" },
      "/lessons/trial": { when: { arguments: SECRET } },
      "/lessons/{id}/retire": {},
      "/forget": { labels: { [SECRET]: SECRET } },
      "/runs/{id}/forget": {},
    };
    const values: Record<string, string> = { reviewId: reminder.id, topic: "agent.steps", b: "live" };
    const document = (await api(BLUE, "/openapi.json")).json;
    const found: string[] = [];
    for (const [fullPath, methods] of Object.entries<Record<string, { requestBody?: object }>>(
      document.paths,
    )) {
      const template = fullPath.replace("/api", "");
      if (template === "/stream") continue;
      const id = { failures: failure, lessons: lesson.id }[template.split("/")[1]] ?? RED_RUN;
      const path = `${template.replace(/\{(\w+)\}/g, (_, name) => (name === "id" ? id : (values[name] ?? "0")))}?b=live`;
      for (const [name, { requestBody }] of Object.entries(methods)) {
        const method = name.toUpperCase();
        const [route, body] = [`${method} ${template}`, method === "POST" ? bodies[template] : undefined];
        if (requestBody) expect(body, `${route} needs a body in this test`).toBeDefined();
        const { status, text } = await api(BLUE, path, body, method);
        expect(text.replace(`\\"${RED_RUN}\\"`, ""), route).not.toMatch(new RegExp(`${SECRET}|\\bred\\b`));
        expect(
          /^\/(?:runs|lessons)\/\{id\}/.test(template) ? [404] : [200, 403, 404],
          `${route}: ${text}`,
        ).toContain(status);
        expect((await api(tokenOf("blue"), path, body, method)).status, route).toBe(401);
        if (method !== "GET") continue;
        const own = await api(RED, path);
        expect(own.status, `${route}: ${own.text}`).toBeLessThan(500);
        if (own.status === 200 && own.text.includes(SECRET)) found.push(template);
      }
    }
    // The same requests do find it with red's token.
    expect(found).toEqual(
      expect.arrayContaining([
        "/runs",
        "/labels",
        "/reminders",
        "/failures",
        "/loops",
        "/lessons",
        "/lessons/{id}",
        "/generations",
        "/modes",
        "/export",
      ]),
    );
    for (const path of [
      `/runs?search=${SECRET}`,
      `/failures?label=${SECRET}=${SECRET}`,
      `/runs?state=all&label=${SECRET}=${SECRET}`,
      "/export?format=events",
    ]) {
      expect((await api(RED, path)).text, path).toContain(SECRET);
      expect((await api(BLUE, path)).text, path).not.toContain(SECRET);
    }
    expect(blueStream.text).not.toContain(SECRET);
    expect(redStream.text).not.toContain("azure");
    for (const stream of [redStream, blueStream]) stream.stop();

    const stepsOf = async (token: string) =>
      (await api(token, "/activity")).json.buckets.reduce(
        (sum: number, { steps }: { steps: number }) => sum + steps,
        0,
      );
    expect(await stepsOf(BLUE)).toBe(8);
    expect((await api(BLUE, "/health")).json.readings).toMatchObject({ liveRuns: 1, gateways: [] });
    expect((await api(RED, `/runs/${RED_RUN}`)).json).toMatchObject({ muted: false, observed: 4 });
  });

  test("a team cannot publish for the fleet, take another's run id, or point a replay at a server", async () => {
    const statusOf = async (event: object) =>
      (await company.api(BLUE, "/events", { events: [event] })).status;
    const claim = makeEvent("TokenAssigned", { runId: FLEET, at: 1, owner: "0".repeat(32), team: "blue" });
    expect([await statusOf(claim), await statusOf(started(RED_RUN))]).toEqual([403, 409]);
    const replay = { generation: "elsewhere", settings: { memoryUrl: "http://127.0.0.1:1" } };
    expect((await company.api(BLUE, "/replays", replay)).status).toBe(403);
  });

  test("a team's mode reaches its runs alone, and actions record their token's name", async () => {
    const modeOf = async (name: string) =>
      (await company.gateway(tokenOf(name), "/runs/modes/steps", { observation: "ok", wait: false })).json
        .mode;
    const switched = await onbook(["mode", "shadow", "--url", company.stack.url, "--token", BLUE]);
    expect(switched.stdout).toContain("shadow");
    await eventually(async () => expect(await modeOf("blue")).toBe("shadow"));
    expect(await modeOf("red3")).toBe("on");
    expect((await company.api(ADMIN, "/modes")).json).toMatchObject({
      fleet: "on",
      teams: expect.arrayContaining([{ team: "blue", label: null, mode: "shadow" }]),
    });

    await company.api(ADMIN, "/modes", { team: "blue", mode: null });
    const events = (await company.api(BLUE, "/export?format=events")).text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events.filter(({ type }) => type === "ModeSwitched").map(({ operator }) => operator)).toEqual([
      "blue",
      "admin",
    ]);
    await eventually(async () =>
      expect((await company.api(BLUE, "/modes/history")).json.switches).toMatchObject([
        { operator: "admin", team: "blue", mode: null },
        { operator: "blue", team: "blue", mode: "shadow" },
      ]),
    );
    expect((await company.api(RED, `/runs/${RED_RUN}/actions`)).json.actions).toMatchObject([
      { operator: "red", action: "replayed", subject: SECRET },
      { operator: "red", action: "added-entry" },
    ]);
  });

  test("a team whose budget is spent is not reviewed, and the others are", async () => {
    const verdictFor = async (name: string) =>
      (await company.gateway(tokenOf(name), `/runs/budget-${name}/steps`, stepOf("Begin."))).json.verdict;
    expect([await verdictFor("green"), await verdictFor("red3")]).toEqual(["skipped", "silent"]);
    await eventually(async () =>
      expect((await company.api(GREEN, "/runs/budget-green")).json.lastReason).toContain(
        "--team-daily-tokens",
      ),
    );
    const budgetOf = async (token: string) => (await company.api(token, "/health")).json.readings.budget;
    expect(await budgetOf(GREEN)).toMatchObject({ spent: { tokens: 0 }, limit: { tokens: 1 } });
    expect((await company.api(GREEN, "/health")).json.problems).toContainEqual(
      expect.objectContaining({ code: "stalled", fix: expect.stringContaining("Raise --team-daily-tokens") }),
    );
    expect((await budgetOf(BLUE)).spent.tokens).toBeGreaterThan(0);
  });

  test("a cap stops a loop, and the cost report matches the provider's own bill", async () => {
    const { agent, api, provider, stack } = company;
    const script = provider.script;
    onTestFinished(() => void Object.assign(provider, { script }));
    provider.script = () => ({
      thinking: "Again.",
      toolCalls: [{ name: "bash", input: { command: "make" } }],
    });
    const looping = agent(tokenOf("blue"), { "x-onbook-run": "dear", "x-onbook-labels": "customer=@acme" });
    looping.fields.model = "dear";
    const cli = async (...args: string[]) =>
      (await onbook([...args, "--url", stack.url, "--token", BLUE])).stdout;
    const loop = async () => {
      for (let turn = 0; turn < 10; turn++)
        await looping.say("Exit code 2\nmake: *** No rule to make target 'all'.  Stop.");
    };
    await expect(loop()).rejects.toThrow(/^400: Onbook has stopped this run \(dear\).*cap of \$100/);

    // The provider bills a token for every four bytes of a request, and 20 for a reply.
    const bill = provider.requests
      .filter(({ model }) => model === "dear")
      .map(({ raw }) => (raw.length >> 2) / 1e5 + 20);
    const sum = (amounts: number[]) =>
      expect.closeTo(
        amounts.reduce((a, b) => a + b),
        6,
      );
    expect(bill).toHaveLength(5);
    await eventually(async () => {
      const { groups } = (await api(BLUE, "/costs?by=team&label=customer=@acme")).json;
      expect(groups).toMatchObject([
        {
          key: "blue",
          agent: { usd: sum(bill), calls: 5, unpriced: 0 },
          loops: { usd: sum(bill.slice(1, 4)) },
        },
      ]);
      expect(groups[0].memory.usd).toBeGreaterThan(0);
      expect((await api(BLUE, "/runs/dear/stop")).json.stop).toMatchObject({ runId: "dear", operator: null });
    });
    expect((await api(RED, "/costs?by=customer")).text).not.toContain("acme");
    expect(await cli("cost", "--by", "customer")).toMatch(/^@acme +5 +\$100\.\d\d /m);
    expect(await cli("cost", "--by", "customer", "--csv")).toMatch(/^"'@acme",100\.\d+,5,0,/m);
    // Naming another team's stopped run as a parent tells nothing of it.
    await agent(tokenOf("green"), { "x-onbook-run": "stranger", "x-onbook-parent": "dear" }).say("Hello.");

    const capsOf = async (token: string) => (await api(token, "/health")).json.readings.caps;
    expect(await capsOf(BLUE)).toEqual({ daily: [], stoppedRuns: 1, latestRun: "dear" });
    expect(await cli("stop", "dear", "--undo")).toContain("may go on");
    await eventually(async () => looping.keep(await looping.call()));
    await expect(loop()).rejects.toThrow("blue has reached its daily cap of $150");
    expect(await cli("stop", "dear", "--reason", "Enough")).toContain("Stopped dear");
    await eventually(async () => expect(await (await looping.call()).text()).toContain("Reason: Enough."));
    expect((await api(BLUE, "/runs/dear/stop")).json.stop).toMatchObject({ operator: "blue" });

    const reached = { daily: [{ name: "blue", usd: 150 }], stoppedRuns: 0 };
    for (const token of [BLUE, ADMIN])
      await eventually(async () => expect(await capsOf(token)).toMatchObject(reached));
    expect((await capsOf(RED)).daily).toEqual([]);
    const stopped = (await api(ADMIN, "/runs")).json.runs.filter((run: { stopped: boolean }) => run.stopped);
    expect(stopped).toMatchObject([{ id: "dear" }]);
  });

  test.skipIf(!chromiumPath)(
    "a team's pages name the team, its stopped run, its cap and who did what",
    async () => {
      const page = await open(company.stack.url);
      await page.getByLabel("Token").fill(BLUE);
      await page.keyboard.press("Enter");
      await page.locator("header").getByText("team blue").waitFor();
      await page.getByRole("row").filter({ hasText: "stopped" }).getByRole("link").click();
      await page.locator("summary").getByText("blue stopped the run").click();
      await page.getByText("blue let the run go on").waitFor();

      await page.getByRole("link", { name: "Modes" }).click();
      await page.getByRole("heading", { name: "Team blue" }).waitFor();
      await page.getByText("Removed the switch of team blue, by admin").waitFor();
      expect(await accessibilityFaults(page)).toEqual([]);

      await page.goto(`${company.stack.url}/health`);
      await page.getByText("The agents of blue have reached their daily cap of $150").waitFor();
    },
  );

  test("a bad edit keeps the old tokens and says so, and a removed token's stream ends", async () => {
    const shared = JSON.stringify({ team: [`blue=${BLUE}`], teamConsole: [`blue=${BLUE}`] });
    for (const text of ['{"team": [', '{"team": ["blue=short"]}', shared, "{}"]) {
      await company.writeConfig(text);
      expect((await company.api(BLUE, "/info")).json).toMatchObject({ team: "blue" });
      expect((await company.gateway(tokenOf("blue"), "/runs/none/end", {})).status).toBe(404);
      expect((await company.gateway("", "/runs/none/end", {})).status).toBe(401);
      expect((await company.api(ADMIN, "/health")).json.problems).toContainEqual(
        expect.objectContaining({ code: "config" }),
      );
    }
    expect(company.log()).toContain("--team-console blue and --team blue have the same token");

    const stream = await listen(BLUE);
    await company.configure({ teamConsole: [`blue=${tokenOf("blue-new")}`] });
    await stream.ended;
    expect((await company.api(BLUE, "/info")).status).toBe(401);
    expect((await company.api(tokenOf("blue-new"), "/info")).json).toMatchObject({ team: "blue" });
    expect((await company.api(ADMIN, "/health")).text).not.toContain('"config"');
  });

  test("a rebuild agrees with the tables", async () => {
    const { code, stdout, stderr } = await onbook([
      "rebuild",
      "--verify",
      "--url",
      company.stack.url,
      "--token",
      ADMIN,
    ]);
    expect(code, stdout + stderr).toBe(0);
  });
});
