import { expect, test } from "vitest";
import { gatewaySettings } from "../settings.ts";
import { findRoute } from "./route.ts";
import { Upstreams } from "./upstreams.ts";

const NOWHERE = "http://127.0.0.1:1";
const settingsWith = (more = {}) =>
  gatewaySettings.parse({
    anthropicUpstream: NOWHERE,
    openaiUpstream: NOWHERE,
    geminiUpstream: NOWHERE,
    ...more,
  });
const bearer = (key) => ({ authorization: `Bearer ${key}` });
const SIGNED = {
  authorization: "AWS4-HMAC-SHA256 Credential=AKIDDUMMY/20270101/us-east-1/bedrock/aws4_request",
};
const VERTEX = "/v1/projects/p/locations/global/publishers";

/** The flag of the upstream that gets the request, or the error. Nothing is sent. */
function destination(line, headers = {}, upstreams = new Upstreams(settingsWith())) {
  const [method, url] = line.split(" ");
  const route = findRoute(upstreams, { method, url, headers });
  return "error" in route ? `${route.error.status} ${route.error.message}` : route.upstream.flag;
}

/** Upstreams of which only the host's name is known, so that they cannot be called. */
const atHosts = (hosts) => ({
  named: new Map(),
  byProvider: new Map(
    Object.entries(hosts).map(([name, hostname]) => [name, { hostname, flag: `--${name}-upstream` }]),
  ),
});

test.each([
  ["POST /v1beta/models/gemini-3-pro:generateContent", {}, "--gemini-upstream"],
  ["POST /v1/models/gemini-3-pro:countTokens", {}, "--gemini-upstream"],
  ["POST /upload/v1beta/files", {}, "--gemini-upstream"],
  ["POST /v1beta/openai/chat/completions", bearer("dummy"), "--gemini-upstream"],
  ["GET /v1beta/models", bearer("ya29.dummy"), "--gemini-upstream"],
  ["GET /v1/models", { "x-goog-api-key": "dummy" }, "--gemini-upstream"],
  ["GET /v1/models?key=dummy", {}, "--gemini-upstream"],
  ["POST /v1/chat/completions", bearer("AIzaDummy"), "--gemini-upstream"],
  ["POST /v1/messages?key=AIzaDummy", {}, "--gemini-upstream"],
  ["POST /v1/chat/completions", bearer("sk-ant-dummy"), "--anthropic-upstream"],
  ["POST /v1/messages", { "x-api-key": "sk-proj-dummy" }, "--openai-upstream"],
  ["GET /v1/models", bearer("ya29.dummy"), "--upstream vertex=URL"],
  [`POST ${VERTEX}/anthropic/models/claude:rawPredict`, bearer("dummy"), "--upstream vertex=URL"],
  [
    `POST ${VERTEX}/google/models/gemini:generateContent`,
    { "x-goog-api-key": "dummy" },
    "--upstream vertex=URL",
  ],
  ["POST /model/m/converse", bearer("dummy"), "--upstream bedrock=URL"],
  ["POST /model/meta.llama/invoke", {}, "--upstream bedrock=URL"],
  ["POST /anthropic/v1/messages", { "x-api-key": "ABSKdummy" }, "--upstream bedrock=URL"],
  ["POST /v1/chat/completions", bearer("bedrock-api-key-dummy"), "--upstream bedrock=URL"],
  ["GET /anything", SIGNED, "--upstream bedrock=URL"],
  ["GET /anything?X-Amz-Signature=0", {}, "--upstream bedrock=URL"],
  [
    "POST /v1/chat/completions",
    { ...bearer("sk-proj-dummy"), "x-goog-api-key": "dummy" },
    "400 This request has credentials for both",
  ],
  ["POST /v1/traces", bearer("dummy"), "404 Onbook takes no telemetry"],
  ["POST /v1/metrics", {}, "404 Onbook takes no telemetry"],
  ["POST /otlp/v1/logs", {}, "404 Onbook takes no telemetry"],
  ["POST /u/typo/v1/chat/completions", bearer("dummy"), "404 Onbook has no upstream of that name"],
])("%s with %j is not for OpenAI's upstream by default", (line, headers, expected) => {
  expect(destination(line, headers)).toContain(expected);
});

