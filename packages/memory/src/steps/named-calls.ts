import type { ToolCall } from "@onbook/schemas";

const LONGEST_CODE = 20_000;
const MOST_FUNCTIONS = 16;

/** ReAct, as CrewAI and LangChain's older agents write it. */
const ACTION = /^Action: {0,9}([\w.-]{1,100}) {0,9}\r?\nAction Input:/m;
/** smolagents stops the model at `</code>`, so a reply lacks it until it comes back in the history. */
const CODE = /^<code>\r?\n/m;
const CALLED = /(?<![\w.]|def )([a-z_]\w{0,99})\(/g;
const STRINGS_AND_COMMENTS = /"[^"\n]*"|'[^'\n]*'|#.*/g;
const BUILT_IN = new Set(
  `abs all any bool dict enumerate filter float format getattr hasattr int isinstance iter len list map max min next
   print range repr reversed round set sorted str sum tuple type zip`.split(/\s+/),
);

/**
 * The tools that a reply calls by name in its text. A script stands for one call of each function that it uses, with
 * the whole script as the arguments.
 */
export function namedIn(text: string): ToolCall[] {
  const action = ACTION.exec(text);
  if (action?.[1]) return [{ id: "", name: action[1], arguments: after(text, action, "\nObservation:") }];
  const opening = CODE.exec(text);
  if (!opening) return [];
  const code = after(text, opening, "</code>");
  const called = [...code.replace(STRINGS_AND_COMMENTS, "").matchAll(CALLED)].map(([, name = ""]) => name);
  const names = [...new Set(called)].filter((name) => !BUILT_IN.has(name) && !code.includes(`def ${name}(`));
  return names.slice(0, MOST_FUNCTIONS).map((name) => ({ id: "", name, arguments: code }));
}

function after(text: string, opening: RegExpExecArray, closing: string): string {
  const start = opening.index + opening[0].length;
  const [body = ""] = text.slice(start, start + LONGEST_CODE).split(closing, 1);
  return body.trim();
}
