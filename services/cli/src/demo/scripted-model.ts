import { randomUUID } from "node:crypto";
import type Anthropic from "@anthropic-ai/sdk";
import { listen, type Service } from "@onbook/service";
import fastify from "fastify";
import { EARLIER_RELEASES, LATER_RELEASE, type Move, SCENES, type Scene } from "./scenes.ts";

export const SCRIPTED_MODEL = "scripted-demo";
/** Without a reminder, as when memory is switched off, the script moves on after this many tries. */
const MOST_TRIES = 4;

/** The next move, from the history alone. The agents send only tool results, so any text among them is a reminder. */
function nextMove({ moves }: Scene, messages: Anthropic.MessageParam[]): Move | undefined {
  let [index, tries, hasFailed] = [0, 0, false];
  for (const { role, content } of messages.slice(1)) {
    if (role !== "user") continue;
    const reminded = typeof content === "string" || content.some((block) => block.type === "text");
    if (moves[index]?.untilReminded && !reminded && ++tries < MOST_TRIES) continue;
    hasFailed =
      !hasFailed &&
      moves[index]?.instead !== undefined &&
      JSON.stringify(content).includes('"is_error":true');
    if (!hasFailed) [index, tries] = [index + 1, 0];
  }
  const move = moves[index];
  const wasWithheld = JSON.stringify(messages.at(-1)).includes("was withheld");
  return move?.instead && (hasFailed || wasWithheld) ? move.instead : move;
}

function callOf({ command }: Move): { name: string; input: object } {
  return typeof command === "string"
    ? { name: "bash", input: { command } }
    : { name: "issue_refund", input: command };
}

/** Stands in for a hosted model, on loopback. It speaks as much of the Messages API as the demo's agents use. */
export async function startScriptedModel(): Promise<Service & { url: string }> {
  const app = fastify({ forceCloseConnections: true });
  app.post<{ Body: Anthropic.MessageCreateParams }>("/v1/messages", ({ body }) => {
    const scene = [...SCENES, ...EARLIER_RELEASES, LATER_RELEASE].find(
      ({ task }) => task === body.messages[0]?.content,
    ) as Scene;
    const move = nextMove(scene, body.messages);
    const content = [
      { type: "text", text: move?.say ?? scene.closing },
      ...(move ? [{ type: "tool_use", id: `toolu_${randomUUID()}`, ...callOf(move) }] : []),
    ];
    const tokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
    return {
      ...{ id: `msg_${randomUUID()}`, type: "message", role: "assistant", model: SCRIPTED_MODEL, content },
      stop_reason: move ? "tool_use" : "end_turn",
      usage: { input_tokens: tokens(body), output_tokens: tokens(content) },
    };
  });
  return { url: await listen(app, "127.0.0.1", 0, "--demo"), stop: () => app.close() };
}
