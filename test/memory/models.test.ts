import { checkModel, memorySettings } from "@onbook/memory";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { type Answer, remind, type Script, SILENT } from "../support/memory-model.ts";
import { inTurn, save, scripted, VIEW } from "./scripted.ts";

const env = { ANTHROPIC_API_KEY: "dummy-anthropic", OPENAI_API_KEY: "dummy-openai" };
const busy = (status: number): Answer => ({ status, headers: { "retry-after": "0.01" } });

describe.each(["anthropic", "openai"])("%s:", (provider) => {
  const memoryModel = `${provider}:m`;

  test("marks its calls as Onbook's own, and backs off while the provider is busy", async () => {
    const { model, review } = await scripted(inTurn(busy(429), busy(529), SILENT), { memoryModel }, { env });
    expect(await review()).toMatchObject({
      verdict: "silent",
      costUsd: null,
      calls: [{ usage: { outputTokens: 7 } }],
    });
    expect(model.requests).toHaveLength(3);
    expect(model.requests[0]?.headers).toMatchObject({
      "x-onbook-internal": "memory",
      authorization: `Bearer dummy-${provider}`,
    });
  });

  test("tries again, or does not, as the provider advises", async () => {
    const advised = (status: number, retry: boolean): Answer => ({
      status,
      headers: { "x-should-retry": `${retry}`, "retry-after": "3000", "retry-after-ms": "10" },
    });
    const { model, review } = await scripted(inTurn(advised(409, true), advised(429, false), SILENT), {
      memoryModel,
    });
    expect(await review()).toMatchObject({ verdict: "failed", reasonCode: "rate-limited" });
    expect(model.requests).toHaveLength(2);
  });

  test("fails at the deadline, also in the middle of a pause", async () => {
    for (const answer of [{ hang: true }, { status: 429, headers: { "retry-after": "3000" } }]) {
      const { review } = await scripted(() => answer, { memoryModel, reviewDeadline: "200ms" });
      expect(await review()).toMatchObject({
        verdict: "failed",
        read: false,
        reason: expect.stringContaining("deadline"),
        reasonCode: "timeout",
      });
    }
  });

  test.each<[string, Answer]>([
    ["key-refused", { status: 401 }],
    ["model-not-found", { status: 404 }],
    ["request-refused", { status: 400 }],
    ["quota-spent", { status: 400, body: '{"error":{"message":"Your credit balance is too low"}}' }],
    ["provider-error", { body: "<html>" }],
    ["reply-cut-off", { ...SILENT, cutOff: true }],
    ["unreadable-reply", { text: "I am a helpful assistant." }],
  ])("gives the code %s", async (reasonCode, answer) => {
    const { review } = await scripted(() => answer, { memoryModel });
    expect(await review()).toMatchObject({ verdict: "failed", reasonCode });
  });

  test("gives up an answer of over 16 MB", async () => {
    const { review } = await scripted(() => ({ body: `${" ".repeat(2 ** 24)}{}` }), { memoryModel });
    expect(await review()).toMatchObject({ verdict: "failed", reason: expect.stringContaining("max size") });
  });

  test("stops when it is told to", async () => {
    const controller = new AbortController();
    const { review } = await scripted(
      () => {
        controller.abort();
        return { hang: true };
      },
      { memoryModel },
    );
    expect(await review({}, controller.signal)).toMatchObject({
      verdict: "failed",
      reason: "the review was stopped",
    });
  });

  test.each<[string, Script]>([
    ["a cut-off reply", () => ({ ...SILENT, calls: [save("Half")], cutOff: true })],
    ["an empty reply", () => ({})],
    ["chatter", () => ({ text: "I am a helpful assistant." })],
    ["a copy of the prompt", ({ system, prompt }) => ({ text: `${system}\n${prompt}` })],
    ["a verdict that was only thought", () => ({ text: "<think><no_intervention/></think>" })],
    ["an unknown tool", () => ({ calls: [{ name: "bash", arguments: {} }] })],
    ["a web page", () => ({ body: "<html>" })],
    ["JSON of another shape", () => ({ body: '{"choices":[],"content":7}' })],
  ])("takes %s for a failure", async (_, script) => {
    const { review } = await scripted(script, { memoryModel });
    expect(await review()).toMatchObject({ verdict: "failed", reminder: null, edits: [], read: false });
  });

  test("keeps the key out of its record, and follows no redirect", async () => {
    const other = await scripted(() => SILENT);
    const answer = {
      status: 307,
      headers: { location: `${other.model.url}/v1/messages` },
      body: `bad key dummy-${provider}`,
    };
    const review = await (await scripted(() => answer, { memoryModel }, { env })).review();
    expect(review.reason).toContain("HTTP 307: bad key [key]");
    expect([JSON.stringify(review).includes("dummy"), other.model.requests]).toEqual([false, []]);
  });

  test("sends no key to an address that only a replay names", async () => {
    const { agent, model } = await scripted(() => SILENT, { memoryModel }, { env });
    const other = await scripted(() => SILENT);
    const signal = new AbortController().signal;
    await agent.with({ memoryUrl: other.model.url }).review(VIEW, signal);
    await agent
      .with({ memoryModel: provider === "openai" ? "anthropic:m" : "openai:m" })
      .review(VIEW, signal);
    await agent.with({ memoryModel: `${provider}:another` }).review(VIEW, signal);
    const keyed = [...other.model.requests, ...model.requests].map(({ headers }) =>
      JSON.stringify(headers).includes("dummy"),
    );
    expect(keyed).toEqual([false, false, true]);
  });

  test("can be checked, at an address with or without /v1", async () => {
    const { model } = await scripted(inTurn({ text: "Hello" }, { status: 401 }));
    const settings = memorySettings.parse({ memoryModel, memoryUrl: `${model.url}/v1/` });
    expect(await checkModel(settings, {})).toContain(`${memoryModel} answered`);
    await expect(checkModel(settings, {})).rejects.toThrow("did not answer: HTTP 401");
  });
});

