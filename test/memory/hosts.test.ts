import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkModel, memorySettings } from "@onbook/memory";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { type Script, SILENT, startMemoryModel } from "../support/memory-model.ts";
import { GOOGLE_TOKEN } from "../support/memory-model-hosts.ts";
import { AWS_ENV, AWS_IDENTITY, BEDROCK_KEY } from "../support/provider/sigv4.ts";
import { agentWith } from "./drive.ts";
import { save, VIEW } from "./scripted.ts";

const ENV = {
  ANTHROPIC_API_KEY: "dummy-anthropic",
  OPENAI_API_KEY: "dummy-openai",
  AZURE_OPENAI_API_KEY: "dummy-azure",
  GEMINI_API_KEY: "dummy-gemini",
  AWS_REGION: "us-east-1",
  GOOGLE_CLOUD_PROJECT: "demo",
};

// Google's library gets its token as a federated workload does, from a token service on loopback.
const folder = mkdtempSync(join(tmpdir(), "onbook-google-"));
const tokenService = createServer((_, response) => {
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ access_token: GOOGLE_TOKEN, token_type: "Bearer", expires_in: 3600 }));
});
beforeAll(async () => {
  await once(tokenService.listen(0, "127.0.0.1"), "listening");
  writeFileSync(join(folder, "subject"), "dummy-subject");
  const account = {
    type: "external_account",
    audience: "dummy-audience",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `http://127.0.0.1:${tokenService.address().port}/v1/token`,
    credential_source: { file: join(folder, "subject") },
  };
  writeFileSync(join(folder, "account.json"), JSON.stringify(account));
  const google = {
    GOOGLE_APPLICATION_CREDENTIALS: join(folder, "account.json"),
    METADATA_SERVER_DETECTION: "none",
  };
  for (const [name, value] of Object.entries({ ...AWS_ENV, ...google })) vi.stubEnv(name, value);
});
afterAll(() => {
  tokenService.close();
  rmSync(folder, { recursive: true });
  vi.unstubAllEnvs();
});

async function hosted(memoryModel: string, path: string, script: Script, more = {}) {
  const model = await startMemoryModel(script, { deployed: more.deployed });
  onTestFinished(() => model.close());
  const settings = { memoryModel, memoryUrl: model.url + path, contextTokens: more.contextTokens };
  const agent = agentWith(settings, { env: { ...ENV, ...more.env } });
  return { model, agent, settings, review: () => agent.review(VIEW, new AbortController().signal) };
}

const saves: Script = () => ({ ...SILENT, calls: [save("Port 8443.")] });
const SAVED = { verdict: "silent", edits: [{ content: "Port 8443." }] };
const BEDROCK_CLAUDE = "bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0";

test.each([
  ["openai:gpt-5.6-sol", "", "dummy-openai"],
  ["openai:gpt-6-luna", "/v1", "dummy-openai"],
  ["openai:gpt-5-mini", "", "dummy-openai"],
  ["openai:o4-mini", "", "dummy-openai"],
  ["openai:gpt-4.1", "/openai/v1", "dummy-openai"],
  ["openai:gemini-2.5-pro", "/v1beta/openai/", "dummy-openai"],
  ["gemini:gemini-2.5-pro", "", "dummy-gemini"],
  ["azure:gpt-4.1", "", "dummy-azure"],
  ["azure:gpt-5.6-sol", "/openai/deployments/gpt-5.6-sol?api-version=2025-04-01-preview", "dummy-azure"],
  [BEDROCK_CLAUDE, "", AWS_IDENTITY.sessionToken],
  ["bedrock:anthropic.claude-opus-4-6", "/anthropic", AWS_IDENTITY.sessionToken],
  ["vertex:claude-sonnet-4-5@20250929", "", GOOGLE_TOKEN],
])(
  "%s at %j reviews at its first try, with its own credential and a price",
  async (name, path, credential) => {
    const { model, review, settings } = await hosted(name, path, saves);
    const done = await review();
    expect([model.violations, done]).toMatchObject([[], SAVED]);
    expect(done.costUsd).toBeGreaterThan(0);
    expect(JSON.stringify(model.requests.map((request) => request.headers)).match(/dummy-[\w-]+/g)).toEqual([
      credential,
    ]);
    expect(await checkModel(memorySettings.parse(settings), ENV)).toContain("answered");
  },
);

