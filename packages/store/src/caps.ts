import type { Sql } from "./database.ts";
import type { Spenders } from "./read/stops.ts";

/** A gateway repeats each second that a cap is reached, so one that was raised, or whose day is over, soon goes. */
const STILL_REACHED = "seen_at > now() - interval '15 seconds'";

/** The reason of a stop that a run's cap made ends with the flag. */
const BY_CAP = "operator is null and reason ~ '\\(--agent-run-(steps|usd)\\)\\.$'";

export interface ReachedCaps {
  /** The daily caps under which calls are being refused, each named as in `--agent-daily-usd`. */
  daily: { name: string; usd: number }[];
  /** The runs that their cap stopped in the last day and that are still stopped, and the latest of them. */
  stoppedRuns: number;
  latestRun: string | null;
}

export async function reportReachedCaps(
  sql: Sql,
  caps: { spenders: Spenders; usd: number }[],
): Promise<void> {
  await sql.query(
    `insert into reached_caps
     select team, label, min(usd), now() from unnest($1::text[], $2::text[], $3::float8[]) given (team, label, usd)
     group by 1, 2 order by 1, 2
     on conflict (team, label) do update set usd = excluded.usd, seen_at = now()`,
    [
      caps.map(({ spenders: who }) => ("team" in who ? who.team : "")),
      caps.map(({ spenders: who }) => ("team" in who ? "" : `${who.key}=${who.value}`)),
      caps.map(({ usd }) => usd),
    ],
  );
}

export async function readReachedCaps(sql: Sql, now: number): Promise<ReachedCaps> {
  const [found] = await sql.query<ReachedCaps>(
    `select count(*) as "stoppedRuns", (array_agg(run_id order by at desc))[1] as "latestRun",
       (select coalesce(json_agg(json_build_object('name', team || label, 'usd', usd) order by team, label), '[]')
        from reached_caps where ${STILL_REACHED}) as daily
     from stops where stopped and at > $1::timestamptz - interval '1 day' and ${BY_CAP}`,
    [new Date(now)],
  );
  return found as ReachedCaps;
}
