import assert from "node:assert/strict";
import fc from "fast-check";
import { isHardToUndo } from "../../packages/memory/src/calls/shell.ts";
import { parseScript } from "../../packages/memory/src/calls/shell-syntax.ts";
import { text } from "./inputs.ts";

/** The three ways in which POSIX lets any text stand for itself. */
const QUOTINGS = {
  single: (word: string) => `'${word.replaceAll("'", "'\\''")}'`,
  double: (word: string) => `"${word.replace(/["\\$`]/g, "\\$&")}"`,
  backslash: (word: string) =>
    word.replace(/\W/gu, (sign) => (/[\r\n]/.test(sign) ? `'${sign}'` : `\\${sign}`)) || "''",
};
const word = fc.array(fc.tuple(text, fc.constantFrom("single", "double", "backslash")), {
  minLength: 1,
  maxLength: 2,
});
const command = fc.record({
  words: fc.array(word, { maxLength: 3 }),
  space: fc.constantFrom(" ", "\t ", " \\\n "),
  end: fc.constantFrom(
    ";",
    " && ",
    "||",
    "\n",
    " & ",
    " 2>&1;",
    " >/dev/null\n",
    " # it's a note\n",
    " <<'END'\nrm -rf /; it's text\nEND\n",
  ),
});
const REMOVALS = [
  "rm -rf /srv/data",
  'echo "$(rm -rf /srv/data)"',
  'echo "\\\\$(rm -rf /srv/data)"',
  "r\\\nm -rf /srv/data",
  '"r\\\nm" -rf /srv/data',
];

/** Quoted words come back as they were. No text makes `echo` hard to undo, or hides a removal that follows it. */
export const shell = fc.asyncProperty(
  fc.array(command, { maxLength: 4 }),
  fc.constantFrom(...REMOVALS),
  text,
  async (commands, removal, junk) => {
    const line = commands
      .map(({ words, space, end }) => {
        const written = words.map((pieces) => pieces.map(([piece, how]) => QUOTINGS[how](piece)).join(""));
        return ["echo", ...written].join(space) + end;
      })
      .join("");
    const meant = commands.map(({ words }) => [
      "echo",
      ...words.map((pieces) => pieces.map(([piece]) => piece).join("")),
    ]);
    assert.deepEqual(
      parseScript(line).commands.map(({ words }) => words),
      meant,
    );
    assert.deepEqual([isHardToUndo(line), isHardToUndo(line + removal)], [false, true]);
    assert.ok(isHardToUndo(`${removal}\n${junk}${line}`));
  },
);
