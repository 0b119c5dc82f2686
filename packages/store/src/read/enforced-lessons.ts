import type { Lesson } from "@onbook/lessons";
import type { Sql } from "../database.ts";

/** The lessons that have `enforce`, in any state. */
export async function readEnforcedLessons(sql: Sql): Promise<Lesson[]> {
  const rows = await sql.query<{ lesson: Lesson }>(
    "select lesson from lessons where (lesson -> 'enforce')::boolean",
  );
  return rows.map(({ lesson }) => lesson);
}
