import { withQuery } from "../address.ts";
import type { Shape } from "../api.ts";
import { counted, number } from "../format.ts";

export type Lesson = Shape<"lesson">;

/** As in packages/lessons, which the page cannot import, as that needs Node. */
export const isLessonId = (id: string): boolean => /^L[0-9a-f]{10}$/.test(id);

export const lessonPath = (id: string): string => withQuery("/lessons", { lesson: id });

const RETIRED_BECAUSE = {
  operator: "Retired by an operator",
  harmful: "Retired because it did harm",
  stale: "Retired because it had gone stale",
  withdrawn: "Taken back because runs that taught it were forgotten",
  merged: "Merged into another lesson",
};

export function retirementOf({ reason, operator, detail }: NonNullable<Lesson["retirement"]>): string {
  const lead = reason === "operator" && operator ? `Retired by ${operator}` : RETIRED_BECAUSE[reason];
  return detail ? `${lead}: ${detail}` : `${lead}.`;
}

export function originOf({ source, author, tasks }: Lesson): string {
  if (source === "written") return author ? `written by ${author}` : "written";
  return `${source === "learned" ? "learned" : "drawn by a model"} from ${counted(tasks, "task")}`;
}

export function scopeOf({ team, agentKind, labels }: Lesson): string[] {
  return [
    ...(team === null ? [] : [`team ${team}`]),
    agentKind === null ? "any kind of agent" : `agent kind ${agentKind}`,
    ...Object.entries(labels).map((label) => label.join("=")),
  ];
}

export function countsOf({ counts, enforce }: Lesson): string {
  if (enforce) return `It has refused ${counted(counts.refused, "call")}`;
  const { delivered, followed, worked, failedAgain, passedRuns, failedRuns, helpful, unhelpful } = counts;
  if (delivered === 0) return "No agent has been told of it yet";
  return [
    `Told ${counted(delivered, "time")}`,
    `followed ${number(followed)}`,
    `worked ${number(worked)}`,
    `failed again ${number(failedAgain)}`,
    passedRuns + failedRuns > 0 &&
      `${number(passedRuns)} of ${counted(passedRuns + failedRuns, "run")} that followed it passed`,
    helpful + unhelpful > 0 && `rated helpful ${number(helpful)} of ${number(helpful + unhelpful)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function resultOf({
  kind,
  delivered,
  followed,
  worked,
}: Shape<"lessonDetails">["uses"][number]): string {
  if (kind === "refusal") return "refused";
  if (!delivered) return `${kind}, not delivered`;
  if (followed === null) return kind;
  if (!followed) return "not followed";
  return worked === null ? "followed" : `followed, and ${worked ? "worked" : "failed again"}`;
}

export function trialOf({ read, spoke, complete }: Shape<"lessonTrial">): string {
  if (read.runs === 0) return "No past run is in its scope.";
  const among = `${complete ? "" : "the newest "}${counted(read.runs, "run")}`;
  if (spoke.runs === 0) return `It would not have spoken in ${among}.`;
  const outcomes = `: ${number(spoke.passed)} of the ${number(read.passed)} that passed, and ${number(spoke.failed)} of the ${number(read.failed)} that failed`;
  return [
    `It would have spoken in ${number(spoke.runs)} of ${among}${read.passed + read.failed > 0 ? outcomes : ""}.`,
    spoke.evidenceRuns > 0 && `It was learned from ${number(spoke.evidenceRuns)} of them.`,
    spoke.calls > 0 &&
      `Of the ${counted(spoke.calls, "call")} that it would have come before, ${number(spoke.failedCalls)} failed.`,
  ]
    .filter(Boolean)
    .join(" ");
}
