import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { post } from "./agent.ts";
import { openRig } from "./rig.ts";

const rig = await openRig();
const PATH = "/onbook/v1/hooks/claude-code";

/** Sends hooks with the fields that Claude Code 2.1 gives them, to each gateway in turn. */
function session(urls: string[], id = randomUUID()) {
  let sent = 0;
  const fire = async (hook_event_name: string, fields: object = {}) => {
    const body = { session_id: id, prompt_id: "p", hook_event_name, ...fields };
    const response = await post(urls[sent++ % urls.length] + PATH, body, { "x-onbook-labels": "team=a" });
    expect(response.status).toBe(200);
    return response.text();
  };
  const batch = (tool_use_id: string, tool_response: unknown, fields: object = {}) =>
    fire("PostToolBatch", {
      tool_calls: [{ tool_name: "Read", tool_input: { file_path: "a" }, tool_use_id, tool_response }],
      ...fields,
    });
  return { id, fire, batch };
}

test("a session is one run through failures, a compaction and a resume, at gateways that take turns", async () => {
  const { gateway, another } = await rig.given();
  const second = await another();
  const { id, fire, batch } = session([gateway.url, second.url]);
  expect(await fire("UserPromptSubmit", { prompt: "Read a." })).toBe("");
  await fire("PostToolUseFailure", { tool_use_id: "t1", error: "File does not exist." });
  await batch("t1", "File does not exist.");
  const output = await batch("t2", [{ type: "text", text: "REMIND(Look in b.)" }, { type: "image" }]);
  expect(JSON.parse(output)).toEqual({
    hookSpecificOutput: {
      hookEventName: "PostToolBatch",
      additionalContext: expect.stringContaining("Look in b."),
    },
  });
  expect(await batch("t2", "REMIND(Look in b.)")).toBe(output);
  await fire("Stop", { last_assistant_message: "Read." });
  await fire("SubagentStop", {
    agent_id: "summariser",
    agent_type: "",
    last_assistant_message: "A summary.",
  });
  await fire("SessionEnd");
  expect(await fire("PostCompact", { compact_summary: "A summary." })).toBe("");
  await fire("UserPromptSubmit", { prompt_id: "q", prompt: "<task-notification>done</task-notification>" });
  await batch("t3", "fine");
  await fire("StopFailure", { error: "rate_limit" });

  await rig.settle(gateway, second);
  expect(rig.all("RunStarted")[0]).toMatchObject({
    runId: id,
    task: "Read a.",
    origin: "hook",
    labels: { team: "a" },
  });
  const steps = rig.all("StepObserved").sort((a, b) => a.at - b.at);
  expect(steps.map((it) => it.previousStepId)).toEqual([null, ...steps.slice(0, -1).map((it) => it.stepId)]);
  expect(steps).toMatchObject([
    { compaction: false, observation: [{ speaker: "user" }] },
    { compaction: false, observation: [{ toolCallId: "t1", failed: true }] },
    { compaction: false, observation: [{ failed: false, text: expect.stringContaining("image cut") }] },
    { compaction: true, observation: [{ speaker: "system" }] },
    { compaction: false },
  ]);
  const actions = steps.map(({ stepId }) => rig.all("StepActed").filter((it) => it.stepId === stepId));
  const called = (id: string) => [{ toolCalls: [{ id, name: "Read", arguments: '{"file_path":"a"}' }] }];
  expect(actions).toMatchObject([
    called("t1"),
    called("t2"),
    [{ text: "Read." }],
    called("t3"),
    [{ error: "rate_limit" }],
  ]);
  expect(rig.all("ReminderDelivered")[0]).toMatchObject({ stepId: steps[2]?.stepId, placement: "hook" });
  expect(rig.all("RunEnded")).toMatchObject([{ runId: id }]);
});

test("a sub-agent is a child run with its own task, and not that of one that was refused", async () => {
  const { gateway } = await rig.given();
  const { id, fire, batch } = session([gateway.url]);
  const ask = (tool_use_id: string, prompt: string, fields = {}) =>
    fire("PreToolUse", {
      tool_name: "Agent",
      tool_use_id,
      tool_input: { prompt, subagent_type: "Explore" },
      ...fields,
    });
  const [child, grandchild] = ["c", "g"].map((agent_id) => ({ agent_id, agent_type: "Explore" }));
  await fire("UserPromptSubmit", { prompt: "Delegate." });
  await ask("t1", "Refused.");
  await batch("t1", "Permission denied.");
  await ask("t2", "Look.");
  await fire("SubagentStart", child);
  await ask("t3", "Look closer.", child);
  await fire("SubagentStart", grandchild);
  await fire("SubagentStop", { ...child, last_assistant_message: "Seen." });

  await rig.settle(gateway);
  expect(rig.all("RunStarted")).toMatchObject([
    { runId: id, parentRunId: null },
    { runId: `${id}:c`, parentRunId: id, task: "Look." },
    { runId: `${id}:g`, parentRunId: `${id}:c`, task: "Look closer." },
  ]);
  expect([...rig.all("StepActed", `${id}:c`), ...rig.all("RunEnded")]).toMatchObject([
    { text: "Seen." },
    { runId: `${id}:c` },
  ]);
});

test("a hook that is unreadable, unknown or for another's run gets an empty answer and records nothing", async () => {
  const [alice, bob] = ["alice-0123456789abcdef", "bob-0123456789abcdef"];
  const { gateway } = await rig.given(undefined, { token: [alice, bob], maxBodyMb: 1 });
  const hers = session([`${gateway.url}/t/${alice}`]);
  const prompt = { prompt: "REMIND(private)" };
  expect(await hers.fire("UserPromptSubmit", prompt)).toContain("private");
  const his = session([`${gateway.url}/t/${bob}`], hers.id);
  const stranger = session([`${gateway.url}/t/${bob}`]);
  const answers = [
    await his.fire("UserPromptSubmit", prompt),
    await his.fire("SessionEnd"),
    await stranger.fire("SessionEnd"),
    await hers.fire("SomethingNew"),
    await hers.fire("PostToolBatch", { tool_calls: 7 }),
    await hers.fire("UserPromptSubmit", { prompt: "a".repeat(2 ** 20) }),
    await (await post(`${gateway.url}/t/${alice}${PATH}`, "{")).text(),
  ];
  expect(answers.join("")).toBe("");
  expect(await gateway.metric('unparsed_bodies_total{side="request"}')).toBe(3);
  await rig.settle(gateway);
  expect([rig.all("StepObserved").length, rig.all("RunEnded").length]).toEqual([1, 0]);
});
