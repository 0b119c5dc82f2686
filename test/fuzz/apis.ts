import fc from "fast-check";
import type { Adapter } from "../../services/gateway/src/adapters/adapter.ts";
import { rowFor } from "../../services/gateway/src/route/table.ts";
import { anthropic } from "../support/provider/anthropic.ts";
import { chat } from "../support/provider/chat.ts";
import { converse } from "../support/provider/converse.ts";
import { gemini } from "../support/provider/gemini.ts";
import { routeOf } from "../support/provider/hosts.ts";
import { responses } from "../support/provider/responses.ts";
import type { Json, Say, Seen, Wire } from "../support/provider/script.ts";
import { text } from "./inputs.ts";

interface Api {
  path: string;
  /** The scripted provider's side, which shares no code with the gateway. */
  wire(): Wire;
  user(said: string): Json;
}

const plain = (content: string): Json => ({ role: "user", content });
export const APIS: Record<string, Api> = {
  messages: { path: "/v1/messages", wire: () => anthropic, user: plain },
  invoke: { path: "/model/anthropic.claude/invoke-with-response-stream", wire: () => anthropic, user: plain },
  chat: { path: "/v1/chat/completions", wire: () => chat, user: plain },
  responses: { path: "/v1/responses", wire: responses, user: plain },
  gemini: {
    path: "/v1beta/models/m:streamGenerateContent",
    wire: gemini,
    user: (said) => ({ role: "user", parts: [{ text: said }] }),
  },
  converse: {
    path: "/model/m/converse-stream",
    wire: () => converse,
    user: (said) => ({ role: "user", content: [{ text: said }] }),
  },
};
export const apiName = fc.constantFrom(...Object.keys(APIS));
export const adapterOf = (name: string): Adapter => rowFor("POST", APIS[name].path)?.adapter as Adapter;
export const hostOf = (name: string) => routeOf("POST", APIS[name].path).host;

export const say: fc.Arbitrary<Say> = fc.record({
  text: text.map((said) => `Said: ${said}.`),
  thinking: fc.option(text, { nil: undefined }),
  toolCalls: fc.array(
    fc.record({ name: fc.constantFrom("bash", "edit"), input: text.map((command) => ({ command })) }),
    { maxLength: 3 },
  ),
});

/** The scripted provider's reply, as a body, as events and as the messages of a later history. */
export function answerOf(name: string, said: Say): ReturnType<Wire["answer"]> {
  const body = {
    model: "m",
    stream: true,
    thinking: { type: "adaptive" },
    stream_options: { include_usage: true },
    messages: [],
    contents: [],
    input: [],
  };
  const seen = {
    model: "m",
    url: APIS[name].path,
    headers: {},
    raw: Buffer.of(),
    body,
    history: [],
    turn: 0,
    tools: [],
  };
  return APIS[name].wire().answer(seen as unknown as Seen, said);
}
