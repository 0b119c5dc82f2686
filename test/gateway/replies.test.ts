import { describe, expect, test } from "vitest";
import type { Move, Script } from "../support/provider/index.ts";
import { Agent, PATHS, post, remindersIn, working } from "./agent.ts";
import { freshRun, never, openRig } from "./rig.ts";

const rig = await openRig();
const HELLO = { model: "m", stream: true, messages: [{ role: "user", content: "Hi" }] };
const data = (event: object) => `data: ${JSON.stringify(event)}\n\n`;
const delta = (content: string, finish_reason = null) =>
  data({ id: "r1", choices: [{ index: 0, delta: { content }, finish_reason }] });
const json =
  (body: object): Move =>
  (response) =>
    response.setHeader("content-type", "application/json").end(JSON.stringify(body));
const inTurn =
  (...moves: Move[]): Script =>
  () =>
    moves.shift() ?? { text: "Which next?" };

const STREAM = `${delta("Hello.")}${delta("", "stop")}data: [DONE]\n\n`;
test.each([
  ["a stream with no content-type", undefined, STREAM],
  ["a stream labelled as JSON", "application/json", `: ping\n\n${STREAM}`],
  ["a stream whose last event is not closed", "text/event-stream", delta("Hello.", "stop").trimEnd()],
  [
    "a document labelled as a stream",
    "text/event-stream",
    JSON.stringify({ choices: [{ message: { content: "Hello." }, finish_reason: "stop" }] }),
  ],
])("%s is read", async (_, type, body) => {
  const { gateway } = await rig.given(
    () => (response) => response.writeHead(200, type && { "content-type": type }).end(body),
  );
  expect(await (await post(gateway.url + PATHS.chat, HELLO)).text()).toBe(body);
  await rig.settle(gateway);
  expect(rig.all("StepActed")).toMatchObject([{ text: "Hello.", error: null }]);
});

describe("the result of a tool that the provider ran is in the run once", () => {
  const observed = () =>
    rig.all("StepObserved").map((step) => step.observation.filter((part) => part.speaker === "tool"));

  test("on Anthropic, where any gateway finds it in the next request", async () => {
    const content = [
      { type: "server_tool_use", id: "s1", name: "bash_code_execution", input: { command: "cat notes" } },
      {
        type: "bash_code_execution_tool_result",
        tool_use_id: "s1",
        content: { stderr: "no notes here", return_code: 1 },
      },
    ];
    const { gateway, another } = await rig.given(
      inTurn(json({ id: "msg_1", content, stop_reason: "end_turn" })),
      { check: "never" },
    );
    const agent = new Agent("messages", gateway.url, freshRun());
    await agent.say("Read the notes.");
    const second = await another();
    agent.url = second.url;
    for (const text of ["Go on.", "And?"]) {
      agent.history.push({ role: "user", content: text });
      await agent.keep(await agent.call());
    }
    await rig.settle(gateway, second);
    expect(observed()).toMatchObject([
      [],
      [{ toolCallId: "s1", failed: true, text: expect.stringContaining("no notes here") }],
      [],
    ]);
  });

  test.each(["sends it back", "refers to it"])("on Responses, when the client %s", async (how) => {
    const output = [
      {
        type: "mcp_call",
        id: "mcp_1",
        server_label: "wiki",
        name: "find",
        arguments: '{"q":"tides"}',
        error: "index offline",
      },
      { type: "message", role: "assistant", content: [{ type: "output_text", text: "No luck." }] },
    ];
    const { gateway, provider } = await rig.given(undefined, { check: "never" });
    const { id } = await (
      await post(provider.url + PATHS.responses, { input: "Store a reply to refer to." })
    ).json();
    provider.script = inTurn(json({ id, status: "completed", output }));
    const [ask, again] = [
      { role: "user", content: "Find the tides." },
      { role: "user", content: "Try again." },
    ];
    await (await post(gateway.url + PATHS.responses, { input: [ask] })).text();
    const next =
      how === "sends it back"
        ? { input: [ask, ...output, again] }
        : { previous_response_id: id, input: [again] };
    expect((await post(gateway.url + PATHS.responses, next)).status).toBe(200);
    await rig.settle(gateway);
    expect(rig.all("StepActed")[0]).toMatchObject({
      text: "No luck.",
      toolCalls: [{ id: "mcp_1", name: "find", arguments: '{"q":"tides"}' }],
    });
    expect(observed()).toMatchObject([[], [{ toolCallId: "mcp_1", failed: true, text: "index offline" }]]);
    expect(rig.all("RunStarted")).toHaveLength(1);
  });
});

