import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { jsonLines } from "../../packages/transcripts/src/files/testing/samples.ts";

export * from "../../packages/transcripts/src/files/testing/branches.ts";
export * from "../../packages/transcripts/src/files/testing/samples.ts";

export const folder = mkdtempSync(join(tmpdir(), "onbook-import-test-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export function save(name: string, content: string | Buffer): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const parseLines = (text: string) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A Claude Code transcript in which the same command fails in every step. */
export function session(
  sessionId: string,
  steps: number,
  output = "Exit code 2\nmake: no rule for app",
): string {
  const line = (message: { role: string; [field: string]: unknown }) => ({
    type: message.role,
    sessionId,
    message,
  });
  const turns = Array.from({ length: steps }, (_, n) => [
    line({
      role: "assistant",
      id: `msg_${n}`,
      content: [{ type: "tool_use", id: `call_${n}`, name: "Bash", input: { command: "make app" } }],
    }),
    line({
      role: "user",
      content: [{ type: "tool_result", tool_use_id: `call_${n}`, content: output, is_error: true }],
    }),
  ]);
  return jsonLines([line({ role: "user", content: "Build the app." }), ...turns.flat()]);
}
