import type { ObservationPart, ToolCall } from "@onbook/schemas";
import { z } from "zod";
import { anthropicMessages } from "../api/anthropic.ts";
import { chatCompletions } from "../api/chat.ts";
import type { Dialect, Reply } from "../api/conversation.ts";
import { contentText, type Fields, fieldsOf, isFields, listOf, stringOf } from "../api/json.ts";
import { responses } from "../api/responses.ts";
import { toolResult } from "../observation.ts";
import { amount, content, type DocumentFormat, instant, name, type RecordFormat } from "./format.ts";
import { type Action, type Ending, type Head, type Output, Recording } from "./recording.ts";

const ITEM_TYPE = /^(?:message|reasoning|compaction|\w+_call|\w+_output)$/;
const ANTHROPIC_BLOCK = /^(?:\w*tool_use|tool_result|\w*thinking)$/;
/** How mini-swe-agent's prompts ask for a command in the reply's text. */
const ASKS_FOR_BLOCK = /mswea_bash_command|ONE bash code block/;
const BLOCK = /```(?:mswea_bash_command|bash)[ \t]*\r?\n|<mswea_bash_command>/;

const SPEECH = ["content", "tool_calls", "function_call"];

const Block = z.looseObject({ text: z.string().nullish() });

/** The dialects pass over what they cannot read, as a gateway must. A file is checked first, so that nothing is lost. */
export const Message = z
  .looseObject({
    role: z.enum(["system", "developer", "user", "assistant", "tool", "function", "exit"]).optional(),
    content: z.union([z.string(), z.array(Block)], "expected text or a list of parts").nullish(),
    tool_calls: z
      .array(z.looseObject({}).refine(isCall, "a tool call needs a function with a name"))
      .nullish(),
  })
  .refine((message) => message.role ?? message.type ?? message.object, "a message needs a role");

function isCall(call: Fields): boolean {
  return Boolean(stringOf(fieldsOf(call.function ?? call.custom).name));
}

function isMessage(record: Fields): boolean {
  return "role" in record || record.object === "response" || ITEM_TYPE.test(stringOf(record.type));
}

export function dialectOf(message: Fields): Dialect {
  if (listOf(message.content).some(({ type }) => ANTHROPIC_BLOCK.test(stringOf(type))))
    return anthropicMessages;
  return message.role ? chatCompletions : responses;
}

/** The reply that a message is, or that mini-swe-agent keeps beside it. */
function replyOf(message: Fields): Reply | null {
  if (message.object === "response") return responses.readReply(message);
  const { response } = fieldsOf(message.extra);
  if (isFields(response)) return chatCompletions.readReply(response);
  return "stop_reason" in message ? anthropicMessages.readReply(message) : null;
}

export function shellCall(id: string, command: string): ToolCall {
  return { id, name: "bash", arguments: JSON.stringify({ command: command.trim() }) };
}

/** Reads messages in any of the three APIs' forms into one run. */
export class MessageList {
  readonly run: Recording;
  /** Whether commands are in the agent's text and their output comes back in the user's role. */
  #commandsInText: boolean;
  /** Whether the newest action was given as Responses items, of which more may follow. */
  #itemised = false;
  #actions = 0;
  #exit: string | null = null;

  constructor(output: Output, head: Head, commandsInText = false) {
    this.run = new Recording(output, head);
    this.#commandsInText = commandsInText;
  }

  add(message: Fields): void {
    const extra = fieldsOf(message.extra);
    if (message.role === "exit") {
      this.#exit = stringOf(extra.exit_status);
      return;
    }
    const at = instant.parse(extra.timestamp ?? message.timestamp);
    const reply = replyOf(message);
    const read = reply && message.object === "response" ? reply : dialectOf(message).readMessage(message);
    if (Array.isArray(read)) this.#observe(message, read, at);
    else {
      this.#act(message, {
        at,
        text: read.text,
        reasoning: read.reasoning,
        toolCalls: read.toolCalls,
        model: reply?.model ?? this.run.head.labels?.model ?? null,
        replyId: reply?.id ?? null,
        usage: reply?.usage ?? null,
        stopReason: reply?.stopReason ?? null,
        costUsd: amount.parse(extra.cost),
      });
    }
  }

  end(ending: Ending = {}): void {
    this.run.end({ ...ending, reason: ending.reason ?? this.#exit });
  }

  #observe(message: Fields, parts: ObservationPart[], at: number | null): void {
    const { run } = this;
    const opening = run.runId === null;
    if (opening) this.#commandsInText ||= parts.some(({ text }) => ASKS_FOR_BLOCK.test(text));
    if (opening && !run.answered && (message.role === "system" || message.role === "developer")) {
      run.head.policy = [run.head.policy, contentText(message.content)].filter(Boolean).join("\n\n");
      return;
    }
    const byUser = stringOf(fieldsOf(message.extra).interrupt_type).startsWith("User");
    if (this.#commandsInText && !opening && message.role === "user" && !run.answered && !byUser) {
      run.observe(toolResult(contentText(message.content), run.action?.toolCalls[0]?.id ?? null), at);
    } else for (const part of parts) run.observe(part, at);
  }

  #act(message: Fields, action: Action): void {
    const isItem = "type" in message && !("stop_reason" in message) && !message.tool_calls;
    const continues = !this.run.answered && (this.#itemised ? isItem : isItem && !message.role);
    this.#itemised = isItem;
    if (continues && this.run.action) {
      this.run.extend(action);
      return;
    }
    const command = this.#commandsInText && action.toolCalls.length === 0 ? commandIn(action.text) : null;
    this.#actions += 1;
    this.run.act(command ? { ...action, toolCalls: [shellCall(`call_${this.#actions}`, command)] } : action);
  }
}

