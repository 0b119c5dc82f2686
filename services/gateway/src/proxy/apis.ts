import type { IncomingMessage } from "node:http";
import { anthropicMessages, chatCompletions, type Dialect, responses } from "@onbook/transcripts";
import type { Provider } from "../refusal.ts";

export interface Api {
  name: "messages" | "chat" | "responses";
  dialect: Dialect;
  /** The field of a request that holds its history. */
  list: "messages" | "input";
}

/** Only a turn is a step. The others get old reminders put back, and nothing more. */
export type CallKind = "turn" | "compaction" | "side";

const MESSAGES: Api = { name: "messages", dialect: anthropicMessages, list: "messages" };
const CHAT: Api = { name: "chat", dialect: chatCompletions, list: "messages" };
const RESPONSES: Api = { name: "responses", dialect: responses, list: "input" };

/** Matched by their ends, because compatible servers put anything before them. */
const ENDPOINTS: [ending: string, api: Api, kind: CallKind][] = [
  ["/v1/messages", MESSAGES, "turn"],
  ["/v1/messages/count_tokens", MESSAGES, "side"],
  ["/chat/completions", CHAT, "turn"],
  ["/responses", RESPONSES, "turn"],
  ["/responses/compact", RESPONSES, "compaction"],
  ["/responses/input_tokens", RESPONSES, "side"],
];

export interface Endpoint {
  api: Api;
  kind: CallKind;
}

export function endpointOf({ method, url = "" }: IncomingMessage): Endpoint | null {
  const [path = ""] = url.split("?", 1);
  const found = method === "POST" && ENDPOINTS.find(([ending]) => path.endsWith(ending));
  return found ? { api: found[1], kind: found[2] } : null;
}

/** Both providers have paths such as `/v1/models`, and one's key must not be sent to the other. */
export function providerOf(request: IncomingMessage): Provider {
  const { headers, url = "" } = request;
  const endpoint = endpointOf(request);
  if (endpoint) return endpoint.api === MESSAGES ? "anthropic" : "openai";
  const isAnthropic =
    "anthropic-version" in headers ||
    "x-api-key" in headers ||
    headers.authorization?.startsWith("Bearer sk-ant-") ||
    /^\/(?:v1\/messages|api\/hello)\b/.test(url);
  return isAnthropic ? "anthropic" : "openai";
}
