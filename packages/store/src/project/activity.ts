import type { Verdict } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { insert, instant } from "../values.ts";

/** Verdicts, checks, `calls` (reviews that ran) and their `latencyMs` count the live generation. Spending counts them all. */
export type Measure =
  | Verdict
  | "steps"
  | "agentTokens"
  | "delivered"
  | "expired"
  | "calls"
  | "latencyMs"
  | "memoryTokens"
  | "memoryMicroUsd"
  | "unpriced"
  | "checks"
  | "objections"
  | "missedChecks"
  | "changedCalls"
  | "held"
  | "heldMs";

const GRAINS = [60, 3600];
const ADDING = "(seconds, start, measure, partition) do update set value = activity.value + excluded.value";
const ADDING_FOR_TEAM =
  "(team, seconds, start, measure, partition) do update set value = team_activity.value + excluded.value";

export type Counter = Pick<Tally, "add">;

/** Additions to `activity`. They are whole numbers, so that sums do not depend on how events were batched. */
export class Tally {
  /** By the start of the minute. */
  readonly #minutes = new Map<number, Partial<Record<Measure, number>>>();
  readonly #teams = new Map<string, Tally>();

  /** Adds to the fleet's figures, and to those of a team in `team_activity`. */
  withTeam(team: string | null): Counter {
    if (team === null) return this;
    const own = this.onlyTeam(team);
    return {
      add: (...addition) => {
        this.add(...addition);
        own.add(...addition);
      },
    };
  }

  /** Adds to a team's figures alone. */
  onlyTeam(team: string): Counter {
    const own = this.#teams.get(team) ?? new Tally();
    this.#teams.set(team, own);
    return own;
  }

  add(measure: Measure, at: number, value = 1): void {
    if (Math.round(value) === 0) return;
    const minute = at - (at % 60_000);
    const counts = this.#minutes.get(minute) ?? {};
    counts[measure] = (counts[measure] ?? 0) + Math.round(value);
    this.#minutes.set(minute, counts);
  }

  #rows(partition: number): { value: number }[] {
    const sums = new Map<string, { seconds: number; start: string; measure: string; value: number }>();
    for (const [minute, counts] of this.#minutes) {
      for (const seconds of GRAINS) {
        const start = instant(minute - (minute % (seconds * 1000)));
        for (const [measure, value] of Object.entries(counts)) {
          const key = `${seconds} ${start} ${measure}`;
          sums.set(key, { seconds, start, measure, value: value + (sums.get(key)?.value ?? 0) });
        }
      }
    }
    return [...sums.values()].map((sum) => ({ ...sum, partition }));
  }

  async write(sql: Sql, partition: number): Promise<void> {
    const rows = this.#rows(partition);
    const teamRows = [...this.#teams].flatMap(([team, own]) =>
      own.#rows(partition).map((row) => ({ ...row, team })),
    );
    await Promise.all([
      insert(sql, "activity", rows, ADDING),
      insert(sql, "team_activity", teamRows, ADDING_FOR_TEAM),
      rows.some((row) => row.value <= 0) &&
        sql.query("delete from activity where partition = $1 and value = 0", [partition]),
      teamRows.some((row) => row.value <= 0) &&
        sql.query("delete from team_activity where partition = $1 and value = 0", [partition]),
    ]);
  }
}