function commandIn(text: string): string | null {
  const opening = BLOCK.exec(text);
  if (!opening) return null;
  const start = opening.index + opening[0].length;
  const end = text.indexOf(opening[0].startsWith("<") ? "</mswea_bash_command>" : "\n```", start);
  return end < 0 ? null : text.slice(start, end);
}

/** A message of a list. One with none of an API's fields would give a step with nothing in it. */
const ListedMessage = Message.refine(
  (message) =>
    message.role ? SPEECH.some((field) => field in message) || !hasWords(message) : isResponsesItem(message),
  "this is a message of neither OpenAI's APIs nor Anthropic's",
);

function hasWords({ text, message, value, body }: Fields): boolean {
  return Boolean(text ?? message ?? value ?? body);
}

function isResponsesItem(item: Fields): boolean {
  const type = stringOf(item.type);
  return type !== "message" && (isMessage(item) || /^(?:item_reference|mcp_\w+|compaction_\w+)$/.test(type));
}

/** A bare list of messages, or one message a line. */
export const messageRecords: RecordFormat = {
  matches: isMessage,
  open(output) {
    const list = new MessageList(output, { name: "messages" });
    return { read: (record) => list.add(ListedMessage.parse(record)), end: () => list.end() };
  },
};

const Conversation = z.object({
  messages: z.array(ListedMessage).optional(),
  input: z.array(Message).optional().catch(undefined),
  system: content,
  instructions: content.catch(""),
  id: name,
  model: name,
  instance_id: name,
  task_id: name,
  reward: amount,
});

/** Messages inside an object: a request body, a line of a data set, or a mini-swe-agent trajectory. */
export const messageDocument: DocumentFormat = {
  matches: (document) => "messages" in document || listOf(document.input).some(isMessage),
  read(document, output) {
    const { messages, input, system, instructions, ...about } = Conversation.parse(document);
    const info = fieldsOf(document.info);
    const mini = stringOf(document.trajectory_format).startsWith("mini-swe-agent") || "model_stats" in info;
    const agent = mini ? "mini-swe-agent" : null;
    const model = about.model ?? stringOf(fieldsOf(fieldsOf(info.config).model).model_name);
    const taskKey = about.instance_id ?? about.task_id;
    const list = new MessageList(
      output,
      {
        id: about.id,
        name: taskKey ?? agent ?? "messages",
        policy: system || instructions,
        taskKey,
        labels: { agent, model: model || null },
      },
      mini,
    );
    for (const message of messages ?? z.array(Message).parse(input ?? document.input)) list.add(message);
    list.end({ reward: about.reward, reason: stringOf(info.exit_status) || null });
  },
};
