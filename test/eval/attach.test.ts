import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Provider, startProvider } from "../support/provider/index.ts";
import { eventually, onbook, Stack } from "../support/stack.ts";

const stack = new Stack("embedded");
let provider: Provider;
beforeAll(async () => {
  provider = await startProvider(({ turn, latest }) => ({
    text: turn === 0 ? "How can I help?" : `About ${latest}`,
  }));
  await stack.start("up", ["--openai-upstream", provider.url]);
});
afterAll(() => Promise.all([stack.stop(), provider.stop()]));

/** Two turns, as τ²-Bench records them. Every conversation opens alike. */
async function converse(subject, url = stack.gatewayUrl, headers = {}) {
  const messages = [];
  const recorded = [];
  for (const content of ["Hello.", subject]) {
    messages.push({ role: "user", content });
    const response = await fetch(`${url}/v1/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: "Bearer dummy", ...headers },
      body: JSON.stringify({ model: "m", messages }),
    });
    const { id, choices } = await response.json();
    messages.push(choices[0].message);
    recorded.push({ role: "assistant", content: choices[0].message.content, raw_data: { id } });
  }
  return recorded;
}

function save(name, document) {
  const path = join(stack.data, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof document === "string" ? document : `\ufeff${JSON.stringify(document)}\r\n`);
  return path;
}

const results = (conversations) => ({
  info: { environment_info: { domain_name: "retail" } },
  simulations: conversations.map((messages, n) => ({
    id: `sim-${n}`,
    task_id: String(n),
    trial: 0,
    reward_info: { reward: n % 2 },
    messages,
  })),
});
const attach = (...args) => onbook(["attach", ...args, "--url", stack.url]);
const logged = (steps) =>
  eventually(async () =>
    expect((await stack.api("/runs")).runs.reduce((sum, run) => sum + run.steps, 0)).toBe(steps),
  );

test("concurrent trials that open with the same words each get their own reward", async () => {
  const conversations = await Promise.all([0, 1, 2, 3, 4, 5].map((n) => converse(`case ${n}`)));
  // As LiteLLM does to Anthropic's replies.
  for (const message of conversations[5]) message.raw_data.id += "-replaced";
  const stranger = await converse("elsewhere", provider.url);
  await logged(12);
  const { code, stdout } = await attach(
    save("tau/results.json", results([...conversations, stranger])),
    "--label",
    "arm=x",
    "--json",
  );

  const { attached, unmatched } = JSON.parse(stdout);
  expect([code, attached.length, unmatched]).toEqual([
    1,
    6,
    [{ trial: "sim-6", taskKey: "retail/6", reason: "no run holds its replies" }],
  ]);
  const { runs } = await stack.api("/runs");
  for (const [n, { runId }] of attached.entries()) {
    const labels = { arm: "x", domain: "retail" };
    expect(runs.find(({ id }) => id === runId)).toMatchObject({
      taskKey: `retail/${n}`,
      reward: n % 2,
      labels,
    });
    expect(JSON.stringify(await stack.api(`/runs/${runId}/steps`))).toContain(`case ${n}`);
  }
});

test("results whose simulated user went through the gateway are refused", async () => {
  const user = (await converse("as the user")).map((message) => ({ ...message, role: "user" }));
  await logged(14);
  const { code, stderr } = await attach(save("coached.json", results([user])));
  expect([code, stderr]).toEqual([1, expect.stringContaining("it was coached too")]);
});

test("a Harbor job's trials are found by name, and one that crashed has failed", async () => {
  for (const name of ["fix__a", "fix__b"])
    await converse("the same", stack.gatewayUrl, { "x-onbook-run": `${name}__agent` });
  await logged(18);
  save("job/result.json", { n_total_trials: 2 });
  save("job/fix__a/result.json", {
    trial_name: "fix__a",
    task_name: "fix",
    verifier_result: { rewards: { reward: 1 } },
  });
  save("job/fix__a/artifacts/result.json", { trial_name: "fix__b", reward: 1 });
  save("job/fix__b/result.json", {
    trial_name: "fix__b",
    task_name: "fix",
    exception_info: { exception_type: "AgentTimeoutError" },
  });
  const { attached } = JSON.parse(await stack.cli("attach", join(stack.data, "job"), "--json"));
  expect(attached).toMatchObject([
    { runId: "fix__a__agent", taskKey: "fix", reward: 1 },
    { runId: "fix__b__agent", taskKey: "fix", reward: 0 },
  ]);
});

test.each([
  ['{"simulations": [', "bad.json: it is not JSON"],
  ['{"simulations": [{}]}', "bad.json: info: expected object"],
  ["[]", "bad.json holds no trial"],
])("%s is refused by name", async (text, message) => {
  expect((await attach(save("bad.json", text))).stderr).toContain(message);
});
