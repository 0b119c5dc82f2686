import { z } from "zod";

/** Clients add fields and events all the time, so only what cannot be done without is required. */
const text = z.string().catch("");
const toolUse = {
  tool_name: text,
  tool_use_id: text,
  tool_input: z.unknown().optional(),
  tool_response: z.unknown().optional(),
};

const hookInput = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  agent_id: text,
  agent_type: text,
  model: text,
  prompt_id: text,
  turn_id: text,
  prompt: text,
  ...toolUse,
  tool_calls: z.array(z.object(toolUse)).default([]),
  is_interrupt: z.boolean().catch(false),
  stop_hook_active: z.boolean().catch(false),
  error: text,
  last_assistant_message: text,
  compact_summary: text,
});

/** A hook's input in Claude Code's terms. */
export interface Hook extends z.output<typeof hookInput> {
  /** What it means. `hook_event_name` is what the client calls it. */
  event: string;
  /** Whether a later hook reports a call that this one denies. */
  reportsDenials: boolean;
  /** The run of the sub-agent, as the proxy would name it, if `root` is the session's. */
  subagentRunId(root: string): string;
}

/** Reads the input of each client's hooks. They throw for a body that is not a hook's. */
export const HOOK_READERS: Record<string, { title: string; read(body: unknown): Hook }> = {
  "claude-code": {
    title: "Claude Code",
    read(body) {
      const hook = hookInput.parse(body);
      return {
        ...hook,
        event: hook.hook_event_name,
        reportsDenials: true,
        subagentRunId: (root) => `${root}:${hook.agent_id}`,
      };
    },
  },
  codex: {
    title: "Codex",
    // Codex has no hook for a batch of calls, so each call is a step.
    read(body) {
      const hook = hookInput.parse(body);
      const event = hook.hook_event_name === "PostToolUse" ? "PostToolBatch" : hook.hook_event_name;
      return {
        ...hook,
        event,
        prompt_id: hook.turn_id,
        tool_calls: [hook],
        reportsDenials: false,
        subagentRunId: () => hook.agent_id,
      };
    },
  },
};
