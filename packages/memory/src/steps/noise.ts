import { stripVTControlCharacters } from "node:util";
import { z } from "zod";

const SCREEN_HEADING = /^(?:New Terminal Output|Current Terminal Screen|Current terminal state):$/;
const SHELL_PROMPT = /^(?:\(\S{1,40}\) )?(?:[\w.-]{1,64}@[\w.-]{1,64}:\S{0,200})?[#$](?: |$)/;

const exception_info = z.string().nullish();
/** Of a long output, the harness keeps only the two ends. */
const envelope = z.union([
  z.object({ output: z.string(), exception_info }),
  z
    .object({ output_head: z.string(), output_tail: z.string(), exception_info })
    .transform((cut) => ({ ...cut, output: `${cut.output_head}\n[…]\n${cut.output_tail}` })),
]);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Some harnesses wrap a command's output in JSON, where its lines are one escaped string. */
function unwrapped(text: string): string {
  const wrapper = /^\{\s*"returncode"/.test(text) ? envelope.safeParse(parseJson(text)).data : undefined;
  return wrapper ? `${wrapper.output}\n${wrapper.exception_info ?? ""}` : text;
}

/** The lines that a person would see on the screen: no escape codes, no blanks, and a progress bar's last state. */
export function screenLines(text: string): string[] {
  const output = unwrapped(text);
  const hasEscapes = output.includes("\x1b") || output.includes("\x9b");
  return (hasEscapes ? stripVTControlCharacters(output) : output)
    .split("\n")
    .map((line) => line.trimEnd())
    .map((line) => line.slice(line.lastIndexOf("\r") + 1))
    .filter((line) => line !== "" && !SCREEN_HEADING.test(line));
}

/** What was typed on this line, if it opens with a shell's prompt. */
export function typedOn(line: string): string | null {
  const prompt = SHELL_PROMPT.exec(line);
  return prompt && line.slice(prompt[0].length);
}

/**
 * Output without what the terminal echoed of `typed`. The line that starts each command stays,
 * since it shows which output is whose, and so does a file that is printed back, since it shows that a write worked.
 */
export function denoise(text: string, typed: string): string {
  const lines = screenLines(text);
  const isTerminal = lines.some((line) => line.includes("@") && typedOn(line) !== null);
  const kept: string[] = [];
  let repeats = 0;
  const shown = isTerminal ? withoutEcho(lines, typed) : lines;
  shown.forEach((line, index) => {
    if (line === shown[index + 1]) repeats += 1;
    else {
      kept.push(repeats === 0 ? line : `${line} [${repeats + 1} times]`);
      repeats = 0;
    }
  });
  return kept.join("\n");
}

function withoutEcho(lines: string[], typed: string): string[] {
  const sent = new Set(typed.split("\n").map((line) => line.trim()));
  return lines.flatMap((line) => {
    if (line.startsWith(">") && sent.has(line.slice(1).trim())) return [];
    const command = line.includes("@") ? typedOn(line) : null;
    if (command === null) return [line];
    return command === "" ? [] : [`$ ${command}`];
  });
}
