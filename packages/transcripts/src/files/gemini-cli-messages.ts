import type { ObservationPart } from "@onbook/schemas";
import { z } from "zod";
import { argumentsOf, type Fields, fieldsOf, isFields, stringOf } from "../api/json.ts";
import { decided, message, toolResult } from "../observation.ts";
import { callArguments, detail, instant, name, tokens, usageOf } from "./format.ts";
import type { Action, Recording } from "./recording.ts";

/** Gemini's `PartListUnion`: a text, a part, or a list of either. */
const parts = z
  .union(
    [z.string(), z.looseObject({}), z.array(z.union([z.string(), z.looseObject({})]))],
    "expected text or parts",
  )
  .nullish()
  .transform((value): Fields[] =>
    [value ?? []].flat().map((part) => (isFields(part) ? part : { text: part })),
  );

export const Message = z.object({
  id: name,
  type: z.enum(["user", "gemini", "info", "error", "warning"]),
  timestamp: instant,
  content: parts,
  model: name,
  toolCalls: z
    .array(z.object({ id: name, name: z.string(), args: callArguments, result: parts, status: name }))
    .nullish(),
  thoughts: detail(z.array(z.object({ subject: name, description: name }))),
  tokens: detail(z.object({ input: tokens, output: tokens, cached: tokens, thoughts: tokens, tool: tokens })),
});
export type Message = z.infer<typeof Message>;

/** What the program writes in the user's role. */
const NOTICE =
  /^\s*(?:<(?:session_context|hook_context|state_snapshot)>|This is the Gemini CLI\.|System: Please continue)/;

/** `answered` has the tool calls whose results were read. Newer versions repeat those in the user's role. */
export function recordMessage(
  run: Recording,
  said: Message,
  isSummary: boolean,
  answered: Set<string>,
): void {
  const { type, content, timestamp: at } = said;
  if (isSummary) run.compact();
  if (type === "user") {
    const responses = content.map(({ functionResponse }) => functionResponse).filter(isFields);
    for (const response of responses) {
      if (!answered.has(stringOf(response.id)))
        run.observe(resultOf(response, stringOf(response.id) || null, null), at);
    }
    for (const part of responses.length > 0 ? [] : content) {
      const text = textOf([part]);
      if (text) run.observe(message(isSummary || NOTICE.test(text) ? "system" : "user", text), at);
    }
  }
  const action = type === "gemini" ? actionOf(said) : null;
  if (!action) return;
  if (run.head.labels) run.head.labels.model ??= said.model;
  run.act(action);
  for (const [index, { result, status }] of (said.toolCalls ?? []).entries()) {
    if (result.length === 0) continue;
    const id = action.toolCalls[index]?.id ?? "";
    // The result of one call may hold those of all the calls of its reply.
    const responses = result.map(({ functionResponse }) => functionResponse).filter(isFields);
    const own = responses.find((response) => response.id === id) ?? responses[0];
    run.observe(resultOf(own ?? { response: { output: textOf(result) } }, id, status), at);
    answered.add(id);
  }
}

/** Null for a message that the program wrote in the model's role. Those have parts, no model and no tool calls. */
function actionOf({
  id,
  timestamp,
  content,
  model,
  toolCalls,
  thoughts,
  tokens: used,
}: Message): Action | null {
  if (!model && !toolCalls && content.some((part) => part.thoughtSignature || !("text" in part))) return null;
  const reasoning = (thoughts ?? []).map(({ subject, description }) =>
    [subject, description].filter(Boolean).join(": "),
  );
  return {
    at: timestamp,
    replyId: id,
    text: textOf(content.filter((part) => "text" in part && !part.thought)),
    reasoning: reasoning.join("\n") || null,
    toolCalls: (toolCalls ?? []).map((call, index) => ({
      id: call.id ?? `call_${index}`,
      name: call.name,
      arguments: call.args,
    })),
    model,
    usage:
      used &&
      usageOf((used.input ?? 0) + (used.tool ?? 0), (used.output ?? 0) + (used.thoughts ?? 0), used.cached),
  };
}

function resultOf({ response }: Fields, callId: string | null, status: string | null): ObservationPart {
  const { output, error } = fieldsOf(response);
  const result = toolResult(
    argumentsOf(error ?? output ?? response),
    callId,
    status === "error" || Boolean(error),
  );
  // A call that the user cancelled was not tried, so it did not fail.
  return status === "cancelled" ? decided(result, false) : result;
}

export function textOf(content: Fields[]): string {
  return content.map(({ text }) => (typeof text === "string" ? text : "[… content cut …]")).join("\n");
}
