import { randomBytes } from "node:crypto";
import { freshId, halves, Invalid, type Json, type Wire } from "./script.ts";

const partsOf = (content: Json): Json[] => content?.parts ?? [];
const having = (content: Json, field: string): Json[] => partsOf(content).filter((part) => part[field]);
/** Google's Python SDK sends bytes back in base64's URL alphabet. */
const canonical = (signature: string): string => Buffer.from(signature, "base64").toString("base64");

/** The history with the messages of each turn joined, since a chat keeps every chunk of a stream as a message. */
function turnsOf(history: Json[]): Json[] {
  const turns: Json[] = [];
  for (const { role = "user", parts = [] } of history) {
    if (turns.at(-1)?.role === role) turns.at(-1).parts.push(...parts);
    else turns.push({ role, parts: [...parts] });
  }
  return turns;
}

/** Gemini's generateContent, by the stricter rules that hold on Vertex. Function calls have no ids. */
export function gemini(): Wire {
  const signatures = new Set<string>();
  return {
    history: (body) => body.contents,
    isReply: (content) => content.role === "model",
    check({ history }) {
      const turns = turnsOf(history);
      for (const [index, turn] of turns.entries()) {
        const responses = having(turn, "functionResponse");
        if (responses.length !== having(turns[index - 1], "functionCall").length) {
          throw new Invalid(
            "The number of function response parts must equal the number of function call parts.",
          );
        }
        if (responses.length > 0 && responses.length < turn.parts.length) {
          throw new Invalid("A function response turn may hold nothing but function responses.");
        }
        if (responses.some(({ functionResponse: { response } }) => typeof response !== "object")) {
          throw new Invalid("Invalid value at 'function_response.response' (google.protobuf.Struct).");
        }
        const [call] = having(turn, "functionCall");
        if (call && !signatures.has(canonical(call.thoughtSignature ?? ""))) {
          throw new Invalid("Function call is missing a valid thought_signature in functionCall parts.");
        }
      }
    },
    answer({ model, raw }, { text, thinking, toolCalls = [] }) {
      const thoughtSignature = randomBytes(24).toString("base64");
      signatures.add(thoughtSignature);
      const thoughts = thinking ? [{ text: thinking, thought: true }] : [];
      const calls = toolCalls.map(({ name, input, id }, index) => ({
        functionCall: { id, name, args: input },
        ...(index === 0 && { thoughtSignature }),
      }));
      const head = { responseId: freshId(""), modelVersion: model };
      const usageMetadata = {
        promptTokenCount: raw.length >> 2,
        candidatesTokenCount: 15,
        thoughtsTokenCount: 5,
      };
      const replyOf = (parts: Json[], isLast: boolean): Json => ({
        ...head,
        candidates: [
          { index: 0, content: { role: "model", parts }, ...(isLast && { finishReason: "STOP" }) },
        ],
        usageMetadata: isLast ? usageMetadata : { promptTokenCount: usageMetadata.promptTokenCount },
      });
      const parts = [...thoughts, ...(text ? [{ text }] : []), ...calls];
      const pieces = [...thoughts, ...(text ? halves(text).map((half) => ({ text: half })) : [])];
      const chunks = [...pieces.map((piece) => [piece]), ...(calls.length > 0 ? [calls] : [])];
      return {
        body: replyOf(parts, true),
        events: chunks.map((chunk, index) => [null, replyOf(chunk, index === chunks.length - 1)]),
        messages: [{ role: "model", parts }],
      };
    },
  };
}
