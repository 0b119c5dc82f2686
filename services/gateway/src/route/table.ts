import type { Adapter, CallKind, Provider } from "../adapters/adapter.ts";
import { anthropic, messages } from "../adapters/anthropic/index.ts";
import { bedrock, converse, invoke } from "../adapters/bedrock/index.ts";
import { chat, openai } from "../adapters/chat/index.ts";
import { gemini, google } from "../adapters/gemini/index.ts";
import { responses } from "../adapters/responses/index.ts";
import { vertex, vertexMessages } from "../adapters/vertex/index.ts";

/** One kind of model call. */
export interface Row {
  path: RegExp;
  /** Whose API it is, and so the shape of its errors. Others may serve it too. */
  provider: Provider;
  /** Without one, the call is only relayed. */
  adapter?: Adapter;
  kind?: CallKind;
}

/**
 * The model calls, which are all POSTs. The first row that matches counts. Rows match the end of a path, because
 * compatible servers put anything before it.
 */
const TABLE: Row[] = [
  { path: /\/v1\/messages$/, provider: anthropic, adapter: messages },
  { path: /\/v1\/messages\/count_tokens$/, provider: anthropic, adapter: messages, kind: "side" },
  { path: /\/chat\/completions$/, provider: openai, adapter: chat },
  { path: /\/responses$/, provider: openai, adapter: responses },
  { path: /\/responses\/compact$/, provider: openai, adapter: responses, kind: "compaction" },
  { path: /\/responses\/input_tokens$/, provider: openai, adapter: responses, kind: "side" },
  { path: /:(?:generateContent|streamGenerateContent)$/, provider: google, adapter: gemini },
  {
    path: /\/anthropic\/models\/count-tokens:rawPredict$/,
    provider: vertex,
    adapter: vertexMessages,
    kind: "side",
  },
  {
    path: /\/anthropic\/models\/[^/]+:(?:rawPredict|streamRawPredict)$/,
    provider: vertex,
    adapter: vertexMessages,
  },
  { path: /\/model\/[^/]+(?:\/[^/]+)?\/converse(?:-stream)?$/, provider: bedrock, adapter: converse },
  {
    path: /\/model\/(?:(?:[a-z-]+\.)?anthropic\.|arn(?::|%3A))[^/]+(?:\/[^/]+)?\/invoke(?:-with-response-stream)?$/,
    provider: bedrock,
    adapter: invoke,
  },
  {
    path: /\/model\/[^/]+(?:\/[^/]+)?\/(?:invoke|invoke-with-response-stream|count-tokens)$/,
    provider: bedrock,
  },
];

export function rowFor(method: string | undefined, path: string): Row | undefined {
  return method === "POST" ? TABLE.find((row) => row.path.test(path)) : undefined;
}

/** The id in a path that answers with a stored reply: that of Responses, to fetch or to cancel it. */
export function storedReplyIdIn(path: string): string | undefined {
  return /\/responses\/([^/]+)(?:\/cancel)?$/.exec(path)?.[1];
}
