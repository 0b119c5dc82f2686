import { type MemorySettings, onlyMemorySettings, type Spending } from "@onbook/memory";
import type { Sql } from "./database.ts";
import { json } from "./values.ts";

/** What a running coach says of itself. */
export interface CoachReport {
  /** The settings in force for a run without labels, as its reviews record them. */
  memory: Record<string, string>;
  /** What an import needs to estimate its cost; null if reviews are free. */
  pricing: MemorySettings | null;
  /** Its start-up lines. */
  description: string[];
  budget: Spending;
  /** Only in a team's view, where `budget` is the team's. */
  fleetBudget?: Spending;
  /** By the team's name, or `*` for each other team. */
  teamBudgets?: Record<string, Spending>;
  partitions: number[];
  inFlight: number;
  waiting: number;
  /** A coach of 0.1.0 reports none. */
  backlogWaits?: BacklogWait[];
  /** Its `--lessons` for a run without labels, and why it cannot read them, if so. */
  lessons?: string;
  lessonsFault?: string | null;
}

/** Runs of an import or a replay that wait for one cause. */
export interface BacklogWait {
  team?: string | null;
  generation: string;
  reasonCode: string;
  reason: string;
  runs: number;
}

/** One for each team, generation and code, with the last sentence given for it. */
export function sumWaits(waits: BacklogWait[]): BacklogWait[] {
  const sums = new Map<string, BacklogWait>();
  for (const wait of waits) {
    const key = `${wait.team}\n${wait.generation}\n${wait.reasonCode}`;
    sums.set(key, { ...wait, runs: wait.runs + (sums.get(key)?.runs ?? 0) });
  }
  return [...sums.values()];
}

export function backlogWaitsOf(coaches: CoachReport[]): BacklogWait[] {
  return sumWaits(coaches.flatMap((coach) => coach.backlogWaits ?? [])).map(({ team: _, ...wait }) => wait);
}

export const COACH_REPORTS_EVERY_MS = 5000;
const RECENT = `seen_at > now() - interval '${COACH_REPORTS_EVERY_MS * 3} milliseconds'`;

export async function reportCoach(sql: Sql, id: string, report: CoachReport): Promise<void> {
  await sql.query(
    `with gone as (delete from coaches where id <> $1 and not ${RECENT})
     insert into coaches values ($1, now(), $2::json) on conflict (id) do update set seen_at = now(), report = $2::json`,
    [id, json(report)],
  );
}

export async function withdrawCoach(sql: Sql, id: string): Promise<void> {
  await sql.query("delete from coaches where id = $1", [id]);
}

/** The coaches that are alive, the one heard from last first. */
export async function readCoaches(sql: Sql): Promise<CoachReport[]> {
  const rows = await sql.query<{ report: CoachReport }>(
    `select report from coaches where ${RECENT} order by seen_at desc`,
  );
  // A coach of 0.1.0 reports all of its process's settings as `pricing`.
  return rows.map(({ report }) => ({
    ...report,
    pricing: report.pricing ? onlyMemorySettings(report.pricing) : null,
  }));
}
