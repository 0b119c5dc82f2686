import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { observed, started } from "../support/events.ts";
import { type Answer, type MemoryModel, SILENT, startMemoryModel } from "../support/memory-model.ts";
import { services } from "../support/services.ts";
import { eventually, type Onbook, Stack } from "../support/stack.ts";
import { chromiumPath, open } from "./browser.ts";

const anthropic = (status, type, message) => ({ status, body: { type: "error", error: { type, message } } });
const openai = (status, type, code, message) => ({
  status,
  body: { error: { message, type, param: null, code } },
});

/** Error replies in the form and words of each provider's API, with the cause that Health must name. */
const REPLIES = [
  ["anthropic:outage", anthropic(500, "api_error", "Internal server error"), "provider-error"],
  ["anthropic:busy", anthropic(529, "overloaded_error", "Overloaded"), "provider-error"],
  ["anthropic:key", anthropic(401, "authentication_error", "invalid x-api-key"), "key-refused"],
  [
    "anthropic:quota",
    anthropic(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    "quota-spent",
  ],
  [
    "openai:outage",
    openai(500, "server_error", null, "The server had an error while processing your request."),
    "provider-error",
  ],
  [
    "openai:key",
    openai(401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided: dummy."),
    "key-refused",
  ],
  [
    "openai:quota",
    openai(
      429,
      "insufficient_quota",
      "insufficient_quota",
      "You exceeded your current quota, please check your plan and billing details.",
    ),
    "quota-spent",
  ],
];
const MODELS = REPLIES.map(([name]) => name);
/** The name at the server says which provider's reply it gets. */
const served = (name) => name.replace(/^(\w+):/, "$1:$1-");

describe.skipIf(!services)("with every service in its own process on Kafka", () => {
  const stack = new Stack("kafka");
  let model: MemoryModel;
  let coach: Onbook;
  let failing = false;
  let runs = 0;

  async function startCoach(...flags) {
    const rules = MODELS.map((name) => ({
      labels: { memory: name },
      settings: { memoryModel: served(name), memoryUrl: model.url },
    }));
    const keys = { ANTHROPIC_API_KEY: "dummy", OPENAI_API_KEY: "dummy" };
    coach = await stack.start(
      "coach",
      ["--memory-model", "rules", "--by-label", JSON.stringify(rules), ...flags],
      keys,
    );
  }

  /** One new run under each model, and one under `rules`, which always works. */
  const work = () =>
    stack.publish(
      [...MODELS, "rules"].flatMap((memory) => {
        const runId = `run-${runs++}`;
        return [started(runId, { labels: { memory } }), observed(runId, 1)];
      }),
    );
  const health = () => stack.api("/health");

  beforeAll(async () => {
    model = await startMemoryModel((request): Answer => {
      const [, { status, body }] = REPLIES.find(([name]) => served(name).endsWith(`:${request.model}`));
      return failing ? { status, body: JSON.stringify(body), headers: { "retry-after": "0" } } : SILENT;
    });
    await stack.start("console");
    await Promise.all([
      stack.start("projector"),
      stack.start("analytics"),
      stack.start("gateway"),
      startCoach(),
    ]);
  }, 180_000);
  afterAll(() => Promise.all([stack.stop(), model.close()]));

  test("each failing model is named with its cause, though it worked before and another still does", async () => {
    await work();
    expect((await health()).problems).toEqual([]);

    failing = true;
    await work();
    const { problems, readings } = await eventually(async () => {
      const found = await health();
      expect(found.problems).toHaveLength(REPLIES.length);
      return found;
    });
    for (const [name, { body }, reasonCode] of REPLIES) {
      const problem = problems.find(({ message }) => message.includes(served(name)));
      expect(problem).toMatchObject({ level: "error", message: expect.stringContaining(body.error.message) });
      expect(readings.models.find((found) => found.model === served(name))).toMatchObject({
        failure: { reasonCode },
      });
    }
    const page = chromiumPath ? await open(`${stack.url}/health`) : null;
    await page
      ?.getByRole("alert")
      .filter({ hasText: "anthropic-quota" })
      .getByText("credit is spent")
      .waitFor();

    failing = false;
    await work();
    expect((await health()).problems).toEqual([]);
    await page?.getByText("No problem found").waitFor();
  }, 180_000);

  test("modes and mute reach the gateway, and the arms leave out the runs that they kept reminders from", async () => {
    const post = async (runId, route, body) => {
      const url = `${stack.gatewayUrl}/onbook/v1/runs/${runId}/${route}`;
      return (await fetch(url, { method: "POST", body: JSON.stringify(body) })).json();
    };
    const failure = {
      action: { toolCalls: [{ name: "bash", arguments: { command: "make" } }] },
      observation: [{ text: "make: *** No makefile found. Stop.", exitCode: 2 }],
    };
    /** `rules` has a reminder for its third step. */
    const agent = async (team, beforeLast = async () => {}) => {
      const step = (body) =>
        post(team, "steps", { labels: { team, suite: "controls" }, wait: true, ...body });
      await step({ task: "Build it." });
      await step(failure);
      await beforeLast();
      const answer = await step(failure);
      await post(team, "outcome", { reward: 1 });
      return answer;
    };
    await stack.api("/modes", { mode: "shadow", label: "team = shadowed" });
    await stack.api("/modes", { mode: "off", label: "team=unseen" });
    await eventually(async () =>
      expect(
        await post(`probe-${runs++}`, "steps", { task: "Probe.", labels: { team: "unseen" } }),
      ).toMatchObject({ mode: "off" }),
    );

    const mute = () => eventually(() => stack.api("/runs/silenced/mute", { muted: true }));
    expect([
      await agent("unseen"),
      await agent("coached"),
      await agent("shadowed"),
      await agent("silenced", mute),
    ]).toMatchObject([
      { mode: "off", reminder: null },
      { mode: "on", reminder: expect.stringContaining("No makefile found") },
      { mode: "shadow", reminder: null },
      { mode: "on", reminder: null },
    ]);
    await eventually(async () =>
      expect(await stack.api("/arms?label=suite=controls")).toMatchObject({
        arms: [{ arm: "selective", runs: 1 }],
        leftOut: ["muted", "shadow"].map((reason) => ({ reason, runs: 1 })),
      }),
    );
    expect((await stack.api("/runs?label=suite=controls&search=unseen")).runs).toEqual([]);
  }, 180_000);

  test("a spent budget is an error, until the coach is started with a larger one", async () => {
    await coach.stop();
    await startCoach("--daily-tokens", "1");
    await work();
    await eventually(async () => {
      const errors = (await health()).problems.filter(({ level }) => level === "error");
      expect(errors).toMatchObject(
        MODELS.map(() => ({ message: expect.stringMatching(/for \w+:.*daily budget/) })),
      );
    });
    await coach.stop();
    await startCoach();
    await eventually(async () => expect((await health()).problems).toEqual([]));
  }, 180_000);
});
