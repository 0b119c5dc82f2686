import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { FLEET, makeEvent } from "@onbook/schemas";
import { fingerprint } from "@onbook/service";
import { readBank } from "@onbook/store";
import { expect, onTestFinished, test } from "vitest";
import type { Json } from "../support/provider/index.ts";
import { Agent, post } from "./agent.ts";
import { retireLesson, writeLesson } from "./lessons.ts";
import { never, openRig, until } from "./rig.ts";

const rig = await openRig();
const [RED, BLUE, PLAIN] = ["red", "blue", "plain"].map((name) => `${name}-0123456789abcdef`);
const TOKENS = { team: [`red=${RED}`, `blue=${BLUE}`], token: [PLAIN] };
const [ENTRIES, LESSONS] = ["search_run_memory", "search_team_lessons"];

/** A run with a status and three entries, each of which names it. */
async function remember(runId: string, owner: string | null, labels = {}) {
  const edit = (sequence: number, content: string) => {
    return {
      runId,
      at: 1,
      generation: "live",
      sequence,
      step: sequence,
      causeId: "c",
      content: `${content} (${runId})`,
    };
  };
  await rig.log.publish([
    makeEvent("RunStarted", { runId, at: Date.now(), task: "Build.", owner, labels }),
    makeEvent("StatusUpdated", edit(1, "PRIVATE: the vendor folder worries me")),
    makeEvent("KnowledgeSaved", { ...edit(2, "Never edit the vendor folder"), entryId: "k1" }),
    makeEvent("ProcedureSaved", { ...edit(3, "make fails until configure has run"), entryId: "p1" }),
    makeEvent("KnowledgeSaved", { ...edit(4, "The port is 8080"), entryId: "k2" }),
  ]);
  await until(async () => {
    expect((await readBank(rig.database, runId, "live")).knowledge).toHaveLength(2);
    expect(
      await rig.database.query("select from runs where id = $1 and origin is not null", [runId]),
    ).toHaveLength(1);
  });
}

