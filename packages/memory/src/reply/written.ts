import { jsonrepair } from "jsonrepair";
import type { Call } from "../models/model.ts";
import { parseJson } from "../steps/noise.ts";

const LONGEST_REPAIR = 50_000;

/** JSON as small models write it: single quotes, bare keys, trailing commas, raw line breaks. */
export function looseJson(text: string): unknown {
  const strict = parseJson(text);
  if (strict !== undefined || text.length > LONGEST_REPAIR) return strict;
  try {
    return JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}

/** A reply without its thinking. A template may have opened the block itself, and a model may never close it. */
export function withoutThinking(text: string): string {
  const pieces = text.split(/<\/(?:think|thinking|reasoning|thought)>|\[\/THINK\]/i);
  return pieces
    .map((piece, index) => {
      const opening = piece.search(/<(?:think|thinking|reasoning|thought)>|\[THINK\]/i);
      if (opening >= 0) return piece.slice(0, opening);
      return index === pieces.length - 1 ? piece : "";
    })
    .join("")
    .trim();
}

/** `{"name":…,"arguments":…}` and its relatives, alone or in a list. */
function fromJson(value: unknown): Call[] {
  return [value].flat().flatMap((item) => {
    const outer = (item ?? {}) as Record<string, unknown>;
    const call = (typeof outer.function === "object" ? (outer.function ?? {}) : outer) as typeof outer;
    const name = call.name ?? call.tool;
    return typeof name === "string" ? [{ name, arguments: call.arguments ?? call.parameters ?? call }] : [];
  });
}

/** `<function=NAME><parameter=KEY>VALUE</parameter></function>`, or the same around JSON. */
function fromXml(piece: string): Call[] {
  const [, name = "", body = ""] = /^<function=([\w.-]{1,64})>(.*)/s.exec(piece) ?? [];
  const fields = body
    .split("<parameter=")
    .slice(1)
    .map((field) => [
      field.split(">", 1)[0],
      field
        .slice(field.indexOf(">") + 1)
        .split("</parameter>")[0]
        ?.trim(),
    ]);
  return name ? [{ name, arguments: fields.length > 0 ? Object.fromEntries(fields) : body }] : [];
}

const QUOTED_OR_KEY = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\b(\w+)\s*=/g;

/** `NAME(key="value", …)` or `NAME({…})`. */
function fromCode(piece: string): Call[] {
  const [, name = "", inner = ""] = /^(memory_\w{1,40})\((.*)\)/s.exec(piece) ?? [];
  const keyed = inner.replace(QUOTED_OR_KEY, (token, key?: string) => (key ? `"${key}":` : token));
  return name ? [{ name, arguments: inner.trimStart().startsWith("{") ? inner : `{${keyed}}` }] : [];
}

const BOUNDARY =
  /<\/?tool_call>|<\/function>|(?=<function=)|\[TOOL_CALLS\]|<\|python_tag\|>|^```\w{0,20}$|^(?=memory_\w{1,40}\(|\{ ?"name")/m;
const VERDICT = /<context_for_action[^<>]{0,1000}>|<\/context_for_action>|<no_intervention ?\/?>/;

/** The tool calls that a model wrote as text, because its server has no parser for them. */
export function writtenCalls(text: string, prompt: string): Call[] {
  return text
    .split(VERDICT)
    .flatMap((stretch) => stretch.split(BOUNDARY))
    .map((piece) => piece.trim())
    .flatMap((piece) => {
      const calls = /^[[{]/.test(piece)
        ? fromJson(looseJson(piece))
        : [...fromXml(piece), ...fromCode(piece)];
      // A call that stands in the prompt was copied from the agent's run, not made.
      return calls.length > 0 && prompt.includes(piece) ? [] : calls;
    });
}
