// An agent loop on each cloud's official SDK, changed only in its base URL. None looks for real credentials.
import { AnthropicBedrock, AnthropicBedrockMantle } from "@anthropic-ai/bedrock-sdk";
import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import {
  BedrockRuntimeClient,
  ConverseCommand,
  ConverseStreamCommand,
  InvokeModelCommand,
  InvokeModelWithResponseStreamCommand,
} from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import type { Json } from "../support/provider/index.ts";
import { BEDROCK_KEY } from "../support/provider/sigv4.ts";

export interface Task {
  /** The gateway's. */
  url: string;
  text: string;
  stream: boolean;
  bash(input: Json): string;
}

const SYSTEM = "You build things.";
const schema = { type: "object" as const, properties: { command: { type: "string" } } };
/** The gateway replaces the signature that these make, so AWS never has to know them. */
const PLACEHOLDER = { accessKeyId: "AKIDPLACEHOLDER", secretAccessKey: "placeholder" };
const googleAuth: Json = {
  getRequestHeaders: async () => new Headers({ authorization: "Bearer ya29.dummy" }),
};

async function messagesLoop({ text, bash }: Task, create: (request: Json) => Promise<Json>) {
  const messages: Json[] = [{ role: "user", content: text }];
  for (;;) {
    const tools = [{ name: "bash", input_schema: schema }];
    const { content } = await create({ max_tokens: 1000, system: SYSTEM, tools, messages });
    const call = content.find((block: Json) => block.type === "tool_use");
    if (!call) return;
    const result = { type: "tool_result", tool_use_id: call.id, content: bash(call.input) };
    messages.push({ role: "assistant", content }, { role: "user", content: [result] });
  }
}

const claude = (model: string, clientAt: (url: string) => Json) => (task: Task) => {
  const { messages } = clientAt(task.url);
  return messagesLoop(task, (request) =>
    task.stream
      ? messages.stream({ model, ...request }).finalMessage()
      : messages.create({ model, ...request }),
  );
};

const gemini = (optionsAt: (url: string) => Json) => async (task: Task) => {
  const tools = [{ functionDeclarations: [{ name: "bash", parametersJsonSchema: schema }] }];
  const config = { systemInstruction: SYSTEM, tools };
  const chat = new GoogleGenAI(optionsAt(task.url)).chats.create({ model: "gemini-3-pro", config });
  for (let message: Json = task.text; ; ) {
    const calls = [];
    const replies = task.stream
      ? await chat.sendMessageStream({ message })
      : [await chat.sendMessage({ message })];
    for await (const reply of replies) calls.push(...(reply.functionCalls ?? []));
    if (calls.length === 0) return;
    message = calls.map(({ name, args }) => ({
      functionResponse: { name, response: { output: task.bash(args) } },
    }));
  }
};

/** Left to itself, this client speaks only HTTP/2. */
export const awsClient = (endpoint: string) =>
  new BedrockRuntimeClient({
    endpoint,
    region: "us-east-1",
    credentials: PLACEHOLDER,
    maxAttempts: 1,
    requestHandler: new NodeHttpHandler(),
  });

async function converseContent(
  client: BedrockRuntimeClient,
  request: Json,
  stream: boolean,
): Promise<Json[]> {
  if (!stream) return (await client.send(new ConverseCommand(request))).output?.message?.content ?? [];
  const blocks: Json[] = [];
  for await (const event of (await client.send(new ConverseStreamCommand(request))).stream ?? []) {
    const {
      contentBlockIndex: index,
      start,
      delta,
    }: Json = event.contentBlockStart ?? event.contentBlockDelta ?? {};
    if (start) blocks[index] = { toolUse: { ...start.toolUse, input: "" } };
    if (delta?.toolUse) blocks[index].toolUse.input += delta.toolUse.input;
    if (delta?.text) blocks[index] = { text: (blocks[index]?.text ?? "") + delta.text };
    if (delta?.reasoningContent) {
      const { text = "", signature } = delta.reasoningContent;
      const before = blocks[index]?.reasoningContent.reasoningText.text ?? "";
      blocks[index] = { reasoningContent: { reasoningText: { text: before + text, signature } } };
    }
  }
  for (const { toolUse } of blocks) if (toolUse) toolUse.input = JSON.parse(toolUse.input);
  return blocks;
}

