import type { TextBlockParam } from "@anthropic-ai/sdk/resources/messages";
import { z } from "zod";
import type { Block, Prompt } from "../prompt/prompt.ts";
import { claudeRequest } from "./claude-request.ts";
import type { Model } from "./model.ts";
import { post } from "./post.ts";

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

function textBlock({ text, breakpoint }: Block): TextBlockParam {
  return { type: "text", text, ...(breakpoint ? { cache_control: { type: "ephemeral" } } : {}) };
}

function fieldsOf(prompt: Prompt): object {
  const tools = prompt.tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }));
  return {
    max_tokens: prompt.replyTokens,
    ...(tools.length > 0 ? { tools } : {}),
    system: [textBlock(prompt.system)],
    messages: [{ role: "user", content: prompt.blocks.map(textBlock) }],
  };
}

/** Anthropic's SDK would hold each request until its answer came, so it lends only its types. */
export const anthropic: Model = async (endpoint, prompt, signal) => {
  const answer = await post(() => claudeRequest(endpoint, fieldsOf(prompt), signal), signal);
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