test("the SDK's own variables, which may be meant for the gateway, are not used", async () => {
  const gateway = await scripted(() => SILENT);
  vi.stubEnv("ANTHROPIC_BASE_URL", gateway.model.url);
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "x-onbook-token: dummy\nAuthorization: Bearer dummy");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { model, review } = await scripted(() => SILENT);
  expect((await review()).verdict).toBe("silent");
  expect([gateway.model.requests, JSON.stringify(model.requests[0]?.headers).includes("dummy")]).toEqual([
    [],
    false,
  ]);
});

describe("the paper's second phase", () => {
  const second = async (answer: Answer, provider = "anthropic") => {
    const script: Script = ({ tools }) => (tools.length > 0 ? { calls: [save("Kept.")] } : answer);
    return (await scripted(script, { preset: "paper", memoryModel: `${provider}:m` })).review();
  };

  test("cannot edit, and does not undo the first if it fails", async () => {
    const edits = [{ content: "Kept." }];
    expect(await second({ ...remind("Port."), calls: [save("Late.")] })).toMatchObject({
      reminder: "Port.",
      edits,
    });
    expect(await second({ text: "The po", cutOff: true })).toMatchObject({
      verdict: "failed",
      read: true,
      edits,
    });
  });

  test("may be plain text from an Anthropic model, but not from an open one", async () => {
    expect((await second({ text: "Port 8443." })).reminder).toBe("Port 8443.");
    expect((await second({ text: "No reminder is needed." })).verdict).toBe("silent");
    expect((await second({ text: "Port 8443." }, "openai")).verdict).toBe("failed");
  });
});

test("an open model's chatter is no silence in an arm that asks for no verdict", async () => {
  const { review } = await scripted(() => ({ text: "Hello!" }), {
    memoryModel: "openai:m",
    arm: "full-bank",
  });
  expect((await review()).verdict).toBe("failed");
});