const converse = (modelId: string) => async (task: Task) => {
  const client = awsClient(`${task.url}/u/signed`);
  const toolConfig = { tools: [{ toolSpec: { name: "bash", inputSchema: { json: schema } } }] };
  const messages: Json[] = [{ role: "user", content: [{ text: task.text }] }];
  for (;;) {
    const content = await converseContent(
      client,
      { modelId, system: [{ text: SYSTEM }], toolConfig, messages },
      task.stream,
    );
    const call = content.find((block) => block.toolUse)?.toolUse;
    if (!call) return;
    const toolResult = { toolUseId: call.toolUseId, content: [{ text: task.bash(call.input) }] };
    messages.push({ role: "assistant", content }, { role: "user", content: [{ toolResult }] });
  }
};

function invokeModel(task: Task) {
  const client = awsClient(`${task.url}/u/signed`);
  const modelId = "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/abc123";
  return messagesLoop(task, async (request) => {
    const input = { modelId, body: JSON.stringify({ anthropic_version: "bedrock-2023-05-31", ...request }) };
    if (!task.stream)
      return JSON.parse((await client.send(new InvokeModelCommand(input))).body.transformToString());
    const content: Json[] = [];
    for await (const { chunk } of (await client.send(new InvokeModelWithResponseStreamCommand(input))).body ??
      []) {
      const { index, content_block: block, delta } = JSON.parse(Buffer.from(chunk?.bytes ?? []).toString());
      if (block) content[index] = { ...block, ...(block.input && { input: "" }) };
      for (const field of ["text", "thinking", "signature"])
        if (delta?.[field]) content[index][field] += delta[field];
      if (delta?.partial_json) content[index].input += delta.partial_json;
    }
    return {
      content: content.map((block) => (block.input ? { ...block, input: JSON.parse(block.input) } : block)),
    };
  });
}

const BEDROCK_CLAUDE = "us.anthropic.claude-opus-5-6-v1:0";
const signsWithPlaceholder = { awsRegion: "us-east-1", awsAccessKey: PLACEHOLDER.accessKeyId, apiKey: null };

/** The gateway needs the upstreams `vertex` and `bedrock`, and one called `signed` that it signs for. */
export const CLOUD_CLIENTS: Record<string, (task: Task) => Promise<void>> = {
  "Google's SDK on the Gemini API": gemini((baseUrl) => ({
    vertexai: false,
    apiKey: "dummy",
    httpOptions: { baseUrl },
  })),
  "Google's SDK on Vertex": gemini((url) => ({
    vertexai: true,
    project: "demo",
    location: "global",
    googleAuthOptions: { authClient: googleAuth },
    httpOptions: { baseUrl: `${url}/u/vertex` },
  })),
  "Anthropic's SDK for Vertex": claude(
    "claude-opus-5-6@20270101",
    (url) =>
      new AnthropicVertex({
        baseURL: `${url}/v1`,
        region: "global",
        projectId: "demo",
        authClient: googleAuth,
      }),
  ),
  "Anthropic's SDK for Bedrock, with an API key": claude(
    BEDROCK_CLAUDE,
    (baseURL) => new AnthropicBedrock({ baseURL, awsRegion: "us-east-1", apiKey: BEDROCK_KEY }),
  ),
  "Anthropic's SDK for Bedrock's Messages API, signed": claude(
    "anthropic.claude-opus-5-6",
    (url) =>
      new AnthropicBedrockMantle({
        ...signsWithPlaceholder,
        awsSecretAccessKey: PLACEHOLDER.secretAccessKey,
        baseURL: `${url}/u/signed/anthropic`,
      }),
  ),
  "AWS's SDK on InvokeModel, signed": invokeModel,
  "AWS's SDK on Converse with Claude, signed": converse(BEDROCK_CLAUDE),
  "AWS's SDK on Converse with Nova, signed": converse("us.amazon.nova-pro-v1:0"),
};
