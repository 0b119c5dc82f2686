import type { Sql } from "../database.ts";
import { type LabelFilter, matching } from "./filter.ts";

/** `usd` is null if none of the calls has a price, and a lower bound if only some have. */
export interface Amount {
  usd: number | null;
  calls: number;
  unpriced: number;
}

const PARTS = ["agent", "memory", "loops", "repeatedFailures"] as const;
type Part = (typeof PARTS)[number];

/** Loops and repeated failures are parts of the agent's cost, and do not overlap. */
export type CostSums = Record<Part, Amount>;

export interface CostReport {
  /** `key` is null for what lacks the label, a team or a known model. */
  groups: (CostSums & { key: string | null })[];
  total: CostSums;
}

export interface CostQuery {
  /** `run`, `team`, `model`, `day`, or a label's key, which may be written `label:KEY`. */
  by: string;
  labels: LabelFilter;
  /** UTC days as YYYY-MM-DD, both included. */
  since?: string | undefined;
  until?: string | undefined;
}

const KEYS = new Map([
  ["run", "run_id"],
  ["team", "coalesce(team, labels ->> 'team')"],
  ["model", "model"],
  ["day", "day"],
]);
/** These are columns of what was spent. The others are its run's. */
const OWN_KEYS = new Set(["run", "model", "day"]);

/** Each has `run_id`, `day`, `model`, `part`, `calls`, `unpriced` and `nano_usd`. */
const OF_RUNS = `
  select run_id, day, nullif(model, '') as model, spender as part, calls, unpriced, nano_usd from run_costs
  union all
  select run_id, day, model, case kind when 'loop' then 'loops' else 'repeatedFailures' end,
    1, (cost_usd is null)::int, cost_usd::numeric * 1e9 from bi_repeat_costs`;
const SUMS = "sum(calls) as calls, sum(unpriced) as unpriced, sum(nano_usd) as nano_usd";
const IN_RANGE = "day between $1::text::date and $2::text::date";

/** What was spent, in groups: the latest day first, or else the dearest group. */
export async function readCosts(sql: Sql, { by, labels, since, until }: CostQuery): Promise<CostReport> {
  const parameters: unknown[] = [since ?? "-infinity", until ?? "infinity"];
  const key = KEYS.get(by) ?? `labels ->> $${parameters.push(by.replace(/^label:/, ""))}::text`;
  const isFiltered = Object.keys(labels).length > 0;
  // OFFSET 0 has each run's key worked out once, and not for each of its rows.
  const chosen = `(select id, ${OWN_KEYS.has(by) ? "null" : key} as run_key from run_summaries
    where ${matching({ labels }, parameters)} offset 0) chosen`;
  // Postgres expects a label to match one run, and in a join would go through all spending again for each that does.
  const spent = isFiltered
    ? `${chosen}, lateral (select * from (${OF_RUNS}) every_run where run_id = chosen.id offset 0) spent`
    : `(${OF_RUNS}) spent ${OWN_KEYS.has(by) ? "" : `join ${chosen} on id = run_id`}`;
  const ofRuns = `select ${OWN_KEYS.has(by) ? key : "run_key"} as key, part, calls, unpriced, nano_usd
    from ${spent} where ${IN_RANGE}`;
  // Expired runs have neither id nor labels, so they count only where the question is about neither.
  const ofExpired = `union all select ${key}, spender, calls, unpriced, nano_usd from (
    select day, nullif(model, '') as model, team_of(owner) as team, '{}'::jsonb as labels, spender, calls, unpriced, nano_usd
    from expired_costs where ${IN_RANGE}) expired`;
  const rows = await sql.query<Amount & { key: string | null; part: Part }>(
    `select ${by === "day" ? "to_char(key, 'YYYY-MM-DD')" : "key"} as key, part,
       case when unpriced < calls then nano_usd / 1e9 end::float8 as usd, calls::float8, unpriced::float8
     from (select key, part, ${SUMS}
       from (${ofRuns} ${KEYS.has(by) && by !== "run" && !isFiltered ? ofExpired : ""}) keyed group by 1, 2) sums
     order by 1`,
    parameters,
  );

  const total = nothingSpent();
  const groups = new Map<string | null, CostReport["groups"][number]>();
  for (const { key, part, ...amount } of rows) {
    groups.set(key, { key, ...(groups.get(key) ?? nothingSpent()), [part]: amount });
    total[part] = sumOf(total[part], amount);
  }
  const known = ({ agent, memory }: CostSums): number => (agent.usd ?? 0) + (memory.usd ?? 0);
  const byKey = [...groups.values()];
  return { groups: by === "day" ? byKey.reverse() : byKey.sort((a, b) => known(b) - known(a)), total };
}

function nothingSpent(): CostSums {
  return Object.fromEntries(PARTS.map((part) => [part, { usd: 0, calls: 0, unpriced: 0 }])) as CostSums;
}

function sumOf(a: Amount, b: Amount): Amount {
  const [calls, unpriced] = [a.calls + b.calls, a.unpriced + b.unpriced];
  const usd = Math.round(((a.usd ?? 0) + (b.usd ?? 0)) * 1e9) / 1e9;
  return { usd: unpriced === calls ? null : usd, calls, unpriced };
}
