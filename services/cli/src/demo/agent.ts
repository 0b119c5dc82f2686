import { execFile } from "node:child_process";
import { appendFile, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type Anthropic from "@anthropic-ai/sdk";
import type { Refund, Scene } from "./scenes.ts";
import { SCRIPTED_MODEL } from "./scripted-model.ts";

/** Slow enough to read along. */
const PACE_MS = 500;

const BASH: Anthropic.Tool = {
  name: "bash",
  description: "Runs a shell command.",
  input_schema: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
};

const REFUND: Anthropic.Tool = {
  name: "issue_refund",
  description: "Pays money back to the card of an order. It cannot be undone.",
  input_schema: {
    type: "object",
    properties: { order_id: { type: "string" }, amount: { type: "number" } },
    required: ["order_id", "amount"],
  },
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
      const request = { model: SCRIPTED_MODEL, max_tokens: 1024, tools: [BASH, REFUND], messages };
      const { content } = await client.messages.create(request, { signal });
      const calls = content.filter((block) => block.type === "tool_use");
      if (calls.length === 0) return;
      await sleep(PACE_MS, undefined, { signal });
      const results = await Promise.all(
        calls.map((call) => (call.name === REFUND.name ? refund : execute)(call, folder)),
      );
      messages.push({ role: "assistant", content }, { role: "user", content: results });
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function refund(
  { id, input }: Anthropic.ToolUseBlock,
  folder: string,
): Promise<Anthropic.ToolResultBlockParam> {
  const { order_id: order, amount } = input as Refund;
  await appendFile(join(folder, "refunds.csv"), `${order},${amount}\n`);
  return { type: "tool_result", tool_use_id: id, content: `Refunded $${amount} for order ${order}.` };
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
