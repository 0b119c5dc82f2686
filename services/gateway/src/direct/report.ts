import type { ObservationPart, ToolCall } from "@onbook/schemas";
import { decided, message, toolResult, userParts } from "@onbook/transcripts";
import { HttpError } from "../http-error.ts";
import type { ActionBody, PartBody, StepBody } from "./shapes.ts";
import type { Action, ReportedStep } from "./steps.ts";

/** The step that a request describes, with all that it left out filled in. */
export function reportOf(body: StepBody, isFirst: boolean): Omit<ReportedStep, "stepId"> {
  const action = actionOf(body.action);
  const given =
    typeof body.observation === "string" ? [{ text: body.observation }] : (body.observation ?? []);
  const observation = observationOf(given, action?.toolCalls ?? []);
  const asked = action ? [] : observation.filter((part) => part.speaker === "user").map((part) => part.text);
  const task = body.task ?? asked.join("\n\n");
  const isTaskNew = !action && (isFirst ? !asked.includes(task) && Boolean(body.task) : given.length === 0);
  const { policy = null, taskKey = null, parentRunId = null } = body;
  return {
    opening: { task, policy, taskKey, parentRunId, origin: "api" },
    action,
    observation: isTaskNew && task ? [message("user", task), ...observation] : observation,
    compaction: body.compaction ?? false,
  };
}

export function actionOf(given: ActionBody | null | undefined): Action | null {
  if (given === null || given === undefined) return null;
  if (typeof given === "string") return { text: given };
  const toolCalls = (given.toolCalls ?? []).map(({ id, name, arguments: input }, index) => ({
    id: id ?? `call-${index + 1}`,
    name,
    arguments: typeof input === "string" ? input : argumentsText(input ?? {}, index),
  }));
  const { reasoning = null, model = null, usage = null, costUsd = null } = given;
  return { text: given.text ?? "", reasoning, toolCalls, model, usage, costUsd };
}

function argumentsText(input: unknown, index: number): string {
  try {
    return JSON.stringify(input);
  } catch {
    throw new HttpError(
      400,
      `action.toolCalls.${index}.arguments is nested too deeply. Send it as JSON text.`,
    );
  }
}

function observationOf(parts: readonly PartBody[], calls: readonly ToolCall[]): ObservationPart[] {
  const answered = new Set(parts.map((part) => part.toolCallId));
  const open = calls.filter((call) => !answered.has(call.id)).reverse();
  return parts.flatMap(({ text, speaker, toolCallId = null, failed = null, exitCode = null }) => {
    if (speaker === "user" || speaker === "system")
      return failed === null ? message(speaker, text) : decided(message(speaker, text), failed);
    if (!speaker && open.length === 0 && (toolCallId ?? failed ?? exitCode) === null) return userParts(text);
    const read = toolResult(text, toolCallId ?? open.pop()?.id ?? null);
    const part = { ...read, exitCode: exitCode ?? read.exitCode };
    return failed === null ? part : decided(part, failed);
  });
}
