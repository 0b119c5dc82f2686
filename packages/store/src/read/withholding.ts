import { quietestModeBetween } from "@onbook/evaluation";
import { LIVE } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { readModeSwitches } from "./modes.ts";

export type Withholding = "off" | "shadow" | "muted" | "ended";

interface Reminder {
  runId: string;
  generation?: string;
  at: Date;
  reminder: string | null;
  deliveredAt: Date | null;
  expiredBecause: string | null;
}

interface Run {
  id: string;
  team: string | null;
  labels: Record<string, string>;
  muted: boolean;
  lastAt: Date;
  endedAt: Date | null;
}

/**
 * Adds to each reminder that is neither delivered nor expired what keeps it from its agent. A gateway expires one
 * only at the run's next call, which may never come.
 */
export async function withWithholding<Row extends Reminder>(
  sql: Sql,
  rows: Row[],
): Promise<(Row & { withheldBecause: Withholding | null })[]> {
  const isWaiting = ({ generation = LIVE, reminder, deliveredAt, expiredBecause }: Row): boolean =>
    generation === LIVE && reminder !== null && deliveredAt === null && expiredBecause === null;
  if (!rows.some(isWaiting)) return rows.map((row) => ({ ...row, withheldBecause: null }));
  const [switches, runs] = await Promise.all([
    readModeSwitches(sql),
    select<Run>(
      sql,
      "select id, team_of(owner) as team, labels, muted, last_at, ended_at from runs where id = any($1) and not imported",
      [rows.filter(isWaiting).map((row) => row.runId)],
    ),
  ]);
  const reasonFor = (row: Row): Withholding | null => {
    const run = runs.find(({ id }) => id === row.runId);
    if (!run || !isWaiting(row)) return null;
    const lastChance = new Date(Math.max(run.lastAt.getTime(), row.at.getTime()));
    const mode = quietestModeBetween(switches, run, row.at, lastChance);
    if (mode !== "on") return mode;
    return run.muted ? "muted" : run.endedAt && "ended";
  };
  return rows.map((row) => ({ ...row, withheldBecause: reasonFor(row) }));
}
