import { listLessons, readLessonCitations, readLessons, type Sql } from "@onbook/store";
import { z } from "zod";

const MOST_LESSONS = 10_000;
const MOST_CITATIONS = 1000;

export const lostLessons = z
  .array(
    z.object({
      id: z.string(),
      remindedRuns: z.array(z.string()).describe("Other runs that were told of it, and keep that reminder"),
    }),
  )
  .describe("The lessons that had too little evidence left, and whose text is gone");

/** The ids of the lessons that have one of the runs among their evidence. */
export async function lessonsRestingOn(sql: Sql, runIds: string[]): Promise<string[]> {
  return (await listLessons(sql, { runIds }, MOST_LESSONS)).map(({ lesson }) => lesson.id);
}

/** Those of the lessons that have been taken back. */
export async function lostAmong(sql: Sql, ids: string[]): Promise<z.output<typeof lostLessons>> {
  const lost: z.output<typeof lostLessons> = [];
  for (const { id } of (await readLessons(sql, ids)).filter(({ erased }) => erased)) {
    const citations = await readLessonCitations(sql, [id], MOST_CITATIONS);
    lost.push({ id, remindedRuns: [...new Set(citations.map(({ runId }) => runId))] });
  }
  return lost;
}
