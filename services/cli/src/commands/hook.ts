import { buffer } from "node:stream/consumers";
import { httpUrl, messageOf, OnbookError, oneLine, setting, timeout } from "@onbook/service";
import { z } from "zod";
import { defineCommand } from "../command.ts";

export const hook = defineCommand({
  name: "hook",
  summary: "be a Codex command hook: pass its input to the gateway, and print the answer",
  operands: "<client>",
  settings: z.object({
    gatewayUrl: setting(httpUrl.prefault("http://127.0.0.1:4780"), { value: "URL", help: "the gateway" }),
    token: setting(z.array(z.string()).prefault([]), {
      value: "TOKEN",
      repeat: true,
      help: "its token, if it has any",
    }),
    label: setting(z.array(z.string()).prefault([]), {
      value: "KEY=VALUE",
      repeat: true,
      help: "a label for the runs",
    }),
    hookDeadline: setting(timeout.prefault("35s"), {
      value: "DURATION",
      help: "longest wait for the gateway; keep it above --wait-deadline",
    }),
  }),
  async run({ gatewayUrl, token: [token], label, hookDeadline }, [client]) {
    if (client !== "codex")
      throw new OnbookError("The only client is codex. Claude Code's hooks call the gateway by HTTP.");
    try {
      const response = await fetch(`${gatewayUrl.replace(/(?<!\/)\/+$/, "")}/onbook/v1/hooks/codex`, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          "x-onbook-labels": Buffer.from(label.join(",")).toString("latin1"),
          ...(token && { "x-onbook-token": token }),
        },
        body: await buffer(process.stdin),
        signal: AbortSignal.timeout(hookDeadline),
        redirect: "error",
      });
      const answer = await response.text();
      if (!response.ok) throw new Error(`status ${response.status}: ${answer}`);
      process.stdout.write(answer);
    } catch (error) {
      // Any other exit code would show the agent's user an error, or block the call.
      const cause = oneLine(messageOf((error as Error).cause ?? error), 500);
      console.error(
        `onbook: the gateway at ${gatewayUrl} did not take the hook (${cause}). Codex goes on without it.`,
      );
    }
    return 0;
  },
});
