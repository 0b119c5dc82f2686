import { afterAll, beforeAll, expect, test } from "vitest";
import { Agent, post } from "../gateway/agent.ts";
import { acted, observed, started } from "../support/events.ts";
import { startMemoryModel } from "../support/memory-model.ts";
import { startProvider } from "../support/provider/index.ts";
import { eventually, MODES, type Mode, Stack } from "../support/stack.ts";
import { chromiumPath, open } from "./browser.ts";

const provider = await startProvider(({ turn }) => ({ toolCalls: [{ name: "get_order", input: { turn } }] }));
const model = await startMemoryModel();
const stack = new Stack(MODES.at(-1) as Mode);
const byModel = { memoryModel: "anthropic:claude-opus-4-6", memoryUrl: model.url, every: 1 };
afterAll(() => Promise.all([stack.stop(), provider.stop(), model.close()]));

const ERRORS = [401, 404, 429, 500].map((status) => `{"status":${status},"message":"Request failed"}`);
const SUBMITTED = '{"returncode": -1, "output": "", "exception_info": "action was not executed"}';
const RESULTS = {
  "a-1": [...ERRORS, "DECLINED", SUBMITTED, "Error handling\nA guide."],
  "b-1": [...ERRORS, SUBMITTED, "Error: it exists already"],
  "b-2": [ERRORS[1] as string, "DECLINED"],
};
const agentFor = (run: string, labels: string) =>
  new Agent("chat", stack.gatewayUrl, { "x-onbook-run": run, "x-onbook-labels": labels });
const failures = async (query = "") => (await stack.api(`/failures${query}`)).failures;

beforeAll(async () => {
  const flags = [
    ...["--openai-upstream", provider.url, "--memory-model", "rules", "--wait", "always"],
    ...["--failure-pattern", "^DECLINED", "--success-pattern", "exists already"],
    ...["--by-label", JSON.stringify([{ labels: { agent: "router" }, settings: byModel }])],
  ];
  await stack.start("up", flags, { ANTHROPIC_API_KEY: "dummy" });
  for (const [run, results] of Object.entries(RESULTS)) {
    const agent = agentFor(run, `team=${run[0]}`);
    for (const text of ["Find the order.", ...results]) await agent.say(text);
  }
  await eventually(async () => expect(await failures()).toHaveLength(5));
}, 180_000);

test("the run, its bank and analytics count the same failures, with distinct causes apart", async () => {
  const found = await failures();
  expect(found.map(({ pattern }) => pattern).sort()).toEqual([
    "DECLINED",
    ...[401, 404, 429, 500].map((status) => `status ${status}: Request failed`),
  ]);
  for (const [run, count] of Object.entries({ "a-1": 5, "b-1": 4, "b-2": 2 })) {
    expect(found.filter(({ latestRuns }) => latestRuns.includes(run))).toHaveLength(count);
    await eventually(async () => {
      expect((await stack.api(`/runs/${run}`)).failures).toBe(count);
      expect(JSON.stringify(await stack.api(`/runs/${run}/bank`))).toContain(
        `Unresolved failures: ${count}.`,
      );
    });
  }
});

test("a label narrows the failures, their counts and their runs", async () => {
  const [notFound, ...others] = await failures("?label=team=b");
  expect(notFound).toMatchObject({ runs: 2, occurrences: 2, latestRuns: ["b-2", "b-1"] });
  expect(others.map(({ runs }) => runs)).toEqual([1, 1, 1, 1]);
  const { runs } = await stack.api(`/failures/${notFound.id}/runs?label=team=a`);
  expect(runs.map(({ runId }) => runId)).toEqual(["a-1"]);
  expect(await failures("?label=team=c")).toEqual([]);
  expect((await stack.api("/loops?label=team=c")).loops).toEqual([]);
});

test.skipIf(!chromiumPath)("the page filters by label, and leads to a failure's runs", async () => {
  const page = await open(`${stack.url}/failures`);
  const row = page.getByRole("listitem").filter({ hasText: "status 404" }).first();
  await row.getByText("3 times in 3 runs").waitFor();
  await page.getByPlaceholder("Labels, as key=value").fill("team=b");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await row.getByText("2 times in 2 runs").waitFor();
  expect(await row.innerText()).not.toContain("a-1");
  await row.getByRole("link", { name: "b-2" }).click();
  await page.locator("#step-2").getByText("failure", { exact: true }).waitFor();
});

test("the user's patterns hold for steps that are imported", async () => {
  const result = (text: string, failed: boolean) => ({ observation: [{ speaker: "tool", text, failed }] });
  await stack.publish([
    ...[started("sent"), observed("sent", 1), acted("sent", 1)],
    observed("sent", 2, result("Error: it exists already", true)),
    observed("sent", 3, result("DECLINED", false)),
  ]);
  expect((await stack.api("/runs/sent/outline")).failures).toEqual([3]);
});

test("after a handoff, the memory model reads the policy in force", async () => {
  const agent = agentFor("handed", "agent=router");
  agent.history.push({ role: "system", content: "" });
  for (const policy of ["Route requests.", "Refund at most 50.", "Refund at most 50."]) {
    agent.history[0].content = policy;
    await agent.say("Go on.");
  }
  const policies = model.requests.map(
    ({ step, prompt }) => `${step} ${/<policy>\s*([^<\n]*)/.exec(prompt)?.[1]}`,
  );
  expect([...new Set(policies)]).toEqual([
    "1 Route requests.",
    "2 Refund at most 50.",
    "3 Refund at most 50.",
  ]);
});

test("Health names a label whose calls are unreadable, or keep making one-step runs", async () => {
  const at = Date.now() - 60_000;
  for (const run of ["u", "v", "w", "x", "y"]) {
    await post(`${stack.gatewayUrl}/v1/chat/completions`, "not JSON", { "x-onbook-labels": "team=odd" });
    const start = { at, origin: "gateway", labels: { team: "split" } };
    await stack.api("/events", { events: [started(run, start), observed(run, 1, { at })] });
  }
  await eventually(async () =>
    expect((await stack.api("/health")).problems).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ message: expect.stringContaining("read 5 calls labelled team=odd") }),
        expect.objectContaining({
          message: expect.stringContaining("5 of 5 recent runs labelled team=split"),
        }),
      ]),
    ),
  );
});