test.each([
  ["POST /v1/embeddings", bearer("dummy"), "--openai-upstream"],
  ["GET /v1/models/ft:gpt-4o:org::id", bearer("sk-proj-dummy"), "--openai-upstream"],
  ["POST /v1/traces/ingest", bearer("dummy"), "--openai-upstream"],
  ["GET /v1/organization/projects/p/users", bearer("sk-admin-dummy"), "--openai-upstream"],
  ["GET /api/tags", {}, "--openai-upstream"],
  ["GET /v1/metrics", {}, "--openai-upstream"],
  ["POST /v1/chat/completions?key=dummy", { "x-api-key": "dummy" }, "--openai-upstream"],
  ["POST /openai/deployments/d/chat/completions?api-version=1", { "api-key": "dummy" }, "--openai-upstream"],
  ["GET /v1/files", { "x-api-key": "dummy" }, "--anthropic-upstream"],
  ["GET /api/oauth/usage", bearer("sk-ant-oat-dummy"), "--anthropic-upstream"],
  ["GET /v1/messages/batches", {}, "--anthropic-upstream"],
  ["POST /anthropic/v1/messages", bearer("dummy"), "--anthropic-upstream"],
])("%s with %j goes where it went in 0.1.0", (line, headers, expected) => {
  expect(destination(line, headers)).toBe(expected);
});

test("an upstream that was pointed at a cloud still gets that cloud's credentials", () => {
  const upstreams = atHosts({
    openai: "aiplatform.googleapis.com",
    anthropic: "bedrock-mantle.us-east-1.api.aws",
  });
  const compatible = "POST /v1/projects/p/locations/global/endpoints/openapi/chat/completions";
  expect(destination(compatible, bearer("ya29.dummy"), upstreams)).toBe("--openai-upstream");
  expect(destination("POST /anthropic/v1/messages", bearer("ABSKdummy"), upstreams)).toBe(
    "--anthropic-upstream",
  );
});

test("a key does not go to a host that is known to be another company's", () => {
  const upstreams = atHosts({ openai: "api.openai.com", gemini: "api.openai.com" });
  expect(destination("POST /v1/chat/completions", { "api-key": "dummy" }, upstreams)).toMatch(
    /^400 .* for Azure/,
  );
  expect(destination("GET /v1/models", bearer("AIzaDummy"), upstreams)).toMatch(/^400 .* for Gemini/);
});

test("a named upstream takes any API, with /v1 on either side", () => {
  const upstreams = new Upstreams(settingsWith({ upstream: [`a=${NOWHERE}/v1`, `bedrock=${NOWHERE}`] }));
  const route = (url) => findRoute(upstreams, { method: "POST", url, headers: {} });
  const chat = {
    url: "/v1/chat/completions?x=1",
    adapter: { name: "chat" },
    upstream: { flag: "--upstream a" },
  };
  expect([route("/u/a/v1/chat/completions?x=1"), route("/u/a/chat/completions?x=1")]).toMatchObject([
    chat,
    chat,
  ]);
  expect(destination("POST /model/m/converse", bearer("dummy"), upstreams)).toBe("--upstream bedrock");
  expect(destination("POST /u/bedrock/model/m/converse", SIGNED, upstreams)).toMatch(/^400 .*--aws-sign/);
});

test.each([
  [["a"], "NAME=URL"],
  [["a/b=http://127.0.0.1:1"], "NAME=URL"],
  [["a=ftp://127.0.0.1"], "NAME=URL"],
  [[`a=${NOWHERE}?key=1`], "without a query"],
  [[`a=${NOWHERE}`, `a=${NOWHERE}/b`], "each name once"],
])("--upstream %j is refused", (upstream, message) => {
  expect(() => settingsWith({ upstream })).toThrow(message);
});

test("--aws-sign must name an upstream", () => {
  expect(() => new Upstreams(settingsWith({ awsSign: ["aws"] }))).toThrow("needs --upstream aws=URL");
});
