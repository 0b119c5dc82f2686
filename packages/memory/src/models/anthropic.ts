import { once } from "node:events";
import type { TextBlockParam } from "@anthropic-ai/sdk/resources/messages";
import { z } from "zod";
import type { Block } from "../prompt/prompt.ts";
import { claudeRequest } from "./claude-request.ts";
import { MAX_ANSWER_BYTES } from "./connections.ts";
import { type Model, ModelHttpError, OWN_CALL, RETRIES } from "./model.ts";

const count = z.int().min(0).max(1e9);

const message = z.object({
  content: z.array(
    z.looseObject({
      type: z.string(),
      text: z.string().optional(),
      name: z.string().optional(),
      input: z.unknown().optional(),
    }),
  ),
  stop_reason: z.string().nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count.nullish(),
      cache_creation_input_tokens: count.nullish(),
    })
    .nullish()
    .catch(null),
});

const FINISHED = ["end_turn", "tool_use", "stop_sequence"];
const SDK_HEADER = /^(?:accept|content-type|user-agent|anthropic-version|x-stainless-.*)$/;

/** The SDK adds whatever ANTHROPIC_CUSTOM_HEADERS holds, and a redirect would take the key to another host. */
function guardedFetch(credentials: Record<string, string>): typeof fetch {
  return async (url, init) => {
    const own = [...new Headers(init?.headers)].filter(([name]) => SDK_HEADER.test(name));
    const headers = { ...Object.fromEntries(own), ...credentials, ...OWN_CALL };
    return capped(await fetch(url, { ...init, headers, redirect: "manual" }));
  };
}

/** `fetch` expands a compressed answer to any size, so the limit is on what comes out of it. */
function capped(response: Response): Response {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, output) {
      size += piece.length;
      if (size > MAX_ANSWER_BYTES) throw new Error("Response content exceeded max size");
      output.enqueue(piece);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}

function textBlock({ text, breakpoint }: Block): TextBlockParam {
  return { type: "text", text, ...(breakpoint ? { cache_control: { type: "ephemeral" } } : {}) };
}

/** AWS quotes the request that it expected when a signature is wrong, and the session's token is part of that. */
function withoutTokens(text: string, credentials: Record<string, string>): string {
  const token = credentials["x-amz-security-token"];
  return token ? text.replaceAll(token, "[key]") : text;
}

/** The clouds' libraries take no signal, so the wait for their credentials is given up instead. */
async function untilAborted<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted();
  return Promise.race([work(), once(signal, "abort").then(() => Promise.reject(signal.reason))]);
}

export const anthropic: Model = async (endpoint, prompt, signal) => {
  const { Anthropic, APIError } = await import("@anthropic-ai/sdk");
  const tools = prompt.tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }));
  const fields = {
    max_tokens: prompt.replyTokens,
    ...(tools.length > 0 ? { tools } : {}),
    system: [textBlock(prompt.system)],
    messages: [{ role: "user", content: prompt.blocks.map(textBlock) }],
  };
  const { url, body, credentials } = await untilAborted(() => claudeRequest(endpoint, fields), signal);
  const client = new Anthropic({
    // Left open, these two would come from the environment, where the address may be the gateway's.
    baseURL: new URL(url).origin,
    apiKey: "none",
    maxRetries: RETRIES,
    fetch: guardedFetch(credentials),
    logLevel: "off",
  });
  // Where the body names the version, the header is left out, as in Anthropic's own clients for the clouds.
  const version = url.endsWith("/v1/messages") ? {} : { "anthropic-version": null };
  const answer = await client
    .post(url, { body, headers: { "content-type": "application/json", ...version }, signal })
    .catch((error: unknown) => {
      if (!(error instanceof APIError && error.status)) throw error;
      throw new ModelHttpError(error.status, withoutTokens(error.message.replace(/^\d+ /, ""), credentials));
    });
  const parsed = message.safeParse(answer);
  if (!parsed.success) throw new Error("the server's answer is not an Anthropic message");
  const { content, stop_reason: stopReason = null, usage } = parsed.data;
  return {
    text: content.flatMap((block) => (block.type === "text" ? (block.text ?? []) : [])).join("\n"),
    calls: content
      .filter((block) => block.type === "tool_use")
      .map((block) => ({ name: block.name ?? "", arguments: block.input })),
    raw: JSON.stringify(content),
    stopReason,
    whole: stopReason === null || FINISHED.includes(stopReason),
    usage: usage
      ? {
          inputTokens: usage.input_tokens,
          outputTokens: usage.output_tokens,
          cacheReadTokens: usage.cache_read_input_tokens ?? 0,
          cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
        }
      : null,
  };
};
