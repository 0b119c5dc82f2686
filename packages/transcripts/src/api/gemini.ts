import type { ObservationPart, Usage } from "@onbook/schemas";
import { message, toolResult } from "../observation.ts";
import {
  type Action,
  type Assembler,
  type Dialect,
  NO_ACTION,
  type Reply,
  userParts,
} from "./conversation.ts";
import { argumentsOf, countOf, errorOf, type Fields, fieldsOf, isFields, listOf, stringOf } from "./json.ts";

/** Gemini's generateContent, whose messages are contents made of parts. */
export const geminiContents: Dialect = { readMessage, readReply, assembler };

/** Google's APIs take each field in camel case or in snake case. */
export function googleField(fields: Fields, camelCase: string): unknown {
  return fields[camelCase] ?? fields[camelCase.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

/** They also take one item in place of a list. */
export function googleList(value: unknown): Fields[] {
  return isFields(value) ? [value] : listOf(value);
}

/** Calls often have no id, and their responses then answer them by name and order. */
function idMaker(): (call: Fields) => string {
  const counts = new Map<unknown, number>();
  return ({ id, name }) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return stringOf(id) || `${stringOf(name)}-${count}`;
  };
}

function readMessage(content: Fields): ObservationPart[] | Action {
  const parts = googleList(content.parts);
  if (content.role === "model") return readAction(parts);
  const idOf = idMaker();
  return parts.flatMap((part) => {
    if (typeof part.text === "string") {
      return content.role === "system" ? message("system", part.text) : userParts(part.text);
    }
    const answer = googleField(part, "functionResponse");
    if (isFields(answer)) return readResponse(fieldsOf(answer.response), idOf(answer));
    return googleField(part, "inlineData") || googleField(part, "fileData")
      ? message("user", "[… file cut …]")
      : [];
  });
}

/** A response must be an object, so clients wrap a tool's text in one. Google reserves `error` for a failure. */
function readResponse(response: Fields, id: string): ObservationPart {
  const { name: _name, ...rest } = response;
  const [only, ...others] = Object.entries(rest);
  const isWrapped = others.length === 0 && ["output", "result", "content", "error"].includes(only?.[0] ?? "");
  return toolResult(argumentsOf(isWrapped ? only?.[1] : response), id, Boolean(response.error));
}

function readAction(parts: Fields[]): Action {
  const idOf = idMaker();
  const action: Action = { ...NO_ACTION, toolCalls: [], idsMayChange: true };
  let codeRuns = 0;
  for (const part of parts) {
    const [call, code, result] = ["functionCall", "executableCode", "codeExecutionResult"].map((name) =>
      googleField(part, name),
    );
    if (part.thought) action.reasoning = (action.reasoning ?? "") + stringOf(part.text) || null;
    else action.text += stringOf(part.text);
    if (isFields(call)) {
      action.toolCalls.push({ id: idOf(call), name: stringOf(call.name), arguments: argumentsOf(call.args) });
    }
    if (isFields(code)) {
      action.hostedCalls ??= [];
      action.hostedCalls.push({
        id: `code-${++codeRuns}`,
        name: "code_execution",
        arguments: argumentsOf(code),
      });
    }
    if (isFields(result)) {
      action.hostedResults ??= [];
      const id = `code-${Math.max(codeRuns, 1)}`;
      action.hostedResults.push(toolResult(stringOf(result.output), id, result.outcome !== "OUTCOME_OK"));
    }
  }
  return action;
}

/** The prompt's count includes what was cached, and thinking is billed as output. */
function readUsage(usage: Fields): Usage {
  const cacheReadTokens = countOf(usage.cachedContentTokenCount);
  return {
    inputTokens: countOf(
      countOf(usage.promptTokenCount) + countOf(usage.toolUsePromptTokenCount) - cacheReadTokens,
    ),
    outputTokens: countOf(countOf(usage.candidatesTokenCount) + countOf(usage.thoughtsTokenCount)),
    cacheReadTokens,
    cacheWriteTokens: 0,
  };
}

const firstCandidate = (body: Fields): Fields => listOf(body.candidates).find(({ index }) => !index) ?? {};

function readReply(body: Fields): Reply {
  const candidate = firstCandidate(body);
  const blocked = stringOf(fieldsOf(body.promptFeedback).blockReason);
  return {
    ...readAction(listOf(fieldsOf(candidate.content).parts)),
    id: stringOf(body.responseId) || null,
    model: stringOf(body.modelVersion) || null,
    usage: isFields(body.usageMetadata) ? readUsage(body.usageMetadata) : null,
    stopReason: stringOf(candidate.finishReason) || null,
    error: errorOf(body.error) ?? (blocked ? `the prompt was blocked (${blocked})` : null),
  };
}

/** Each event is a whole reply with the next parts. No event marks the end, so a client reads until the stream closes. */
function assembler(): Assembler {
  const head: Fields = {};
  const parts: Fields[] = [];
  let finishReason: unknown;
  return {
    add(event: Fields): boolean {
      Object.assign(head, event);
      const candidate = firstCandidate(event);
      finishReason = candidate.finishReason ?? finishReason;
      for (const part of listOf(fieldsOf(candidate.content).parts)) parts.push(part);
      return Boolean(event.error);
    },
    body: (): Fields => ({ ...head, candidates: [{ content: { parts }, finishReason }] }),
  };
}
