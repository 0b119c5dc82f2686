import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type Anthropic from "@anthropic-ai/sdk";
import type { Scene } from "./scenes.ts";
import { SCRIPTED_MODEL } from "./scripted-model.ts";

/** Slow enough to read along. */
const PACE_MS = 500;

const BASH: Anthropic.Tool = {
  name: "bash",
  description: "Runs a shell command.",
  input_schema: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
};

/** An ordinary tool loop on the official SDK, in a temporary folder. It knows nothing of Onbook. */
export async function runAgent(
  client: Anthropic,
  { task, files }: Scene,
  signal: AbortSignal,
): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "onbook-demo-"));
  try {
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), text);
    }
    const messages: Anthropic.MessageParam[] = [{ role: "user", content: task }];
    for (;;) {
      const request = { model: SCRIPTED_MODEL, max_tokens: 1024, tools: [BASH], messages };
      const { content } = await client.messages.create(request, { signal });
      const calls = content.filter((block) => block.type === "tool_use");
      if (calls.length === 0) return;
      await sleep(PACE_MS, undefined, { signal });
      const results = await Promise.all(calls.map((call) => execute(call, folder)));
      messages.push({ role: "assistant", content }, { role: "user", content: results });
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function execute(
  { id, input }: Anthropic.ToolUseBlock,
  cwd: string,
): Promise<Anthropic.ToolResultBlockParam> {
  const { command } = input as { command: string };
  return new Promise((resolve) =>
    execFile(
      "sh",
      ["-c", command],
      { cwd, env: { PATH: process.env.PATH }, timeout: 10_000 },
      (error, out, errors) => {
        const content = `${error ? `Exit code ${error.code}\n` : ""}${out}${errors}`.trim() || "(no output)";
        resolve({ type: "tool_result", tool_use_id: id, content, is_error: error !== null });
      },
    ),
  );
}
