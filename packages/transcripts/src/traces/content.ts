import { type Fields, fieldsOf, isFields, listOf, stringOf } from "../api/json.ts";
import type { Span } from "./otlp.ts";

/** The messages of one model call, each with `parts` as in the GenAI conventions, or as a provider's API writes it. */
export interface Content {
  input: Fields[];
  output: Fields[];
}

/** Why a span's messages cannot be read. */
export type MissingContent = "not captured" | "too long" | "too many";

const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const BLOCK_TYPE = /^(?:text|tool_use|tool_result|thinking|image|image_url)$/;
/** What OpenInference writes in place of content that it is told to hide. */
const REDACTED = "__REDACTED__";

/** Finds the messages wherever an instrumentation puts them. */
export function contentOf(span: Span): Content | MissingContent {
  const whole = fromWholeLists(span);
  if (whole) return whole;
  const content = [fromNumberedAttributes, fromOpenInference, fromMessageEvents]
    .map((read) => read(span))
    .find(({ input }) => input.length > 0);
  // These forms take an attribute or an event for each message, and SDKs keep 128 of each by default.
  if (span.dropped > 0) return "too many";
  if (!content?.input.some((message) => message.role !== "system" && hasText(message))) return "not captured";
  return content;
}

function hasText({ content }: Fields): boolean {
  const texts = Array.isArray(content) ? listOf(content).map(({ text }) => text) : [content];
  return texts.some((text) => text !== REDACTED) && Boolean(content);
}

/** A value that an instrumentation may have written as JSON text. Undefined if the text is not JSON. */
export function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}

/** The current conventions, and the `gen_ai.prompt` and `gen_ai.completion` of the first ones. */
function fromWholeLists({ attributes, events }: Span): Content | "too long" | null {
  const holders = [attributes, ...events.map((event) => event.attributes)];
  const find = (key: string): unknown => holders.find((holder) => holder[key])?.[key];
  const input = find("gen_ai.input.messages") ?? find("gen_ai.prompt");
  const output = find("gen_ai.output.messages") ?? find("gen_ai.completion");
  if (!input) return null;
  const [said, answered] = [messagesIn(input, "user"), output ? messagesIn(output, "assistant") : []];
  if (!said || !answered) return "too long";
  const instructions = find("gen_ai.system_instructions");
  const parts = parsed(instructions);
  const policy = Array.isArray(parts) ? { role: "system", parts } : { role: "system", content: instructions };
  return {
    input: instructions && said[0]?.role !== "system" ? [policy, ...said] : said,
    // Each output message is one of the choices that were asked for.
    output: answered.slice(0, 1),
  };
}

/** Null for JSON that an SDK has cut at its limit on an attribute's length. */
function messagesIn(value: unknown, role: string): Fields[] | null {
  const json = parsed(value);
  if (Array.isArray(json)) return json.map((item) => fieldsOf(parsed(item)));
  if (isFields(json)) return Array.isArray(json.messages) ? listOf(json.messages) : [json];
  return /^\s*(?:\[\s*)?\{\s*"/.test(stringOf(value)) ? null : [{ role, content: String(value) }];
}

/** The attributes `PREFIX.N.REST`, as a list in the order of N. Each item has the keys REST. */
function numbered(attributes: Fields, prefix: string): Fields[] {
  const items = new Map<number, Fields>();
  for (const [key, value] of Object.entries(attributes)) {
    const match = key.startsWith(prefix) ? /^\.(\d+)\.(.+)$/.exec(key.slice(prefix.length)) : null;
    if (!match) continue;
    const item = items.get(Number(match[1])) ?? Object.create(null);
    item[match[2] as string] = value;
    items.set(Number(match[1]), item);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}

/** Content as it was sent. An attribute holds a list of blocks as JSON text, which a tool's own JSON must not pass for. */
function blocksOrText(role: unknown, content: unknown): unknown {
  const blocks = role === "tool" ? null : parsed(content);
  const isBlocks = listOf(blocks).some(({ type }) => BLOCK_TYPE.test(stringOf(type)));
  return isBlocks ? blocks : content;
}

/** `gen_ai.prompt.N.*` and `gen_ai.completion.N.*`. */
function fromNumberedAttributes({ attributes }: Span): Content {
  const toMessage = (item: Fields, role = item.role ?? "user"): Fields => ({
    role,
    content: blocksOrText(role, item.content),
    tool_call_id: item.tool_call_id,
    tool_calls: numbered(item, "tool_calls").map((call) => ({
      id: call.id,
      function: {
        name: call.name ?? call["function.name"],
        arguments: call.arguments ?? call["function.arguments"],
      },
    })),
    finish_reason: item.finish_reason,
  });
  return {
    input: numbered(attributes, "gen_ai.prompt").map((item) => toMessage(item)),
    output: numbered(attributes, "gen_ai.completion").map((item) => toMessage(item, "assistant")),
  };
}

function fromOpenInference({ attributes }: Span): Content {
  const toMessage = (item: Fields): Fields => {
    const blocks = numbered(item, "message.contents").map((block) => ({
      type: block["message_content.type"],
      text: block["message_content.text"],
    }));
    const thoughts = blocks.filter(({ type }) => type === "reasoning");
    const callId = item["message.tool_call_id"];
    return {
      role: callId ? "tool" : item["message.role"],
      content:
        item["message.content"] ?? blocks.filter(({ type }) => type !== "reasoning" && type !== "tool_use"),
      reasoning: thoughts.map(({ text }) => stringOf(text)).join("\n"),
      tool_call_id: callId,
      tool_calls: numbered(item, "message.tool_calls").map((call) => ({
        id: call["tool_call.id"],
        function: { name: call["tool_call.function.name"], arguments: call["tool_call.function.arguments"] },
      })),
    };
  };
  return {
    input: numbered(attributes, "llm.input_messages").map(toMessage),
    output: numbered(attributes, "llm.output_messages").map(toMessage),
  };
}

/** An event for each message, as in versions 1.28 to 1.36 of the conventions. */
function fromMessageEvents({ events }: Span): Content {
  const content: Content = { input: [], output: [] };
  for (const { name, attributes } of events) {
    const body = fieldsOf(parsed(attributes["gen_ai.event.content"]) ?? attributes);
    const role = MESSAGE_EVENT.exec(name)?.[1];
    if (role)
      content.input.push({ ...body, role, tool_calls: parsed(body.tool_calls), tool_call_id: body.id });
    if (name !== "gen_ai.choice" || body.index) continue;
    const reply = parsed(body.message);
    const message = isFields(reply) ? reply : { content: body.message ?? body.content };
    content.output.push({ ...message, role: "assistant", finish_reason: body.finish_reason });
  }
  return content;
}
