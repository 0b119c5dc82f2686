import type { Usage } from "@onbook/schemas";
import type { Action, Conversation } from "../api/conversation.ts";
import { countOf, stringOf } from "../api/json.ts";
import { usageOf } from "../files/format.ts";
import { contentOf, type MissingContent } from "./content.ts";
import { readContent } from "./messages.ts";
import type { Span } from "./otlp.ts";

/** The instrumentation scope of the spans that Onbook exports. They are never read as an agent's. */
export const ONBOOK_SCOPE = "onbook";

/** A model call, as its span describes it. */
export interface TracedCall extends Conversation {
  span: Omit<Span, "attributes" | "events">;
  conversationId: string | null;
  labels: Record<string, string>;
  reply: Action | null;
  requestedModel: string | null;
  model: string | null;
  replyId: string | null;
  usage: Usage | null;
  stopReason: string | null;
}

const OPERATION = /^(?:chat|completion|text_completion|generate_content)$/;

const ADVICE: Record<MissingContent, string> = {
  "not captured":
    "no message content. Set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY in the agent (true for older instrumentations; for OpenLLMetry, TRACELOOP_TRACE_CONTENT=true; for OpenInference, unset OPENINFERENCE_HIDE_*)",
  "too long": "messages that were cut short. Raise or unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT in the agent",
  "too many":
    "messages that the SDK dropped. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT in the agent, to 100000 for example",
};

/** Counts the model calls that cannot be read, by cause. */
export class UnreadCalls {
  readonly #counts = new Map<MissingContent, number>();

  add(cause: MissingContent): void {
    this.#counts.set(cause, (this.#counts.get(cause) ?? 0) + 1);
  }

  get count(): number {
    return [...this.#counts.values()].reduce((total, count) => total + count, 0);
  }

  /** Names the settings that mend it. */
  get message(): string {
    return [...this.#counts]
      .map(
        ([cause, count]) =>
          `${count === 1 ? "1 model call has" : `${count} model calls have`} ${ADVICE[cause]}`,
      )
      .join(". ");
  }
}

/** The model calls among the spans, oldest first. Spans of tools, agents and anything else are passed over. */
export function callsIn(spans: readonly Span[], unread: UnreadCalls): TracedCall[] {
  const calls = spans.filter(isModelCall).flatMap((span) => {
    const call = readCall(span);
    if (typeof call !== "string") return call;
    unread.add(call);
    return [];
  });
  return calls.sort((a, b) => a.span.start - b.span.start);
}

function isModelCall({ scope, attributes }: Span): boolean {
  if (scope === ONBOOK_SCOPE) return false;
  const kind = attributes["openinference.span.kind"];
  if (kind) return kind === "LLM";
  const operation = attributes["gen_ai.operation.name"] ?? attributes["llm.request.type"];
  if (operation) return OPERATION.test(stringOf(operation));
  const marks = [
    "gen_ai.request.model",
    "gen_ai.input.messages",
    "gen_ai.prompt.0.role",
    "llm.input_messages.0.message.role",
  ];
  return marks.some((key) => Object.hasOwn(attributes, key));
}

function readCall(whole: Span): TracedCall | MissingContent {
  const content = contentOf(whole);
  if (typeof content === "string") return content;
  const conversation = readContent(content);
  if (conversation.exchanges.length === 0) return "not captured";

  const { attributes, events: _, ...span } = whole;
  const first = (...keys: string[]): unknown =>
    keys.map((key) => attributes[key]).find((value) => value != null);
  const text = (...keys: string[]): string | null => stringOf(first(...keys)) || null;
  const tokens = (...keys: string[]): number | null => {
    const value = first(...keys);
    return typeof value === "number" || typeof value === "string" ? countOf(Number(value)) : null;
  };
  const requestedModel = text("gen_ai.request.model", "llm.model_name");
  const labels = { service: text("service.name"), agent: text("gen_ai.agent.name", "agent.name") };
  const [finishReason] = [first("gen_ai.response.finish_reasons", "llm.finish_reason")].flat();
  return {
    ...conversation,
    span,
    conversationId: text("gen_ai.conversation.id", "session.id"),
    labels: Object.fromEntries(
      Object.entries(labels).flatMap(([key, value]) =>
        value && !value.startsWith("unknown_service") ? [[key, value]] : [],
      ),
    ),
    requestedModel,
    model: text("gen_ai.response.model") ?? requestedModel,
    replyId: text("gen_ai.response.id"),
    usage: usageOf(
      tokens("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
      tokens("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"),
      tokens(
        "gen_ai.usage.cache_read.input_tokens",
        "gen_ai.usage.cache_read_input_tokens",
        "llm.token_count.prompt_details.cache_read",
      ),
      tokens(
        "gen_ai.usage.cache_write.input_tokens",
        "gen_ai.usage.cache_creation.input_tokens",
        "gen_ai.usage.cache_creation_input_tokens",
        "llm.token_count.prompt_details.cache_write",
      ),
    ),
    stopReason: stringOf(finishReason ?? content.output[0]?.finish_reason) || null,
  };
}
