import type { Usage } from "@onbook/schemas";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { type Prompt, userText } from "../prompt/prompt.ts";
import type { Tool } from "../prompt/tools.ts";
import {
  afterReasoningOverrun,
  afterRefusal,
  type Dialect,
  guessDialect,
  replyLimit,
  requestTo,
} from "./chat-dialect.ts";
import { type Endpoint, type Model, ModelHttpError, type Reply } from "./model.ts";
import { post } from "./post.ts";

/** How often one call may change its parameters: once for the limit's name, twice for the effort, once for room. */
const MOST_CHANGES = 4;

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
      total_tokens: count.nullish().catch(null),
      prompt_tokens_details: z
        .object({ cached_tokens: count.nullish(), cache_write_tokens: count.nullish() })
        .nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: count.nullish() }).nullish().catch(null),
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

type Completion = z.output<typeof completion>;

function usageOf(usage: NonNullable<Completion["usage"]>): Usage {
  const { prompt_tokens: prompt, prompt_tokens_details: details } = usage;
  const cacheReadTokens = Math.min(details?.cached_tokens ?? 0, prompt);
  const cacheWriteTokens = Math.min(details?.cache_write_tokens ?? 0, prompt - cacheReadTokens);
  return {
    inputTokens: prompt - cacheReadTokens - cacheWriteTokens,
    // Gemini bills its reasoning as output, but counts it only in the total.
    outputTokens: Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - prompt),
    cacheReadTokens,
    cacheWriteTokens,
  };
}

function replyOf({ choices, usage }: Completion, limit: number): Reply {
  const { message, finish_reason: stopReason = null } = choices[0];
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
      usage?.completion_tokens !== limit,
    usage: usage ? usageOf(usage) : null,
  };
}

function addUsage(first: Usage | null, second: Usage | null): Usage | null {
  if (!first || !second) return first ?? second;
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    cacheReadTokens: first.cacheReadTokens + second.cacheReadTokens,
    cacheWriteTokens: first.cacheWriteTokens + second.cacheWriteTokens,
  };
}

async function complete(
  endpoint: Endpoint,
  prompt: Prompt,
  dialect: Dialect,
  signal: AbortSignal,
): Promise<Completion> {
  const fields = (): object => ({
    ...chatOf(prompt),
    [dialect.limit]: replyLimit(dialect, prompt.replyTokens),
    reasoning_effort: dialect.efforts[0],
    stream: false,
  });
  const parsed = completion.safeParse(
    await post(() => requestTo(endpoint, "chat/completions", fields()), signal),
  );
  if (!parsed.success) throw new Error("the server's answer is not a chat completion");
  return parsed.data;
}

/** The dialect in which each model last answered, so that only its first call pays for a wrong guess. */
const dialects = new LRUCache<string, Dialect>({ max: 256 });

export const openai: Model = async (endpoint, prompt, signal) => {
  const key = `${endpoint.provider} ${endpoint.model} ${endpoint.url}`;

  async function ask(dialect: Dialect, changesLeft: number): Promise<Reply> {
    let answer: Completion;
    try {
      answer = await complete(endpoint, prompt, dialect, signal);
    } catch (error) {
      const isRefusal = error instanceof ModelHttpError && [400, 422].includes(error.status);
      const next = isRefusal && changesLeft > 0 && afterRefusal(dialect, error.message);
      if (!next) throw error;
      return ask(next, changesLeft - 1);
    }
    dialects.set(key, dialect);
    const reply = replyOf(answer, replyLimit(dialect, prompt.replyTokens));
    const overran =
      reply.stopReason === "length" && answer.usage?.completion_tokens_details?.reasoning_tokens;
    const roomier = overran && afterReasoningOverrun(dialect);
    if (!roomier) return reply;
    // The first reply was billed, so its usage is kept whether or not a second one comes.
    const second = await ask(roomier, changesLeft - 1).catch(() => null);
    return second ? { ...second, usage: addUsage(reply.usage, second.usage) } : reply;
  }

  return ask(dialects.get(key) ?? guessDialect(endpoint), MOST_CHANGES);
};
