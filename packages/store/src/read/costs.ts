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
  ["day", "to_char(day, 'YYYY-MM-DD')"],
]);

/** Expired runs have neither id nor labels, so they count only where the question is about neither. */
const EXPIRED = `union all
  select null, team_of(owner), '{}', day, nullif(model, ''), spender, calls, unpriced,
    case when unpriced < calls then nano_usd / 1e9 end from expired_costs`;

/** What was spent, in groups: the latest day first, or else the dearest group. */
export async function readCosts(sql: Sql, { by, labels, since, until }: CostQuery): Promise<CostReport> {
  const parameters: unknown[] = [since ?? "-infinity", until ?? "infinity"];
  const key = KEYS.get(by) ?? `labels ->> $${parameters.push(by.replace(/^label:/, ""))}::text`;
  const rows = await sql.query<Amount & { key: string | null; part: Part }>(
    `select ${key} as key, part, sum(cost_usd)::float8 as usd, sum(calls)::float8 as calls, sum(unpriced_calls)::float8 as unpriced
     from (
       select run_id, team, labels, day, model, spender as part, calls, unpriced_calls, cost_usd from bi_costs
       union all
       select c.run_id, s.team, s.labels, c.day, c.model, case kind when 'loop' then 'loops' else 'repeatedFailures' end,
         1, (c.cost_usd is null)::int, c.cost_usd::numeric
       from bi_repeat_costs c join run_summaries s on s.id = c.run_id
       ${KEYS.has(by) && by !== "run" ? EXPIRED : ""}
     ) spent
     where day between $1::text::date and $2::text::date and ${matching({ labels }, parameters)}
     group by 1, 2 order by 1`,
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
