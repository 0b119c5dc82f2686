import type { TextBlockParam } from "@anthropic-ai/sdk/resources/messages";
import { z } from "zod";
import type { Block } from "../prompt/prompt.ts";
import { type Model, ModelHttpError, OWN_CALL, originOf, RETRIES } from "./model.ts";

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
function guardedFetch(key: string): typeof fetch {
  return (url, init) => {
    const own = [...new Headers(init?.headers)].filter(([name]) => SDK_HEADER.test(name));
    const headers = { ...Object.fromEntries(own), authorization: `Bearer ${key}`, ...OWN_CALL };
    return fetch(url, { ...init, headers, redirect: "manual" });
  };
}

function textBlock({ text, breakpoint }: Block): TextBlockParam {
  return { type: "text", text, ...(breakpoint ? { cache_control: { type: "ephemeral" } } : {}) };
}

export const anthropic: Model = async (endpoint, prompt, signal) => {
  const { Anthropic, APIError } = await import("@anthropic-ai/sdk");
  const apiKey = endpoint.key ?? "none";
  const client = new Anthropic({
    // Left open, these two would come from the environment, where the address may be the gateway's.
    baseURL: originOf(endpoint.url ?? "https://api.anthropic.com"),
    apiKey,
    maxRetries: RETRIES,
    fetch: guardedFetch(apiKey),
    logLevel: "off",
  });
  const tools = prompt.tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }));
  const answer = await client.messages
    .create(
      {
        model: endpoint.model,
        max_tokens: prompt.replyTokens,
        ...(tools.length > 0 ? { tools } : {}),
        system: [textBlock(prompt.system)],
        messages: [{ role: "user", content: prompt.blocks.map(textBlock) }],
      },
      { signal },
    )
    .catch((error: unknown) => {
      if (!(error instanceof APIError && error.status)) throw error;
      throw new ModelHttpError(error.status, error.message.replace(/^\d+ /, ""));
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
