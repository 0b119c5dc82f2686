import { unescape as unescapePath } from "node:querystring";
import {
  anthropicMessages,
  awsErrorOf,
  bedrockConverse,
  converseText,
  fieldsOf,
  listOf,
} from "@onbook/transcripts";
import type { Adapter, Provider } from "../adapter.ts";
import { messages } from "../anthropic/index.ts";
import { acceptsReminder, editsAndBetas } from "../anthropic/reminders.ts";
import { addToList } from "../splice.ts";
import { acceptsConverseReminder, mayBindThinking, rewriteConverse } from "./converse-reminders.ts";
import { awsEventStream, validationException } from "./event-stream.ts";

export const bedrock: Provider = {
  name: "bedrock",
  // AWS's SDKs read `message`, and Anthropic's shows the whole body.
  errorBody: (_status, type, message) => ({ __type: type, message }),
};

/** The id in `/model/ID/ACTION`. It may be an ARN, with or without its slash escaped. */
function modelIn(path: string): string | null {
  return unescapePath(path.slice(path.indexOf("/model/") + "/model/".length, path.lastIndexOf("/"))) || null;
}

/** Anthropic Messages through InvokeModel: the path names the model, and the body lists the betas. */
export const invoke: Adapter = {
  ...messages,
  dialect: {
    ...anthropicMessages,
    readReply: (body) => anthropicMessages.readReply({ ...body, error: body.error ?? awsErrorOf(body) }),
  },
  describe: (body, path) => ({ ...messages.describe(body, path), model: modelIn(path) }),
  // Behind an ARN there may be another maker's model, with a body of its own.
  acceptsReminder: (request) => "anthropic_version" in request.body && acceptsReminder(request),
  rewrite(request, inserts, dropThinking) {
    const { edits, betas, dropsThinking } = editsAndBetas(request, inserts, dropThinking);
    return { edits: [...edits, ...addToList(request.bytes, 0, "anthropic_beta", betas)], dropsThinking };
  },
  streamFormat: awsEventStream,
  streamError: ({ message }) => validationException(message),
};

/** Bedrock's Converse, for any of its models. */
export const converse: Adapter = {
  name: "converse",
  dialect: bedrockConverse,
  historyField: "messages",
  describe: (body, path) => ({
    model: modelIn(path),
    instructions: converseText(body.system),
    hasTools: listOf(fieldsOf(body.toolConfig).tools).length > 0,
  }),
  acceptsReminder: acceptsConverseReminder,
  putsBackOnce: mayBindThinking,
  rewrite: rewriteConverse,
  isSignatureError: messages.isSignatureError,
  streamFormat: awsEventStream,
  streamError: ({ message }) => validationException(message),
  toolsOf: (body) =>
    listOf(fieldsOf(body.toolConfig).tools).flatMap(({ toolSpec }) => {
      const tool = fieldsOf(toolSpec);
      return toolSpec ? { ...tool, parameters: fieldsOf(tool.inputSchema).json } : [];
    }),
  contentOf({ start, delta }) {
    const call = fieldsOf(start).toolUse;
    if (call) return fieldsOf(call).type === "server_tool_use" ? null : "tool_call";
    const { text, reasoningContent } = fieldsOf(delta);
    return text || fieldsOf(reasoningContent).text ? "text" : null;
  },
  providerCalls: (reply) =>
    bedrockConverse.readReply(reply).hostedResults?.map((result) => result.toolCallId ?? "") ?? [],
};
