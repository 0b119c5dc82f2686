import type { Action } from "@onbook/transcripts";

const CALLS_HEADING = "Calling tools:\n[{'id': ";
const CALL =
  /\{'id': '([^']{1,200})', 'type': 'function', 'function': \{'name': '([^']{1,200})', 'arguments': /;

/**
 * A reply in a history, as the provider gave it. smolagents has no tool messages: it writes the reply's calls under
 * its text, with their ids. For a script, it makes up such a call.
 */
export function asGiven(action: Action): Action {
  const start = action.toolCalls.length === 0 ? action.text.lastIndexOf(CALLS_HEADING) : -1;
  if (start < 0) return action;
  // Splitting at the groups gives each call as its id, its name, and its arguments with the brackets that follow.
  const [, ...pieces] = action.text.slice(start).split(CALL);
  const toolCalls = pieces.flatMap((id, index) => {
    const [name = "", rest = ""] = pieces.slice(index + 1, index + 3);
    const isCall = index % 3 === 0 && name !== "python_interpreter";
    return isCall ? [{ id, name, arguments: rest.slice(0, rest.lastIndexOf("}}")) }] : [];
  });
  return { ...action, text: action.text.slice(0, start).trimEnd(), toolCalls };
}

/** smolagents cuts a reply at the end of its script, and closes the script if the provider stopped short of that. */
export function withoutScriptEnd(text: string): string {
  const script = text.search(/^<code>$/m);
  const end = script < 0 ? -1 : text.indexOf("</code>", script);
  return end < 0 ? text.replace(/<\/code>$/, "") : text.slice(0, end);
}
