import { codexLine, jsonLines } from "./samples.ts";

/** What the user says, and what the model answers. */
export type Turn = [prompt: string, reply: string];

/** A Codex rollout. `threads` has the thread's own id, and then those of the threads that it was forked from. */
export function rollout(threads: string[], turns: Turn[]): string {
  const message = (role: string, content: string): object =>
    codexLine("response_item", { type: "message", role, content });
  return jsonLines([
    ...threads.map((id, index) => codexLine("session_meta", { id, forked_from_id: threads[index + 1] })),
    ...turns.flatMap(([prompt, reply], index) => [
      message("user", prompt),
      message("assistant", reply),
      codexLine("event_msg", {
        type: "token_count",
        info: {
          total_token_usage: { total_tokens: 100 * (index + 1) },
          last_token_usage: { input_tokens: 100 },
        },
      }),
    ]),
  ]);
}

/**
 * A Claude Code session. Each turn follows the one before it, or else the turn whose reply it names third. Its ids come
 * from its words, and look random.
 */
export function claudeSession(sessionId: string, turns: (Turn | [...Turn, after: string | null])[]): string {
  return jsonLines(
    turns.flatMap(([prompt, reply, after], index) => {
      const parentUuid = after === undefined ? (turns[index - 1]?.[1] ?? null) : after;
      const timestamp = new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString();
      const id = `msg_${Buffer.from(reply).toString("hex").padEnd(24, "0")}`;
      return [
        { type: "user", uuid: prompt, parentUuid, message: { role: "user", content: prompt } },
        {
          type: "assistant",
          uuid: reply,
          parentUuid: prompt,
          message: { role: "assistant", id, content: reply },
        },
      ].map((line) => ({ ...line, sessionId, timestamp }));
    }),
  );
}
