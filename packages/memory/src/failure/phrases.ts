const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

/** How frameworks open the result of a tool that raised, timed out or does not exist. Each is from their source. */
const FRAMEWORK_OPENING = anyOf(
  // OpenAI Agents SDK, and LangChain's retry middleware
  /^An error occurred while (?:running the tool|parsing tool arguments)/,
  /^Tool '[^'\n]{1,200}' (?:failed|timed out|not found)/,
  // LangGraph, CrewAI and MCP servers
  /^(?:Observation: )?Error (?:executing|invoking|calling) tool/,
  /^(?:I encountered an error|You tried to use the tool |I tried reusing the same input|MCP error -?\d)/,
  // AutoGen, which otherwise sends only the exception's message
  /^(?:The script ran, then exited with an error|\d{1,4} validation errors?(?: for |:))/,
  // Claude Code
  /^<tool_use_error>/,
  // Codex
  /^(?:apply_patch verification failed|failed to parse function arguments|unsupported call: )/,
);

/** The advice with which PydanticAI, LangGraph and smolagents close a failed result. */
const FRAMEWORK_ADVICE =
  /^ ?(?:Fix the errors and try again\.|Please fix (?:your mistakes|the error and try again)\.|Please try again or use another tool|Now let's retry: )/m;

/** A failed result without the advice to try again, which frameworks give whatever the error is. */
export function withoutAdvice(text: string): string {
  const advice = text.search(FRAMEWORK_ADVICE);
  if (advice >= 0) return text.slice(0, advice);
  return FRAMEWORK_OPENING.test(text) ? text.replace(" Please try again.", "") : text;
}

export function hasFrameworkPhrase(text: string): boolean {
  return FRAMEWORK_OPENING.test(text.slice(0, 300).trimStart()) || FRAMEWORK_ADVICE.test(text.slice(-200));
}

/** A first line that any program's error has. "Error handling" and "Error codes" are headings. */
export const ERROR_OPENING = anyOf(
  /^(?:Error|ERROR)(?:[:!.(]| [-\d([]|$| (?:while|when|during|from|occurred)\b| (?!handling|reporting|logging|tracking)[a-z]{2,30}ing\b)/,
  /^(?:[\w.]{0,80}(?:Error|Exception)[:(]|error: |Traceback \(most recent call last\)|\[Errno -?\d)/,
);

/** A first line with which a tool says that it did not do its job. A shell's program may say so and go on. */
export const COMPLAINT_OPENING = anyOf(
  /^(?:[Ff]ailed to|Unable to|Could not|Cannot|Can't) [a-z]/,
  /^(?:(?:Permission|Access) denied|Connection (?:refused|reset)|Unauthorized|Forbidden|Rate limit exceeded)(?:$|[:.])/,
  /^(?:[A-Za-z][\w.-]{0,60} ){1,3}(?:failed|timed out)(?:$|:|\.$| (?:to|with|after) )/,
);

/** A line of a shell's output with which a compiler, test runner, interpreter or the shell itself gives up. */
export const PROGRAM_ERROR = anyOf(
  /^(?:E +)?[\w.]*(?:Error|Exception)(?::|$| in )/,
  /^(?:error|fatal|panic|E)(?:\[\w+\])?: /,
  /^(?:FAIL(?:ED)?\b|--- FAIL|npm (?:ERR!|error)|make(?:\[\d+\])?: \*\*\*|Segmentation fault|curl: \(\d+\))/,
  /^[^"'#]{1,200}[ :.]FAIL(?:ED)?(?:$|:| \()/,
  /^\S+: (?:fatal )?error\b/,
  /^[= ]*[1-9]\d* (?:failed|failing)\b/,
  /: (?:command not found|not found|No such file or directory|Permission denied|Connection refused)/,
);

/** The same, or a log's line at the level of an error. */
export const ERROR_LINE = anyOf(PROGRAM_ERROR, /^(?:ERROR|FATAL)(?:\[\w+\])?: /);

/** The call never ran: a person declined it in Claude Code, or mini-swe-agent ended the run at its submission. */
export const NOT_RUN =
  /^(?:The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user)|(?:"exception_info": ?"|<exception>)action was not executed/;
