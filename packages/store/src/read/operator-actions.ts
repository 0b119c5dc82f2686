import type { Mode } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import type { OperatorActionKind } from "../project/operator-actions.ts";

export interface OperatorAction {
  at: Date;
  operator: string;
  action: OperatorActionKind;
  subject: string | null;
}

export interface PastSwitch {
  at: Date;
  operator: string | null;
  team: string | null;
  label: string | null;
  /** Null where the switch was removed. */
  mode: Mode | null;
}

/** The latest first. */
export function readOperatorActions(sql: Sql, runId: string, limit: number): Promise<OperatorAction[]> {
  return sql.query(
    "select at, operator, action, subject from operator_actions where run_id = $1 order by log_offset desc limit $2",
    [runId, limit],
  );
}

/** The latest first. */
export function readPastSwitches(sql: Sql, limit: number): Promise<PastSwitch[]> {
  return sql.query(
    `select at, operator, null as team, nullif(label, '') as label, mode from mode_switches
     union all select at, operator, team, nullif(label, ''), mode from team_mode_switches order by at desc limit $1`,
    [limit],
  );
}
