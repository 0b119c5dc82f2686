import type { Lesson } from "../lesson.ts";
import type { Trouble } from "./facts.ts";
import type { Remedy } from "./remedies.ts";
import type { Thing } from "./uses.ts";

/** What other runs did: something in particular, nothing in its place, or no one thing. */
export type Advice = Remedy | "without" | null;

const WORKED_AFTER = "In other runs it worked after";
const CARRIED_ON = "Other runs carried on without it.";

/** What sort of advice a learned lesson gives, if any. */
export function adviceIn({
  remedy,
  content,
}: Pick<Lesson, "remedy" | "content">): "named" | "without" | null {
  return remedy !== null ? "named" : content.endsWith(CARRIED_ON) ? "without" : null;
}

/** Whether a learned lesson's remedy is a step to take before the call, rather than another way to make it. */
export const advisesFirstStep = (content: string): boolean => content.includes(WORKED_AFTER);

const code = (text: string): string => `\`${text}\``;

function nameOf({ kind, name }: Thing): string {
  if (kind === "module") return `The Python module ${code(name)}`;
  if (kind === "syntax") return `Bash's ${code(name)}`;
  if (kind !== "argument") return code(name);
  const [tool = "", argument = ""] = name.split(" ");
  return `${code(tool)} with ${code(argument)}`;
}

function predicateOf({ cause, quote }: Trouble, thing: Thing | null, often: "often" | "usually"): string {
  if (thing?.kind === "syntax") return `${often} fails here, because commands run in a plain sh`;
  if (cause === "missing")
    return `is ${often} not ${thing?.kind === "tool" ? "available" : "installed"} here`;
  if (cause === "timeout") return `${often} runs out of time here`;
  return `${often} fails here with ${quote ? `"${quote}"` : "one and the same error"}`;
}

function sentenceOf(advice: Advice): string {
  if (advice === null) return "";
  if (advice === "without") return ` ${CARRIED_ON}`;
  const { how, call } = advice;
  if (how === "instead") return ` Other runs used ${code(call)} instead, and that worked.`;
  if (how === "install") return ` Other runs added it with ${code(call)}.`;
  if (how === "first") return ` ${WORKED_AFTER} ${code(call)}.`;
  const [first = "", second, third] = call.split(" ");
  if (second === undefined) return " In other runs the same call worked on the next try.";
  if (second === "without") return ` In other runs it worked without ${code(third ?? "")}.`;
  if (advice.isTool)
    return ` In other runs it worked with ${second.includes("=") ? "" : "another value for "}${code(second)}.`;
  return ` In other runs it worked as ${code(first === "nohup" ? `${call} … &` : call)}.`;
}

/** The text of a lesson for a step that has failed. It is made of fixed words and of names from agents' own calls. */
export function remedyText(trouble: Trouble, advice: Advice): string {
  const { blamed } = trouble;
  return `${blamed ? nameOf(blamed) : "A call"} ${predicateOf(trouble, blamed, "often")}.${sentenceOf(advice)}`;
}

/** The text of a lesson for a call that is about to be made. */
export function warningText(thing: Thing, trouble: Trouble, advice: Advice): string {
  return `${nameOf(thing)} ${predicateOf(trouble, thing, "usually")}.${sentenceOf(advice)}`;
}
