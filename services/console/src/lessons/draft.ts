import { lessonEvent, lessonIdOf, MAX_LESSON_LENGTH, watchesCalls } from "@onbook/lessons";
import type { LessonProposed } from "@onbook/schemas";
import { pattern, teamName } from "@onbook/service";
import { mask } from "@onbook/transcripts";
import { z } from "zod";
import { ApiError, type ConsoleContext, id } from "../api.ts";

const MAX_PATTERN_LENGTH = 1000;
const MOST_LABELS = 20;

const callPattern = z.string().min(1).max(MAX_PATTERN_LENGTH).pipe(pattern).nullish();

/** A lesson as an operator writes it. */
export const draft = z.strictObject({
  content: z.string().trim().min(1).max(MAX_LESSON_LENGTH).describe("The advice. Secrets in it are masked"),
  labels: z
    .record(z.string().trim().min(1).max(200), z.string().trim().max(1000))
    .refine((labels) => Object.keys(labels).length <= MOST_LABELS, `must be at most ${MOST_LABELS}`)
    .nullish()
    .describe("It reaches only runs that have all of them"),
  when: z
    .strictObject({
      tool: callPattern.describe("A regular expression, looked for in the name of a call's tool"),
      arguments: callPattern.describe("One that is looked for in the call's arguments"),
      failure: id.nullish().describe("In place of those: an id of /api/failures"),
    })
    .nullish(),
  enforce: z.boolean().nullish().describe("Refuse a call that matches `when`, even if the model insists"),
  agentKind: id.nullish().describe("It reaches only this kind of agent"),
  team: teamName.nullish().describe("Whose runs it reaches. A team's token always means its own"),
});
export type Draft = z.output<typeof draft>;

/** The event that makes a draft an active lesson. The same draft has the same id, so a request is safe to repeat. */
export function proposalOf(
  given: Draft,
  context: Pick<ConsoleContext, "team" | "secrets" | "now">,
): LessonProposed {
  const { tool = null, arguments: ofArguments = null, failure = null } = given.when ?? {};
  const when = { tool, arguments: ofArguments, failure };
  const enforce = given.enforce ?? false;
  if (enforce && !watchesCalls(when))
    throw new ApiError(
      400,
      '"enforce" needs "when.tool" or "when.arguments", to say which calls are refused.',
    );
  if (failure !== null && watchesCalls(when))
    throw new ApiError(400, '"when" names either a call or a failure. Write two lessons for both.');
  for (const field of ["tool", "arguments"] as const) {
    const source = when[field] ?? "";
    if (mask(source, context.secrets) === source) continue;
    throw new ApiError(400, `"when.${field}" seems to hold a secret. Match its shape instead, as with \\S+.`);
  }
  if (context.team !== null && (given.team ?? context.team) !== context.team)
    throw new ApiError(403, `This token has only the lessons of team "${context.team}".`);

  const content = mask(given.content, context.secrets);
  const labels = Object.entries(given.labels ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  const [team, agentKind] = [context.team ?? given.team ?? null, given.agentKind ?? null];
  return lessonEvent("LessonProposed", {
    lessonId: lessonIdOf("written", JSON.stringify([team, content, when, labels, agentKind, enforce])),
    ...{ at: context.now(), source: "written", active: true, content, when, enforce, team, agentKind },
    labels: Object.fromEntries(labels),
  });
}
