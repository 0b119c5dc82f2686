// What is said of lessons with no model.
import { oneLine } from "@onbook/service";
import type { View } from "../agent.ts";
import type { Decision, Finding } from "../finding.ts";
import type { Method } from "../method.ts";
import { lastStep } from "../steps/window.ts";
import { type ChosenLesson, wasJustSaid } from "./choose.ts";
import type { ShownLesson } from "./source.ts";

function tell({ reminderLimit }: Method, { id, content, source }: ShownLesson): Decision {
  const lead = source === "written" ? "Your team has noted:" : "From earlier runs:";
  return { verdict: "reminded", reminder: oneLine(`${lead} ${content}`, reminderLimit), cites: [id] };
}

/**
 * The rules' finding, with a lesson in the place of silence. What a run has shown itself counts for more than what
 * others did. A failure at an earlier step of the batch may have been put right since, so it is passed over.
 */
export function withLessonReminder(
  method: Method,
  view: View,
  lessons: ChosenLesson[],
  finding: Finding,
): Finding {
  const lesson = lessons.find(({ firm, by, step }) => firm && (by !== "failure" || step === lastStep(view)));
  return lesson && finding.decision.verdict === "silent"
    ? { ...finding, decision: tell(method, lesson) }
    : finding;
}

/** Rules cannot tell whether a call heeds a lesson, so they say it once, and then let the agent decide. */
export function objectionFromLessons(method: Method, view: View, lessons: ChosenLesson[]): Decision | null {
  const lesson = lessons.find(({ id, by }) => by === "call" && !wasJustSaid(view, id));
  return lesson ? tell(method, lesson) : null;
}
