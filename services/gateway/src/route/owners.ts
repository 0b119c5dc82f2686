// How each provider is recognised: by its credentials, by paths that only it has, and by its hosts.
import type { IncomingHttpHeaders } from "node:http";
import type { Provider } from "../adapters/adapter.ts";
import { anthropic } from "../adapters/anthropic/index.ts";
import { bedrock } from "../adapters/bedrock/index.ts";
import { openai } from "../adapters/chat/index.ts";
import { google } from "../adapters/gemini/index.ts";
import { vertex } from "../adapters/vertex/index.ts";

/** What a request presents. */
export interface Credentials {
  headers: IncomingHttpHeaders;
  query: URLSearchParams | null;
  /** Every value in a place where keys go. */
  keys: string[];
}

export interface Owner {
  provider: Provider;
  /** For messages. */
  title: string;
  /** Providers of one company take each other's credentials. */
  company: string;
  host: RegExp;
  /** Only a mark that no other provider's clients send belongs here. */
  hasCredentials(credentials: Credentials): boolean;
  path?: RegExp;
}

const KEY_HEADERS = ["x-api-key", "api-key", "x-goog-api-key", "x-amz-security-token"];
const KEY_PARAMETERS = ["key", "access_token", "api-key", "api_key", "X-Amz-Security-Token"];

export function credentialsOf(headers: IncomingHttpHeaders, search: string): Credentials {
  const query = search ? new URLSearchParams(search) : null;
  const keys = [
    headers.authorization?.replace(/^\S+ +/, ""),
    ...KEY_HEADERS.map((name) => headers[name]?.toString()),
    ...(query ? KEY_PARAMETERS.flatMap((name) => query.getAll(name)) : []),
  ];
  return { headers, query, keys: keys.filter((key): key is string => Boolean(key)) };
}

const hasKey = (shape: RegExp, { keys }: Credentials): boolean => keys.some((key) => shape.test(key));

export function isSigned({ headers, query }: Credentials): boolean {
  return Boolean(headers.authorization?.startsWith("AWS4-") || query?.has("X-Amz-Signature"));
}

/** Vertex comes before Gemini, because some of its paths end as Gemini's do. */
export const OWNERS: Owner[] = [
  {
    provider: vertex,
    title: "Vertex AI",
    company: "Google",
    host: /aiplatform\.(?:\w+\.rep\.)?googleapis\.com$/,
    hasCredentials: (given) => hasKey(/^ya29\./, given) || "x-goog-user-project" in given.headers,
    path: /^\/(?:v1\w*\/)?(?:projects\/[^/]+\/locations|publishers)\/|^\/v1internal:/,
  },
  {
    provider: google,
    title: "Gemini",
    company: "Google",
    host: /^generativelanguage\.googleapis\.com$/,
    hasCredentials: (given) => "x-goog-api-key" in given.headers || hasKey(/^(?:AIza|AQ\.)/, given),
    path: /^\/(?:upload\/|download\/)?v1(?:beta|alpha)\/(?:models|tunedModels|files|cachedContents|batches|interactions|fileSearchStores|openai)\b|:(?:countTokens|embedContent|batchEmbedContents)$/,
  },
  {
    provider: bedrock,
    title: "Amazon Bedrock",
    company: "Amazon",
    host: /(?:^|\.)bedrock[\w.-]{0,253}\.(?:amazonaws\.com|api\.aws)$/,
    hasCredentials: (given) =>
      isSigned(given) ||
      "x-amz-security-token" in given.headers ||
      hasKey(/^(?:ABSK|bedrock-api-key-)/, given),
    path: /^\/model\/.+\/(?:invoke|converse|count-tokens)[\w-]*$|^\/(?:guardrail\/|async-invoke|foundation-models|inference-profiles)/,
  },
  {
    provider: anthropic,
    title: "Anthropic",
    company: "Anthropic",
    host: /^api\.anthropic\.com$/,
    hasCredentials: (given) => hasKey(/^sk-ant-/, given),
  },
  {
    provider: openai,
    title: "OpenAI",
    company: "OpenAI",
    host: /(?:^|\.)api\.openai\.com$/,
    hasCredentials: (given) => hasKey(/^sk-(?:proj|svcacct|admin)-/, given),
  },
];

/** Azure serves OpenAI's APIs, often under a customer's own domain, so only OpenAI's host is known to be wrong for it. */
export function isForAzure(path: string, { headers }: Credentials): boolean {
  return "api-key" in headers || path.startsWith("/openai/");
}

/** For a request with no other mark. Most of these signs are also sent to compatible servers, so they come last. */
export function likelyProvider(path: string, { headers, query }: Credentials): Provider {
  if ("anthropic-version" in headers || "x-api-key" in headers) return anthropic;
  if (/^\/(?:v1\/messages|api\/hello)\b/.test(path)) return anthropic;
  if (query?.has("key") || query?.has("access_token") || "x-goog-api-client" in headers) return google;
  return "x-amz-date" in headers || "amz-sdk-invocation-id" in headers ? bedrock : openai;
}