async function connect(url: string, headers: Record<string, string>, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${url}/onbook/v1/mcp`), { requestInit: { headers } }),
  );
  onTestFinished(() => client.close());
  const call = (name: string, args = {}, _meta?: Json): Promise<Json> =>
    client.callTool({ name, arguments: args, _meta });
  const found = async (...search: Parameters<typeof call>): Promise<string[]> =>
    (await call(...search)).structuredContent.results.map(({ content }: Json) => content);
  return { client, call, found };
}

test.each(["legacy", "auto"])(
  "an agent searches its run's entries, and never the status (%s protocol)",
  async (mode) => {
    const { gateway } = await rig.given();
    await remember(mode, null);
    const { client, call, found } = await connect(
      gateway.url,
      { "x-onbook-run": mode },
      { versionNegotiation: { mode } },
    );
    expect((await client.listTools()).tools).toMatchObject(
      [ENTRIES, LESSONS].map((name) => ({ name, annotations: { readOnlyHint: true } })),
    );
    expect((await call(ENTRIES, { query: "Vendor worries" })).structuredContent).toEqual({
      results: [{ id: "k1", kind: "knowledge", content: `Never edit the vendor folder (${mode})`, step: 2 }],
      total: 3,
    });
    expect(await found(ENTRIES, { limit: 2 })).toEqual([
      expect.stringContaining("8080"),
      expect.stringContaining("make"),
    ]);
    expect(await found(ENTRIES, { query: "PRIVATE" })).toEqual([]);
    expect(await call(ENTRIES, { limit: 0 })).toMatchObject({ isError: true });
  },
);

test("a run that is another's, forgotten or unknown gives the same nothing, and so does a quiet one", async () => {
  const { gateway } = await rig.given(undefined, TOKENS);
  await remember("reds", "team:red");
  await remember("plains", fingerprint(PLAIN));
  await remember("quiet", "team:red", { is: "shadow" });
  const search = async (token: string, runId: string) =>
    (await connect(`${gateway.url}/t/${token}`, { "x-onbook-run": runId })).call(ENTRIES);
  const nothing = await search(RED, "unknown");
  expect(nothing.structuredContent).toEqual({
    results: [],
    total: 0,
    note: expect.stringContaining("no run"),
  });
  for (const [token, runId] of [
    [BLUE, "reds"],
    [PLAIN, "reds"],
    [RED, "plains"],
  ])
    expect(await search(token, runId)).toEqual(nothing);
  for (const [token, runId] of [
    [RED, "reds"],
    [PLAIN, "plains"],
  ])
    expect((await search(token, runId)).structuredContent.total).toBe(3);

  await rig.log.publish([
    makeEvent("RunForgotten", { runId: "reds", at: 1 }),
    makeEvent("ModeSwitched", { runId: FLEET, at: 1, label: "is=shadow", mode: "shadow" }),
  ]);
  await until(async () => expect(await search(RED, "reds")).toEqual(nothing));
  await until(async () =>
    expect((await search(RED, "quiet")).structuredContent).toMatchObject({ results: [] }),
  );
});

test("an agent finds the active lessons that reach its run, among thousands", async () => {
  const write = (content: string, more = {}) => writeLesson(rig.log, content, { team: "red", ...more });
  await Promise.all(Array.from({ length: 1000 }, (_, n) => write(`Use the tool number ${n}.`)));
  await write("Use pnpm, not npm.");
  await write("In production, pnpm is frozen.", { labels: { env: "prod" } });
  await write("Coders use pnpm dlx.", { agentKind: "coder" });
  await write("Support has no pnpm.", { agentKind: "support" });
  await write("Maybe pnpm.", { active: false });
  await write("Blue's pnpm.", { team: "blue" });
  await retireLesson(rig.log, await write("Old pnpm."));
  await remember("coding", "team:red", { env: "prod", agent: "coder" });

  const { gateway } = await rig.given(undefined, TOKENS);
  const search = async (token: string, more = {}) =>
    (
      await (
        await connect(gateway.url, { "x-onbook-token": token, ...more })
      ).found(LESSONS, { query: "pnpm" })
    ).sort();
  expect(await search(RED, { "x-onbook-run": "coding" })).toEqual([
    "Coders use pnpm dlx.",
    "In production, pnpm is frozen.",
    "Use pnpm, not npm.",
  ]);
  expect(await search(RED)).toEqual(["Use pnpm, not npm."]);
  expect(await search(BLUE, { "x-onbook-run": "coding" })).toEqual(["Blue's pnpm."]);
  expect(await search(PLAIN)).toEqual([]);
  const { found } = await connect(gateway.url, { "x-onbook-token": RED });
  expect(await found(LESSONS, { query: "use the tool 7", limit: 1 })).toEqual(["Use the tool number 7."]);
});

test("a session with no header finds its run by the call's id or the thread's, at any gateway", async () => {
  const calls = () => ({ toolCalls: [{ name: `mcp__onbook__${ENTRIES}`, id: "toolu_proxied", input: {} }] });
  const { gateway, another } = await rig.given(calls, TOKENS);
  const token = { "x-onbook-token": RED };
  for (const runId of ["proxied", "hooked", "thread"]) await remember(runId, "team:red");
  await new Agent("messages", gateway.url, { ...token, "x-claude-code-session-id": "proxied" }).say("Go");
  const use = { tool_name: `mcp__onbook__${ENTRIES}`, tool_use_id: "toolu_hooked" };
  const hook = { session_id: "hooked", hook_event_name: "PreToolUse", ...use };
  await post(`${gateway.url}/onbook/v1/hooks/claude-code`, hook, token);

  const { url } = await another();
  const { found } = await connect(url, token);
  const port = { query: "port" };
  for (const runId of ["proxied", "hooked"])
    expect(await found(ENTRIES, port, { "claudecode/toolUseId": `toolu_${runId}` })).toEqual([
      `The port is 8080 (${runId})`,
    ]);
  expect(await found(ENTRIES, port, { threadId: "thread" })).toEqual(["The port is 8080 (thread)"]);
  const other = await connect(url, { "x-onbook-token": BLUE });
  const guesses = [{ threadId: "thread" }, { "claudecode/toolUseId": "toolu_hooked" }];
  expect(await Promise.all(guesses.map((meta) => other.found(ENTRIES, port, meta)))).toEqual([[], []]);
});

test("it has the gateway's guards, and says so when it cannot read", async () => {
  const { gateway, another } = await rig.given();
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  expect((await post(`${gateway.url}/onbook/v1/mcp`, ping, { origin: "https://page.example" })).status).toBe(
    403,
  );
  expect((await post(`${(await another(TOKENS)).url}/onbook/v1/mcp`, ping)).status).toBe(401);

  const cutOff = await another({ ledgerDeadline: "50ms" }, { database: never, log: never });
  const { call } = await connect(cutOff.url, { "x-onbook-run": "legacy" });
  for (const tool of [ENTRIES, LESSONS])
    expect(await call(tool)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("cannot read") }],
    });
});
