import { expect, test } from "vitest";
import { setbacksOf, signaturesOf } from "./setbacks.ts";

const ran = (text: string, output: string, error?: string): Parameters<typeof setbacksOf>[0] => ({
  commands: [{ callId: null, tool: "bash", text, shell: true }],
  output,
  failure: error ? { error, signature: error } : null,
});

test("a missing program has one signature, whether it ends the output or is hidden above it", () => {
  const last = ran(
    "tree /srv",
    "bash: line 1: tree: command not found",
    "bash: line 1: tree: command not found",
  );
  const hidden = ran("tree . | head; ls", `/bin/sh: 1: tree: not found\n${"a.txt\n".repeat(50)}`);
  expect(signaturesOf(last)).toHaveLength(1);
  expect(signaturesOf(hidden)).toEqual(signaturesOf(last));
});

test("the two ends of a long output are read inside a harness's JSON", () => {
  const cut = { returncode: 0, output_head: "a\nsh: 1: tree: not found\nb", output_tail: "y\nz" };
  expect(setbacksOf(ran("tree; cat a", JSON.stringify(cut)))).toMatchObject([
    { pattern: "tree: command not found" },
  ]);
});

test("a line can fail in several ways", () => {
  const output = "bash: tree: command not found\nKeyError: 'name'";
  expect(
    setbacksOf(ran("tree; python a.py", output, "KeyError: 'name'")).map(({ pattern }) => pattern),
  ).toEqual(["KeyError: 'name'", "tree: command not found"]);
});

test("a printed log's complaint about another program is no setback", () => {
  expect(setbacksOf(ran("cat build.log", "bash: tree: command not found\ndone"))).toEqual([]);
});

test("zsh's wording, and a harness's prefix, make no other signature", () => {
  const said = [
    "bash: tree: command not found",
    "zsh: command not found: tree",
    "stderr: /bin/sh: 3: tree: not found",
  ];
  expect(new Set(said.flatMap((line) => signaturesOf(ran("tree", line, line)))).size).toBe(1);
});

test("a timeout belongs to the program that did the work", () => {
  const line = "cat > a.c <<EOF\nint x;\nEOF\nexport CC=gcc; nice make -j2 2>&1 | grep error; echo done";
  expect(setbacksOf(ran(line, "", "it timed out"))).toMatchObject([{ tool: "make" }]);
});
