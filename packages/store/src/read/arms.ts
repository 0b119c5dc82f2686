import type { Exposure, JudgedRun } from "@onbook/evaluation";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { EXPOSURE_COLUMNS } from "./exposure.ts";
import { type LabelFilter, matching } from "./filter.ts";

/** The `newest` runs that have an outcome and these labels. */
export function readJudgedRuns(
  sql: Sql,
  labels: LabelFilter,
  newest: number,
): Promise<(JudgedRun & Exposure)[]> {
  const parameters: unknown[] = [newest];
  return select(
    sql,
    `select s.reward, s.steps, s.reminded, s.memory_cost_usd, t.delivered, ${EXPOSURE_COLUMNS}
     from (select * from run_summaries
       where reward is not null and ${matching({ labels }, parameters)} order by last_at desc limit $1) s
       join runs r using (id) join run_totals t on t.run_id = s.id`,
    parameters,
  );
}
