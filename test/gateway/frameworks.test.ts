import { randomUUID } from "node:crypto";
import Anthropic from "@anthropic-ai/sdk";
import { describe, expect, test } from "vitest";
import type { Json, Script } from "../support/provider/index.ts";
import { Agent, PATHS, post, remindersIn, working } from "./agent.ts";
import { freshRun, openRig } from "./rig.ts";

// Requests in the shapes that agent frameworks send. `pnpm test:clients` runs the frameworks themselves.

const rig = await openRig();
const user = (content: string) => ({ role: "user", content });
const assistant = (content: string) => ({ role: "assistant", content });

async function ask(url: string, messages: Json[], fields = {}, headers = {}): Promise<Json> {
  const response = await post(url + PATHS.chat, { model: "gpt-5", messages, ...fields }, headers);
  return ((await response.json()) as Json).choices[0].message;
}

/** The steps of the only run, which must follow one another. */
async function stepsOfOneRun(...gateways: { stop(): Promise<void> }[]) {
  await rig.settle(...gateways);
  expect(new Set(rig.all("RunStarted").map(({ runId }) => runId)).size).toBe(1);
  const steps = rig.all("StepObserved").sort((a, b) => a.at - b.at);
  const ids = steps.map(({ stepId }) => stepId);
  expect(new Set(ids).size).toBe(ids.length);
  expect(steps.map((step) => step.previousStepId)).toEqual([null, ...ids.slice(0, -1)]);
  return steps;
}
const failedIn = (steps: Json[]) => steps.map((step) => step.observation.map((part: Json) => part.failed));

test.each([false, true])("Anthropic's tool runner makes one run (its thread is lost: %s)", async (isLost) => {
  let losses = isLost ? 1 : 0;
  const error = {
    type: "not_found_error",
    message: "No thread.",
    details: { error_code: "thread_not_found" },
  };
  const script: Script = (seen) => {
    if (seen.turn === 4 && losses-- > 0)
      return (response) =>
        response
          .writeHead(404, { "content-type": "application/json" })
          .end(JSON.stringify({ type: "error", error }));
    return seen.turn < 6 ? working(seen) : { text: "Done." };
  };
  const { gateway, provider } = await rig.given(script);
  const run = ({ command }: Json) => (command === "step 1" ? "REMIND(one)" : `${command} ran`);
  await new Anthropic({ baseURL: gateway.url, apiKey: "dummy" }).beta.messages.toolRunner({
    ...{ model: "claude-opus-5-6", max_tokens: 100, messages: [user(randomUUID())] },
    tools: [{ name: "bash", input_schema: { type: "object" }, parse: (input) => input, run }],
  } as Json);

  const sentWhole = provider.requests.filter(({ body }) => body.thread.type === "create");
  expect(sentWhole).toHaveLength(isLost ? 2 : 1);
  expect(provider.refusals).toEqual([]);
  expect(remindersIn(provider.requests.at(-1))).toEqual(["one"]);
  expect(await stepsOfOneRun(gateway)).toHaveLength(7);
});

describe("a client that rewrites its history", () => {
  const ADVICE =
    "Now let's retry: take care not to repeat previous errors! If you have retried several times, try a completely different approach.\n";
  const listed = (id: string, name: string) =>
    `Calling tools:\n[{'id': '${id}', 'type': 'function', 'function': {'name': '${name}', 'arguments': {}}}]`;

  test("as smolagents does with a script makes one run, and keeps its reminders", async () => {
    const { gateway, provider } = await rig.given(() => ({ text: "Thought: go.\n<code>\nfind()\n" }));
    const history = [user(randomUUID())];
    for (const step of [1, 2, 3, 4]) {
      const { content } = await ask(gateway.url, history);
      history.push(
        assistant(`${content}</code>\n${listed(`call_${step}`, "python_interpreter")}`),
        user(`Call id: call_${step}\nError:\n${step === 1 ? "REMIND(one)" : "No."}\n${ADVICE}`),
      );
    }
    expect(provider.requests.map(remindersIn)).toEqual([[], ["one"], ["one"], ["one"]]);
    expect(failedIn(await stepsOfOneRun(gateway))).toEqual([[false], [true], [true], [true]]);
  });

  test("as smolagents does with tool calls, dropping those that fail, makes one run at two gateways", async () => {
    const { gateway, another } = await rig.given(working);
    const gateways = [gateway, await another()];
    const history = [user(randomUUID())];
    for (const [index, fails] of [true, true, false, true, false, false].entries()) {
      const reply = await ask(gateways[index % 2]?.url ?? "", history, { tools: [{ name: "bash" }] });
      if (fails) history.push(user(`${history.pop()?.content}\nError:\nNo such city.\n${ADVICE}`));
      else history.push(assistant(listed(reply.tool_calls[0].id, "bash")), user("Observation:\nFound."));
    }
    const steps = await stepsOfOneRun(...gateways);
    expect(failedIn(steps)).toEqual([[false], [true], [true], [false], [true], [false]]);
  });

  test.each([
    ["adds to", (text: string) => `${text}\n(sent at noon)`],
    ["cuts the reasoning from", (text: string) => text.replace(/<think>.*<\/think>/, "")],
  ])("and %s each reply makes one run", async (_, rewrite) => {
    const { gateway } = await rig.given(({ turn }) => ({ text: `<think>Hm.</think>Try ${turn}.` }));
    const history = [user(randomUUID())];
    for (const step of [1, 2, 3])
      history.push(assistant(rewrite((await ask(gateway.url, history)).content)), user(`Result ${step}`));
    expect(await stepsOfOneRun(gateway)).toHaveLength(3);
  });
});

