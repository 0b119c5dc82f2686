import { RE2JS } from "re2js";
import { z } from "zod";
import { messageOf } from "./error.ts";

/** A setting that holds a user's regular expression. It has RE2's syntax, so it runs in linear time on any text. */
export const pattern = z.string().check(({ value, issues }) => {
  try {
    RE2JS.compile(value);
  } catch (error) {
    const message = `must be a regular expression in RE2 syntax, which has no look-around or back-references (${messageOf(error)})`;
    issues.push({ code: "custom", input: value, message });
  }
});

/** Compiles `pattern` settings into a test of whether any of them matches somewhere in a text. */
export function matchesAny(patterns: readonly string[]): (text: string) => boolean {
  const compiled = patterns.map((source) => RE2JS.compile(source));
  return (text) => compiled.some((expression) => expression.test(text));
}

/** Compiles a `pattern` setting into a function that puts `replacement` in the place of every match but an empty one. */
export function replacer(source: string, replacement: string): (text: string) => string {
  let expression = RE2JS.compile(source);
  let isRunning = false;
  return (text) => {
    // `runWithin` may have ended the last call at any point, with the expression's caches half written.
    if (isRunning) expression = RE2JS.compile(source);
    isRunning = true;
    const matcher = expression.matcher(text);
    let [result, end] = ["", 0];
    while (matcher.find()) {
      if (matcher.start() === matcher.end()) continue;
      result += text.slice(end, matcher.start()) + replacement;
      end = matcher.end();
    }
    isRunning = false;
    return result + text.slice(end);
  };
}
