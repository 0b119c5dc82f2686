import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { type Dispatcher, request } from "undici";
import { z } from "zod";
import { type Prompt, userText } from "../prompt/prompt.ts";
import type { Tool } from "../prompt/tools.ts";
import { parseJson } from "../steps/noise.ts";
import { withPool } from "./connections.ts";
import { type Endpoint, type Model, ModelHttpError, OWN_CALL, originOf, RETRIES } from "./model.ts";

const OPENAI = "https://api.openai.com";
const LONGEST_PAUSE_MS = 600_000;

const count = z.int().min(0).max(1e9);
const parts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((list) => list.flatMap((part) => (part.type === "text" ? (part.text ?? []) : [])).join("\n"));

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.looseObject({
    content: z.union([z.string(), parts]).nullish(),
    tool_calls: z
      .array(
        z.looseObject({
          function: z.object({ name: z.string().catch(""), arguments: z.unknown().optional() }),
        }),
      )
      .nullish(),
  }),
});

const completion = z.object({
  choices: z.tuple([choice], z.unknown()),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count.nullish() }).nullish(),
    })
    .nullish()
    .catch(null),
});

export interface Chat {
  messages: { role: "system" | "user"; content: string }[];
  tools?: { type: "function"; function: Tool }[];
}

export function chatOf(prompt: Prompt): Chat {
  const tools = prompt.tools.map((tool) => ({ type: "function" as const, function: tool }));
  return {
    messages: [
      { role: "system", content: prompt.system.text },
      { role: "user", content: userText(prompt) },
    ],
    ...(tools.length > 0 ? { tools } : {}),
  };
}

/** The body is a stream so that it is gone once it is sent. Otherwise it would be held until the answer came. */
function send(
  endpoint: Endpoint,
  path: string,
  fields: object,
  signal: AbortSignal,
  dispatcher: Dispatcher,
): Promise<Dispatcher.ResponseData> {
  const body = new PassThrough();
  const bytes = Buffer.from(JSON.stringify({ model: endpoint.model, ...fields }));
  const headers = {
    "content-type": "application/json",
    "content-length": `${bytes.length}`,
    "user-agent": "onbook",
    ...(endpoint.key ? { authorization: `Bearer ${endpoint.key}` } : {}),
    ...OWN_CALL,
  };
  return request(`${originOf(endpoint.url ?? OPENAI)}/v1/${path}`, {
    method: "POST",
    headers,
    body: body.end(bytes),
    dispatcher,
    signal,
  });
}

/** One request to an OpenAI-compatible server, tried again while the server is busy or away. */
export function post(
  endpoint: Endpoint,
  path: string,
  fields: () => object,
  signal: AbortSignal,
): Promise<unknown> {
  const start = (dispatcher: Dispatcher): Promise<Dispatcher.ResponseData> =>
    send(endpoint, path, fields(), signal, dispatcher);
  let pause = 0;
  const attempt = async (dispatcher: Dispatcher): Promise<unknown> => {
    if (pause > 0) await sleep(Math.min(pause, LONGEST_PAUSE_MS), undefined, { signal });
    const response = await start(dispatcher);
    const text = await response.body.text();
    pause = Number(response.headers["retry-after"]) * 1000;
    if (response.statusCode >= 300) throw new ModelHttpError(response.statusCode, text);
    return parseJson(text);
  };
  return pRetry(() => withPool(attempt), {
    retries: RETRIES,
    minTimeout: 250,
    randomize: true,
    signal,
    shouldRetry: ({ error }) =>
      !(error instanceof ModelHttpError) || error.status >= 500 || [408, 429].includes(error.status),
  });
}

export const openai: Model = async (endpoint, prompt, signal) => {
  // OpenAI's newer models refuse the older name, and many compatible servers know no other.
  const limit = originOf(endpoint.url ?? OPENAI) === OPENAI ? "max_completion_tokens" : "max_tokens";
  const fields = (): object => ({ ...chatOf(prompt), [limit]: prompt.replyTokens, stream: false });
  const parsed = completion.safeParse(await post(endpoint, "chat/completions", fields, signal));
  if (!parsed.success) throw new Error("the server's answer is not a chat completion");
  const { choices, usage } = parsed.data;
  const { message, finish_reason: stopReason = null } = choices[0];
  const cached = Math.min(usage?.prompt_tokens_details?.cached_tokens ?? 0, usage?.prompt_tokens ?? 0);
  return {
    text: message.content ?? "",
    calls: (message.tool_calls ?? []).map(({ function: call }) => ({
      name: call.name,
      arguments: call.arguments,
    })),
    raw: JSON.stringify(message),
    stopReason,
    // Some servers report a plain stop when the reply ran into its limit.
    whole:
      !["length", "content_filter", "abort", "error"].includes(stopReason ?? "") &&
      usage?.completion_tokens !== prompt.replyTokens,
    usage: usage
      ? {
          inputTokens: usage.prompt_tokens - cached,
          outputTokens: usage.completion_tokens,
          cacheReadTokens: cached,
          cacheWriteTokens: 0,
        }
      : null,
  };
};