test("Bedrock's API key is used in place of a signature", async () => {
  const { model, review } = await hosted(BEDROCK_CLAUDE, "", saves, {
    env: { AWS_BEARER_TOKEN_BEDROCK: BEDROCK_KEY },
  });
  expect(await review()).toMatchObject(SAVED);
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${BEDROCK_KEY}`);
});

describe("a name that does not say what the model is", () => {
  test("is refused only until its parameters are known", async () => {
    const { model, review } = await hosted("openai:memory", "", saves, { deployed: "gpt-5.6-sol" });
    expect([await review(), await review()]).toMatchObject([SAVED, SAVED]);
    expect(model.violations).toEqual([
      expect.stringContaining("max_tokens"),
      expect.stringContaining("reasoning_effort"),
    ]);
  });

  test("gets room once it has spent a reply on reasoning, and that reply is counted", async () => {
    const { model, review } = await hosted("azure:memory", "", saves, {
      deployed: "o3",
      contextTokens: 8192,
    });
    const [first, second] = [await review(), await review()];
    expect([first, second, model.requests.length]).toMatchObject([SAVED, SAVED, 3]);
    expect(first.calls[0].usage.outputTokens - second.calls[0].usage.outputTokens).toBe(1024);
  });
});

test("Gemini's reasoning, which it counts only in the total, is output", async () => {
  const { review } = await hosted("gemini:gemini-2.5-pro", "", () => SILENT);
  expect((await review()).calls[0].usage.outputTokens).toBe(3007);
});

test("a replay cannot use a cloud identity that the coach was not started with", async () => {
  const { agent } = await hosted("anthropic:m", "", saves);
  expect(() => agent.with({ memoryModel: BEDROCK_CLAUDE })).toThrow(
    "only at an address where the coach was started",
  );
  const onBedrock = await hosted(BEDROCK_CLAUDE, "", saves);
  expect(() => onBedrock.agent.with({ memoryUrl: "http://127.0.0.1:1" })).toThrow("only at an address");
});

test("a missing setting is named at the start, and missing credentials at the first review", async () => {
  const memoryUrl = "http://127.0.0.1:1";
  expect(() => agentWith({ memoryModel: "bedrock:m", memoryUrl })).toThrow("AWS_REGION");
  expect(() => agentWith({ memoryModel: "vertex:m", memoryUrl })).toThrow("GOOGLE_CLOUD_PROJECT");
  expect(() => agentWith({ memoryModel: "azure:m" })).toThrow("needs --memory-url");

  vi.stubEnv("AWS_ACCESS_KEY_ID", "");
  onTestFinished(() => void vi.stubEnv("AWS_ACCESS_KEY_ID", AWS_ENV.AWS_ACCESS_KEY_ID));
  const { review } = await hosted(BEDROCK_CLAUDE, "", saves, { env: { AWS_REGION: "eu-west-1" } });
  expect(await review()).toMatchObject({
    reasonCode: "key-refused",
    reason: expect.stringContaining("no credentials for bedrock"),
  });
});

// These bodies follow each provider's error format. They were written for the test, and not captured from a live API.
const anthropicError = (type, message) => ({ type: "error", error: { type, message } });
const openAiError = (code, message) => ({ error: { message, type: code, param: null, code } });
const googleError = (status, message, ...details) => ({ error: { message, status, details } });
const geminiQuota = (quotaId) => [
  googleError(
    "RESOURCE_EXHAUSTED",
    "You exceeded your current quota, please check your plan and billing details.",
    {
      violations: [{ quotaId }],
    },
  ),
];

test.concurrent.for([
  ["anthropic", 529, "provider-error", anthropicError("overloaded_error", "Overloaded")],
  ["anthropic", 401, "key-refused", anthropicError("authentication_error", "invalid x-api-key")],
  [
    "anthropic",
    400,
    "quota-spent",
    anthropicError("invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
  ],
  [
    "anthropic",
    400,
    "quota-spent",
    anthropicError("invalid_request_error", "You have reached your specified API usage limits."),
  ],
  [
    "anthropic",
    429,
    "rate-limited",
    anthropicError("rate_limit_error", "This request would exceed the rate limit for your organization."),
  ],
  [
    "openai",
    503,
    "provider-error",
    openAiError("server_error", "The engine is currently overloaded, please try again later."),
  ],
  ["openai", 401, "key-refused", openAiError("invalid_api_key", "Incorrect API key provided: dummy-openai.")],
  [
    "openai",
    429,
    "quota-spent",
    openAiError("insufficient_quota", "You exceeded your current quota, please check your plan."),
  ],
  [
    "openai",
    429,
    "rate-limited",
    openAiError("rate_limit_exceeded", "Rate limit reached on tokens per min (TPM)."),
  ],
  [
    "azure",
    500,
    "provider-error",
    openAiError("InternalServerError", "The server had an error while processing your request."),
  ],
  [
    "azure",
    401,
    "key-refused",
    openAiError("401", "Access denied due to invalid subscription key or wrong API endpoint."),
  ],
  [
    "azure",
    429,
    "rate-limited",
    openAiError("429", "Requests have exceeded token rate limit of your current pricing tier."),
  ],
  [
    "azure",
    404,
    "model-not-found",
    openAiError("DeploymentNotFound", "The API deployment for this resource does not exist."),
  ],
  [
    "gemini",
    503,
    "provider-error",
    [googleError("UNAVAILABLE", "The model is overloaded. Please try again later.")],
  ],
  [
    "gemini",
    400,
    "key-refused",
    [
      googleError("INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.", {
        reason: "API_KEY_INVALID",
      }),
    ],
  ],
  ["gemini", 429, "rate-limited", geminiQuota("GenerateRequestsPerMinutePerProjectPerModel")],
  ["gemini", 429, "quota-spent", geminiQuota("GenerateRequestsPerDayPerProjectPerModel")],
  ["bedrock", 503, "provider-error", { message: "Bedrock is unable to process your request." }],
  [
    "bedrock",
    403,
    "key-refused",
    { message: `The signature does not match. x-amz-security-token:${AWS_IDENTITY.sessionToken}` },
  ],
  ["bedrock", 429, "rate-limited", { message: "Too many requests, please wait before trying again." }],
  ["bedrock", 429, "quota-spent", { message: "Too many tokens per day, please wait before trying again." }],
  ["bedrock", 400, "model-not-found", { message: "The provided model identifier is invalid." }],
  ["vertex", 503, "provider-error", googleError("UNAVAILABLE", "The service is currently unavailable.")],
  [
    "vertex",
    401,
    "key-refused",
    googleError("UNAUTHENTICATED", "Request had invalid authentication credentials."),
  ],
  [
    "vertex",
    403,
    "quota-spent",
    googleError("PERMISSION_DENIED", "This API method requires billing to be enabled.", {
      reason: "BILLING_DISABLED",
    }),
  ],
  [
    "vertex",
    429,
    "rate-limited",
    googleError(
      "RESOURCE_EXHAUSTED",
      "Quota exceeded for aiplatform.googleapis.com/online_prediction_requests_per_base_model.",
    ),
  ],
])("%s's %i is %s", async ([provider, status, reasonCode, body], { expect }) => {
  const model = await startMemoryModel(() => ({
    status,
    body: JSON.stringify(body),
    headers: { "retry-after": "0.01" },
  }));
  const agent = agentWith({ memoryModel: `${provider}:m`, memoryUrl: model.url }, { env: ENV });
  const review = await agent.review(VIEW, new AbortController().signal).finally(() => model.close());
  expect([model.violations, review]).toMatchObject([[], { verdict: "failed", reasonCode }]);
  expect(JSON.stringify(review)).not.toContain("dummy");
});
