import { z } from "zod";
import { listOf } from "../api/json.ts";
import { hashOf } from "../ids.ts";
import { message, toolResult } from "../observation.ts";
import { content, type DocumentFormat, detail, flag, name } from "./format.ts";
import { shellCall } from "./messages.ts";
import { Recording } from "./recording.ts";

const Config = z.object({
  agent: detail(z.object({ model: detail(z.object({ name })) })),
  problem_statement: detail(z.object({ id: name })),
});

/** Newer versions write the configuration as JSON inside a string. */
const configText = z.string().transform((text): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
});

const Step = z.object({
  action: z.string(),
  observation: z.string().nullish(),
  thought: content,
  response: content,
});
const Turn = z.object({ role: z.string(), content, is_demo: flag, action: name, thought: name });

const Trajectory = z.object({
  trajectory: z.array(Step).optional(),
  history: z.array(Turn).default([]),
  info: detail(z.object({ exit_status: name })),
  replay_config: detail(z.union([Config, configText.pipe(Config)])),
});

/** SWE-agent's `.traj`. Its `history` repeats the steps in shortened form, so is read only for what is missing. */
export const sweAgent: DocumentFormat = {
  matches: (document) =>
    Array.isArray(document.trajectory)
      ? "history" in document || "environment" in document
      : listOf(document.history).some((turn) => "action" in turn && "role" in turn),
  read(document, output) {
    const { trajectory, history, info, replay_config: config } = Trajectory.parse(document);
    const own = history.filter(({ is_demo }) => !is_demo);
    const firstAction = own.findIndex(({ role }) => role === "assistant");
    const opening = firstAction < 0 ? own : own.slice(0, firstAction);
    const task = opening.findLast(({ role }) => role === "user")?.content ?? "";
    const model = config?.agent?.model?.name ?? null;
    const run = new Recording(output, {
      name: config?.problem_statement?.id ?? "swe-agent",
      policy: opening.find(({ role }) => role === "system")?.content,
      taskKey: config?.problem_statement?.id ?? (task && hashOf(task)),
      labels: { agent: "swe-agent", model },
    });
    if (task) run.observe(message("user", task));
    for (const [index, step] of (trajectory ?? stepsIn(own)).entries()) {
      const call = step.action.trim() ? shellCall(`call_${index + 1}`, step.action) : null;
      run.act({ text: step.thought || step.response, toolCalls: call ? [call] : [], model });
      if (call || step.observation) run.observe(toolResult(step.observation ?? "", call?.id ?? null));
    }
    run.end({ reason: info?.exit_status });
  },
};

function stepsIn(history: z.infer<typeof Turn>[]): z.infer<typeof Step>[] {
  return history.flatMap(({ role, action, thought, content: response }, index) => {
    const next = history[index + 1];
    const observation = next?.role === "assistant" ? null : next?.content;
    return role === "assistant"
      ? { action: action ?? "", thought: thought ?? "", response, observation }
      : [];
  });
}