test.each([
  ["the same command", 2, 1, {}],
  ["the same command", 1, 1, {}],
  ["the same command, in a named run", 2, 1, freshRun()],
  ["two commands in turn", 2, 2, {}],
  ["new commands", 2, 9, {}],
  ["new commands", 1, 9, {}],
])("nine calls with %s and a window of %i are nine steps", async (_, kept, period, headers) => {
  let calls = 0;
  const { gateway } = await rig.given(() => ({ text: `\`\`\`bash\nmake t${calls++ % period}\n\`\`\`` }));
  const [task, history] = [user(randomUUID()), [] as Json[]];
  while (calls < 9) {
    const reply = await ask(gateway.url, [task, ...history.slice(-2 * kept)], {}, headers);
    history.push(reply, user("make: *** No rule."));
  }
  expect(failedIn(await stepsOfOneRun(gateway))).toEqual([[false], ...Array(8).fill([true])]);
});

test.each([
  [
    "LangChain's words",
    2,
    (history: string) => [user(`<role>\nContext Extraction Assistant\n</role>\n${history}`)],
  ],
  ["its own words", 0, (history: string) => [user(`Summarise this conversation:\n${history}`)]],
  ["a last message", 2, (history: string) => [...JSON.parse(history), user("Summarise the messages above.")]],
])(
  "a client that has its history summarised in %s makes one run with a compaction",
  async (_, kept, asking) => {
    const summary = `The agent has run two commands so far, for the task ${randomUUID()}.`;
    const { gateway } = await rig.given((seen) =>
      seen.tools.length > 0 ? working(seen) : { text: summary },
    );
    const agent = new Agent("chat", gateway.url);
    for (const text of [randomUUID(), "two", "three"]) await agent.say(text);
    const { history } = agent.hear("four");
    const cut = history.length - kept;
    const { content } = await ask(gateway.url, asking(JSON.stringify(history.slice(0, cut))));
    agent.history = [user(`Here is a summary:\n\n${content}`), ...history.slice(cut)];
    await agent.keep(await agent.call());
    await agent.say("five");
    const steps = await stepsOfOneRun(gateway);
    expect(steps.map((step) => step.compaction)).toEqual([false, false, false, true, false]);
  },
);

test("a handoff changes the policy from its step on, at any gateway, and the clock does not", async () => {
  const { gateway, another } = await rig.given(working);
  const [one, other] = [gateway.url, (await another()).url];
  const agent = new Agent("responses", "");
  for (const [url, instructions] of [
    [one, "Route it. It is 10:00:01."],
    [one, "Route it. It is 10:00:02."],
    [other, "Refund at most 50."],
    [other, "Refund at most 50."],
    [one, "Route it. It is 10:00:03."],
  ] as const) {
    Object.assign(agent, { url }).fields.instructions = instructions;
    await agent.say(randomUUID());
  }
  const steps = await stepsOfOneRun(gateway);
  expect(steps.map((step) => step.policy)).toEqual([
    null,
    null,
    "Refund at most 50.",
    null,
    "Route it. It is 10:00:03.",
  ]);
});

test("a result is judged with its call, its flag and the user's patterns, and only a failure is held", async () => {
  const patterns = { failurePattern: ["^DECLINED"], successPattern: ["exists already"], wait: "cue" };
  const commands = ["tail -2 old.log", "./report", "./pay", "./add", "curl pay", "true"];
  const { gateway, provider } = await rig.given(
    ({ turn }) => ({ toolCalls: [{ name: "bash", input: { command: commands[turn] } }] }),
    patterns,
  );
  const agent = new Agent("messages", gateway.url, freshRun());
  await agent.say("Go");
  // The coach never answers a step that says SLOW, so holding one would outlast the test.
  for (const [text, is_error] of [
    ["ERROR: disk was full\nSLOW", undefined],
    ["ERROR: disk was full\nSLOW", false],
    ["DECLINED REMIND(one)", false],
    ["Error: it exists already. SLOW", true],
    ['{"ok":false}', false],
  ] as const) {
    Object.assign(agent.hear(text).history.at(-1).content[0], { is_error });
    await agent.keep(await agent.call());
  }
  expect(remindersIn(provider.requests[3])).toEqual(["one"]);
  expect(await gateway.metric('wait_seconds_count{outcome="verdict"}')).toBe(2);
  expect(failedIn(await stepsOfOneRun(gateway)).flat()).toEqual([false, false, false, true, false, true]);
});
