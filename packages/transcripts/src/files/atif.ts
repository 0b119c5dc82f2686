import { z } from "zod";
import { isFields } from "../api/json.ts";
import { hashOf } from "../ids.ts";
import { flaggedResult, message, toolResult } from "../observation.ts";
import { Metrics, spendingOf } from "./atif-metrics.ts";
import {
  callArguments,
  content,
  type DocumentFormat,
  detail,
  flag,
  instant,
  name,
  tokens,
} from "./format.ts";
import { type Action, type Head, idFrom, type Output, Recording, type Trial } from "./recording.ts";
import { splitTerminusPrompt } from "./terminus.ts";
import { trialOf } from "./trial.ts";

const Call = z
  .object({ tool_call_id: name, function_name: name, tool_name: name, arguments: callArguments })
  .refine((call) => call.function_name ?? call.tool_name, "a tool call needs a function_name");

const Step = z.object({
  source: z.enum(["system", "user", "agent"]),
  timestamp: instant,
  message: content,
  model_name: name,
  reasoning_content: z.string().nullish(),
  tool_calls: z.array(Call).nullish(),
  observation: z
    .object({
      results: z.array(
        z.object({
          source_call_id: name,
          content,
          extra: detail(z.object({ is_error: flag, tool_result_is_error: flag })),
        }),
      ),
    })
    .nullish(),
  metrics: Metrics,
  is_copied_context: flag,
  extra: detail(z.object({ context_management: detail(z.object({})), tool_result_is_error: flag })),
});
type Step = z.infer<typeof Step>;

const Trajectory = z.object({
  session_id: name,
  trajectory_id: name,
  agent: detail(
    z.object({ name, model_name: name, extra: detail(z.object({ continuation_index: tokens })) }),
  ),
  steps: z.array(Step),
  get subagent_trajectories() {
    return z.array(Trajectory).nullish();
  },
});
type Trajectory = z.infer<typeof Trajectory>;

/** Ids that tools write when they have none, and that many different runs therefore share. */
const PLACEHOLDER = /^(?:normalized.*|unknown|default|none|null|n\/a|session(?:.id)?|<.*>|[0-]*)$/i;

/** Harbor's Agent Trajectory Interchange Format. */
export const atif: DocumentFormat = {
  matches: (document) => "steps" in document && ("schema_version" in document || isFields(document.agent)),
  read: (document, output) => readTrajectory(Trajectory.parse(document), output, output.trial),
};

/** The same inside the record of a trial, which adds its name and reward. */
export const atifTrial: DocumentFormat = {
  matches: ({ trajectory }) => isFields(trajectory) && "steps" in trajectory,
  read: (document, output) =>
    readTrajectory(
      z.object({ trajectory: Trajectory }).parse(document).trajectory,
      output,
      trialOf(document),
    ),
};

function readTrajectory(trajectory: Trajectory, output: Output, trial: Trial | null): void {
  const { agent, steps } = trajectory;
  if (agent?.name?.startsWith("terminus-2-summarization")) {
    output.notice("left out a summary of the agent's history, which is not work of its own");
    return;
  }
  const continuation = agent?.extra?.continuation_index ?? 0;
  const run = new Recording(output, {
    name: agent?.name ?? "atif",
    ...trial?.head,
    ...identify(trial?.head.id ?? ownId(trajectory), continuation),
    labels: { agent: agent?.name, model: agent?.model_name, ...trial?.head.labels },
  });
  for (const [index, step] of steps.entries()) {
    if (step.source === "agent" && step.is_copied_context) {
      run.compact();
      continue;
    }
    if (step.source === "agent") run.act(actionOf(step, index, agent?.model_name));
    else if (run.runId === null) readOpening(run, step.source, step);
    else if (step.is_copied_context) run.compact();
    else if (step.message) run.observe(message(step.source, step.message), step.timestamp);
    if (step.extra?.context_management) run.compact();
    readResults(run, step);
  }
  // A trial has one reward, however many files it fills.
  run.end(continuation > 0 ? {} : trial?.ending);
  for (const [index, child] of (trajectory.subagent_trajectories ?? []).entries()) {
    const id = `${run.runId ?? run.head.id ?? run.head.name}:${child.trajectory_id ?? index + 1}`;
    readTrajectory(child, output, { head: { id, parentRunId: run.runId }, ending: {} });
  }
}

function ownId({ session_id, trajectory_id }: Trajectory): string | undefined {
  return [session_id, trajectory_id].find((id): id is string => Boolean(id && !PLACEHOLDER.test(id)));
}

/** A file that continues another is a fork of it, so that it starts with that run's bank. */
function identify(id: string | undefined, continuation: number): Partial<Head> {
  if (!id || continuation === 0) return { id };
  const first = id.replace(/-cont-\d+$/, "");
  const previous = continuation === 1 ? first : `${first}-cont-${continuation - 1}`;
  return { id: `${first}-cont-${continuation}`, forkedFrom: { runId: idFrom(previous) } };
}

/** What comes before the first action: the policy, the task, and whatever the harness adds. */
function readOpening(run: Recording, source: "user" | "system", step: Step): void {
  const { head } = run;
  if (!step.message) return;
  const terminus = head.task ? null : splitTerminusPrompt(step.message);
  if (terminus) {
    head.policy = terminus.policy;
    head.task = terminus.task;
    head.taskKey ??= hashOf(terminus.task);
    run.observe(message("user", terminus.task), step.timestamp);
    run.observe(toolResult(terminus.screen, null));
  } else if (source === "system" && !run.answered && !head.policy) {
    head.policy = step.message;
  } else {
    // What follows the task in copied context is a hand-over, not more of the task.
    const handOver = step.is_copied_context && run.answered;
    run.observe(message(handOver ? "system" : source, step.message), step.timestamp);
  }
}

function readResults(run: Recording, step: Step): void {
  const results = step.observation?.results ?? [];
  const calls = step.source === "agent" ? (run.action?.toolCalls ?? []) : [];
  for (const [index, result] of results.entries()) {
    if (step.source !== "agent" && !result.source_call_id) {
      if (result.content) run.observe(message("system", result.content));
      continue;
    }
    const callId = result.source_call_id ?? (calls.length === results.length ? calls[index]?.id : null);
    const flagged =
      result.extra?.is_error ??
      result.extra?.tool_result_is_error ??
      (results.length === 1 && step.extra?.tool_result_is_error);
    run.observe(flaggedResult(result.content, callId ?? null, flagged));
  }
}

function actionOf(step: Step, index: number, model: string | null | undefined): Action {
  return {
    at: step.timestamp,
    text: step.message,
    reasoning: step.reasoning_content || null,
    toolCalls: (step.tool_calls ?? []).map((call, position) => ({
      id: call.tool_call_id ?? `call_${index}_${position}`,
      name: call.function_name ?? call.tool_name ?? "",
      arguments: call.arguments,
    })),
    model: step.model_name ?? model ?? null,
    ...spendingOf(step.metrics),
  };
}
