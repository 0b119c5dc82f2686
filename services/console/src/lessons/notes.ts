import type { LessonProposed } from "@onbook/schemas";
import { readCoaches, readRunsWithFailure, readTokenTeams, type Sql } from "@onbook/store";
import type { z } from "zod";
import type { ConsoleContext } from "../api.ts";
import { lessonPage } from "../shapes/index.ts";

/** The coaches' `--lessons` for a run without labels. */
export async function readLessonsMode(sql: Sql): Promise<z.output<typeof lessonPage>["mode"]> {
  const [coach] = await readCoaches(sql);
  return lessonPage.shape.mode.safeParse(coach?.lessons).data ?? null;
}

/** Why a lesson that was just written may not do what its author expects. */
export async function notesOn(
  { team, when, enforce }: LessonProposed,
  context: ConsoleContext,
): Promise<string[]> {
  const [mode, tokens] = await Promise.all([
    readLessonsMode(context.database),
    readTokenTeams(context.database),
  ]);
  const teams = [...new Set(tokens.map((token) => token.team))].sort();
  const notes: string[] = [];
  if (mode === "off")
    notes.push(
      `--lessons is off, so ${enforce ? "no call is refused" : "no agent is reminded of it"} until that changes.`,
    );
  if (
    when.failure !== null &&
    (await readRunsWithFailure(context.database, when.failure, {}, 1)).length === 0
  )
    notes.push(`No run has met a failure with the id "${when.failure}" so far. See GET /api/failures.`);
  if (context.team !== null) return notes;
  if (team === null && teams.length > 0)
    notes.push(`It reaches only runs that belong to no team. For a team's, name one of ${teams.join(", ")}.`);
  if (team !== null && !teams.includes(team)) notes.push(`No gateway has listed a team "${team}" so far.`);
  return notes;
}
