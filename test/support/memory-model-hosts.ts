// What each host of a memory model asks of a request's path, credentials and parameters.
import type { IncomingHttpHeaders } from "node:http";
import { type Json, Refused } from "./provider/script.ts";
import { checkAwsCredentials } from "./provider/sigv4.ts";

export const GOOGLE_TOKEN = "dummy-google-token";
/** What a reasoning model spends before it writes anything. */
const REASONING_TOKENS = 3000;

export interface Arrived {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  raw: Buffer;
}

/** A request in its API's plain form, with what its host does differently taken out. */
export interface Plain {
  api: "anthropic" | "openai";
  body: Json;
  reasoningTokens: number;
}

function need(condition: unknown, status: number, message: string): void {
  if (!condition) throw new Refused(status, message);
}

function chatOfOpenAi(given: Json, model: string): Plain {
  const { max_tokens: old, max_completion_tokens: limit, reasoning_effort: effort, ...rest } = given;
  const reasons = /^(gpt-[5-9]|o\d)/.test(model);
  need(
    old === undefined,
    400,
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  );
  need(reasons || !effort, 400, "Unrecognized request argument supplied: reasoning_effort");
  need(
    effort !== "none" || /^gpt-(5\.|[6-9])/.test(model),
    400,
    "Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
  );
  need(
    effort === "none" || !given.tools || !/^gpt-(5\.[6-9]|[6-9])/.test(model),
    400,
    `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
  );
  const reasoningTokens = reasons && effort !== "none" ? REASONING_TOKENS : 0;
  return { api: "openai", body: { ...rest, max_tokens: limit }, reasoningTokens };
}

function claudeInCloud(
  { anthropic_version: version, ...body }: Json,
  expected: string,
  model: string,
): Plain {
  need(version === expected, 400, "anthropic_version: Field required");
  need(!("model" in body), 400, "model: Extra inputs are not permitted");
  return { api: "anthropic", body: { ...body, model: decodeURIComponent(model) }, reasoningTokens: 0 };
}

/** `deployed` is the model behind a name that does not say what it is, as an Azure deployment's. */
export function plainRequest(arrived: Arrived, deployed: string | undefined): Plain {
  const { url, headers } = arrived;
  const body = JSON.parse(arrived.raw.toString());
  const model = deployed ?? body.model;

  if (url === "/v1/chat/completions") {
    return /^(gpt-[5-9]|o\d)/.test(model)
      ? chatOfOpenAi(body, model)
      : { api: "openai", body, reasoningTokens: 0 };
  }
  if (
    /^\/openai\/(v1\/chat\/completions|deployments\/[\w.-]+\/chat\/completions\?api-version=.+)$/.test(url)
  ) {
    const key = headers["api-key"] ?? (url.includes("/v1/") && headers.authorization);
    need(key, 401, "Access denied due to invalid subscription key or wrong API endpoint.");
    return chatOfOpenAi(body, model);
  }
  if (url === "/v1beta/openai/chat/completions") {
    const { reasoning_effort: effort, ...rest } = body;
    need(headers.authorization, 400, "Missing or invalid Authorization header.");
    need(effort !== "none", 400, "Budget 0 is invalid. This model only works in thinking mode.");
    return { api: "openai", body: rest, reasoningTokens: REASONING_TOKENS };
  }

  const bedrock = /^\/model\/([^/:]+)\/invoke$/.exec(url)?.[1];
  if (bedrock || url === "/anthropic/v1/messages") checkAwsCredentials(arrived);
  if (bedrock) return claudeInCloud(body, "bedrock-2023-05-31", bedrock);
  const vertex =
    /^\/v1\/projects\/[\w-]+\/locations\/[\w-]+\/publishers\/anthropic\/models\/(.+):rawPredict$/.exec(url);
  if (vertex?.[1]) {
    need(
      headers.authorization === `Bearer ${GOOGLE_TOKEN}`,
      401,
      "Request had invalid authentication credentials.",
    );
    return claudeInCloud(body, "vertex-2023-10-16", vertex[1]);
  }
  need(/^(\/anthropic)?\/v1\/messages$/.test(url), 404, `there is no ${url}`);
  const hasKey = headers.authorization ?? headers["x-api-key"];
  need(hasKey && headers["anthropic-version"], 400, "a required header is missing");
  return { api: "anthropic", body, reasoningTokens: 0 };
}
