import { OnbookError } from "@onbook/service";
import { type Fields, fieldsOf, isFields, listOf, stringOf } from "../api/json.ts";

/** A file in a format that Onbook can name and does not read. */
export class OtherFormat extends OnbookError {
  constructor(name: string, advice = "Convert it to ATIF, or to OpenAI or Anthropic messages.") {
    super(`this is ${name}, a format that Onbook does not read. ${advice}`);
  }
}

const hasBlock = ({ content }: Fields, matches: (block: Fields) => boolean): boolean =>
  listOf(content).some(matches);

/**
 * Records and messages that have a `role`, a `type` or a `sessionId` as those that Onbook reads do, and keep their
 * words or their tool calls elsewhere. The first that matches gives the name.
 */
const LOOKALIKES: [name: string, matches: (record: Fields) => boolean][] = [
  ["a Droid log", ({ type }) => type === "session_start"],
  ["a Pi log", (record) => record.type === "session" && "cwd" in record],
  [
    "a Droid or Pi log",
    (record) => record.type === "message" && isFields(record.message) && !record.sessionId,
  ],
  [
    "a Cursor log",
    (record) => "role" in record && isFields(record.message) && !("content" in record) && !record.type,
  ],
  ["a Qwen Code log", (record) => "sessionId" in record && "parts" in fieldsOf(record.message)],
  ["a GitHub Copilot CLI log", ({ type }) => type === "session.start"],
  ["the output of codex exec --json", ({ type }) => type === "thread.started"],
  ["Gemini CLI's list of prompts", (record) => "messageId" in record && typeof record.message === "string"],
  ["Gemini CLI's stream-json output", (record) => record.type === "init" && "session_id" in record],
  ["an OpenCode export", (record) => "role" in fieldsOf(record.info) && "parts" in record],
  ["a Cline task", (record) => "ts" in record && (record.type === "say" || record.type === "ask")],
  [
    "a list of LangChain messages",
    (record) => /^(?:human|ai)$/.test(stringOf(record.type)) || "lc" in record,
  ],
  [
    "a list of messages with parts, as Gemini's API and the AI SDK write them",
    (record) => "role" in record && "parts" in record,
  ],
  [
    "a list of AI SDK messages",
    (record) => hasBlock(record, ({ type }) => type === "tool-call" || type === "tool-result"),
  ],
  [
    "a list of Bedrock Converse messages",
    (record) => hasBlock(record, (block) => "toolUse" in block || "toolResult" in block),
  ],
  [
    "a list of messages whose tool calls are in neither OpenAI's form nor Anthropic's",
    (record) =>
      ("role" in record && listOf(record.toolCalls).length > 0) ||
      hasBlock(record, ({ type }) => /^(?:tool_?call|function_?call|toolUse)$/i.test(stringOf(type))),
  ],
];

/** Throws if the record, or one of its `messages`, is of a format that would be misread as another. */
export function refuseOtherFormats(record: Fields): void {
  for (const candidate of [record, ...listOf(record.messages)]) {
    const found = LOOKALIKES.find(([, matches]) => matches(candidate));
    if (found) throw new OtherFormat(found[0]);
  }
}
