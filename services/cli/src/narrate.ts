import type { OnbookEvent, ProposalResolved, ToolCall } from "@onbook/schemas";
import { oneLine } from "@onbook/service";
import { counted } from "./output.ts";

const GIST = 140;

const spelled = (calls: ToolCall[]): string =>
  calls.map((call) => `${call.name} ${call.arguments}`).join("; ");

const by = (operator: string | null): string => (operator === null ? "" : ` by ${oneLine(operator, GIST)}`);

function lessonsIn(cites: string[]): string {
  const ids = cites.filter((id) => /^L[0-9a-f]{10}$/.test(id));
  return ids.length > 0 ? `, from lesson ${ids.join(" and ")}` : "";
}

function resolved({ resolution, reason, changed, heldMs }: ProposalResolved): string {
  const choice =
    changed === null ? "" : changed ? "; the agent chose otherwise" : "; the agent chose the same";
  return `${resolution.padEnd(10)} after ${heldMs} ms (${oneLine(reason, GIST)})${choice}`;
}

/** What happened, in a line. Null for events that repeat what another has said. */
function gistOf(event: OnbookEvent): string | null {
  switch (event.type) {
    case "RunStarted":
      return `started    ${oneLine(event.task, GIST)}`;
    case "StepObserved": {
      const part = event.observation.find((each) => each.failed) ?? event.observation.at(-1);
      if (event.previousStepId === null || !part) return null;
      return `${part.failed ? "failure   " : "observed  "} ${oneLine(part.text, GIST)}`;
    }
    case "StepActed": {
      const calls = spelled(event.toolCalls);
      return `${event.error ? "call error" : "acted     "} ${oneLine(event.error ?? (calls || event.text), GIST)}`;
    }
    case "ActionProposed":
      return `${event.heldUntil === null ? "proposed  " : "held      "} ${oneLine(spelled(event.toolCalls) || event.text, GIST)}`;
    case "CheckCompleted": {
      const { outcome, step } = event;
      const detail = outcome === "objected" ? event.objection : event.reason;
      return `${outcome.padEnd(10)} check of step ${step}${lessonsIn(event.cites)}${detail ? `: ${oneLine(detail, 1000)}` : ""}`;
    }
    case "ProposalResolved":
      return resolved(event);
    case "RunEnded":
      return `ended      ${oneLine(event.reason, GIST)}`;
    case "OutcomeReported":
      return `outcome    reward ${event.reward}`;
    case "KnowledgeSaved":
    case "ProcedureSaved":
      return `bank +     [${event.entryId}] ${oneLine(event.content, GIST)}`;
    case "EntryDeleted":
      return `bank -     [${event.entryId}]`;
    case "ReviewCompleted": {
      const { firstStep, lastStep, verdict } = event;
      const steps = firstStep === lastStep ? `step ${lastStep}` : `steps ${firstStep}-${lastStep}`;
      const detail = verdict === "reminded" ? event.reminder : event.reason;
      return `${verdict.padEnd(10)} ${steps}${lessonsIn(event.cites)}${detail ? `: ${oneLine(detail, 1000)}` : ""}`;
    }
    case "ReminderDelivered":
      return `delivered  the ${event.objection ? "objection" : "reminder"} went into the agent's call`;
    case "ReminderExpired":
      return `expired    ${oneLine(event.reason, GIST)}`;
    case "TokenAssigned":
      return `token      listed by team ${oneLine(event.team, GIST)}`;
    case "RunStopped":
      return `stopped    ${oneLine(event.reason ?? "by an operator", GIST)}`;
    case "RunResumed":
      return "resumed    its stop was undone";
    case "ModeSwitched":
      return `mode       ${[event.team && `team ${event.team}`, event.label].filter(Boolean).join(" ") || "fleet"}: ${event.mode ?? "unset"}`;
    case "LessonProposed":
      return `lesson     ${event.source}, ${event.active ? "and active" : "waits for approval"}: ${oneLine(event.content, 1000)}`;
    case "LessonApproved":
      return `lesson     approved${by(event.operator)}`;
    case "LessonRetired":
      return `lesson     retired${by(event.operator)} (${event.reason})${event.detail ? `: ${oneLine(event.detail, 1000)}` : ""}`;
    case "LessonWidened":
      return `lesson     widened to any kind of agent${by(event.operator)}`;
    case "LessonEvidenceWithdrawn":
      return `lesson     lost the evidence of ${counted(event.runIds.length, "forgotten run")}`;
    case "RecordRefused":
      return `refused    ${event.topic}/${event.partition}@${event.offset}: ${oneLine(event.reason, GIST)}`;
    default:
      return null;
  }
}

export function narrate(event: OnbookEvent): string | null {
  const gist = gistOf(event);
  const generation = "generation" in event && event.generation !== "live" ? ` (${event.generation})` : "";
  return (
    gist &&
    `${new Date(event.at).toISOString().slice(11, 19)}  ${(event.runId + generation).padEnd(14)}  ${gist}`
  );
}