test.each([
  ["mistral-large-latest", 0],
  ["a-strict-template", 1],
])(
  "%s, which refuses a user message after a tool's, gets every reminder after %i refusals",
  async (model, refusals) => {
    const { gateway, another, provider } = await rig.given(working, { check: "never" });
    const agent = new Agent("chat", gateway.url, freshRun());
    agent.fields.model = model;
    for (const text of ["Go", "REMIND(one)", "ok", "REMIND(two)", "REMIND(three)"]) await agent.say(text);
    expect([provider.refusals.length, provider.breaks]).toEqual([refusals, []]);
    expect(remindersIn(provider.requests.at(-1))).toEqual(["one", "two", "three"]);

    agent.url = (await another({ wait: "never" }, { log: never })).url;
    await agent.say("ok");
    expect([provider.refusals.length, provider.breaks]).toEqual([2 * refusals, []]);
    await rig.settle(gateway);
    expect([rig.all("ReminderDelivered").length, rig.all("ReminderExpired")]).toEqual([3, []]);
  },
);

test.each([true, false])(
  "a background call's action is the output that the agent fetches (named run: %s)",
  async (isNamed) => {
    const output = [
      { type: "function_call", call_id: "call_0123456789abcdef", name: "read", arguments: "{}" },
    ];
    const state = (status: string) =>
      json({ id: "resp_1", status, output: status === "completed" ? output : [] });
    const { gateway, provider } = await rig.given(
      inTurn(
        state("queued"),
        state("in_progress"),
        { status: 500, message: "Oops" },
        state("completed"),
        state("completed"),
      ),
    );
    const headers = isNamed ? freshRun() : {};
    const ask = { role: "user", content: "REMIND(one)" };
    await (await post(gateway.url + PATHS.responses, { background: true, input: [ask] }, headers)).text();
    for (const _ of [1, 2, 3, 4]) await (await fetch(`${gateway.url}/v1/responses/resp_1`)).text();
    const result = { type: "function_call_output", call_id: output[0].call_id, output: "ok" };
    await (await post(gateway.url + PATHS.responses, { input: [ask, ...output, result] }, headers)).text();
    await rig.settle(gateway);

    const acted = rig.all("StepActed");
    expect(acted).toMatchObject([
      { toolCalls: [{ name: "read" }], stopReason: "completed" },
      { text: "Which next?" },
    ]);
    expect([rig.all("RunStarted").length, rig.all("StepObserved")[1].previousStepId]).toEqual([
      1,
      acted[0].stepId,
    ]);
    // A run without a name has no reminder at its first call, and gets it at the next.
    const [first, last] = [provider.requests[0], provider.requests.at(-1)];
    expect([remindersIn(first), remindersIn(last)]).toEqual([isNamed ? ["one"] : [], ["one"]]);
    expect(JSON.stringify(last.history[isNamed ? 1 : 3])).toContain("onbook-memory");
  },
);

test("Anthropic's compaction parameter makes no step, and the run goes on from its summary", async () => {
  const block = {
    type: "compaction",
    content: "The build fails for want of a makefile, so configure comes next.",
  };
  const { gateway, provider } = await rig.given(
    (seen) =>
      seen.body.compaction
        ? json({ id: "msg_c", content: [block], stop_reason: "compaction" })
        : working(seen),
    { check: "never" },
  );
  const agent = new Agent("messages", gateway.url);
  for (const text of ["Build it.", "REMIND(one)"]) await agent.say(text);
  const messages = agent.hear("REMIND(two)").history;
  await (
    await post(gateway.url + PATHS.messages, { ...agent.fields, messages, compaction: { type: "summarize" } })
  ).text();
  expect([remindersIn(provider.requests[2]), provider.refusals]).toEqual([["one"], []]);

  agent.forget().history.push({ role: "assistant", content: [block] });
  await agent.say("Go on.");
  await rig.settle(gateway);
  expect([rig.all("RunStarted").length, rig.all("StepObserved").map((step) => step.compaction)]).toEqual([
    1,
    [false, false, true],
  ]);
});

test.each([
  [
    "claude-opus-5-6",
    undefined,
    { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } },
  ],
  ["claude-opus-5-6", { type: "between_tools" }, { type: "between_tools" }],
  ["claude-opus-4-5", undefined, undefined],
])("without the ledger, %s with thinking %j is sent %j", async (model, thinking, sent) => {
  const { gateway, another, provider } = await rig.given(working, { check: "never" });
  const agent = new Agent("messages", gateway.url, freshRun());
  Object.assign(agent.fields, { model, thinking });
  await agent.say(sent?.block_binding ? "REMIND(one)" : "Go");
  agent.url = (await another({ ledgerDeadline: "50ms", wait: "never" }, { database: never, log: never })).url;
  await agent.say("ok");
  expect([provider.requests[1].body.thinking, provider.refusals]).toEqual([sent, []]);
});
