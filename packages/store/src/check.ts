import type { Database } from "./database.ts";
import { quoted } from "./database.ts";
import { PROJECTED_TABLES } from "./tables.ts";

/** Reads every row, renews the indexes, and sets the tables' counts against each other. Throws if anything is amiss. */
export async function checkTables(database: Database): Promise<void> {
  await database.script(`reindex schema ${quoted(database.schema)}`);
  for (const table of Object.keys(PROJECTED_TABLES))
    await database.query(`select sum(length(t::text)) from ${table} t`);
  const [found] = await database.query<{ whole: boolean }>(
    `select (select count(*) from steps) = (select coalesce(sum(observed), 0) from runs)
       and (select count(distinct (run_id, step_id)) from actions where error is null)
         = (select coalesce(sum(steps), 0) from runs)
       and (select count(*) from reviews)
         = (select coalesce(sum(reminded + silent + suppressed + skipped + failed), 0) from banks)
       and not exists (select from mutations group by run_id, generation having count(*) <> max(sequence)) as whole`,
  );
  if (!found?.whole) throw new Error("rows are missing");
}
