import type { Section } from "@onbook/memory";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import type { BankId } from "./coaching.ts";

export interface StoredSection extends Section {
  at: Date;
  /** Why its text is an extract and not the model's. */
  reason: string | null;
  tokens: number;
  costUsd: number | null;
}

/** A JSON list of the sections that meet a condition, by default of run `$1` in generation `$2`. */
export const sectionsWhere = (
  condition: string,
  ofBank: string = "run_id = $1 and generation = $2",
): string => `(
  select coalesce(json_agg(json_build_object(
    'layer', layer, 'firstStep', first_step, 'lastStep', last_step, 'content', content, 'step', step)
    order by step, layer, last_step), '[]')
  from digest_sections where ${ofBank} and ${condition})`;

/** A run's digest as it stands, or as it stood once the review of step `at` had begun. Oldest steps first. */
export function readSections(sql: Sql, { runId, generation }: BankId, at?: number): Promise<StoredSection[]> {
  return select(
    sql,
    `select layer, first_step, last_step, content, step, at, reason, tokens, cost_usd from digest_sections
     where run_id = $1 and generation = $2 and step <= $3 and (replaced_step > $3) is not false order by first_step`,
    [runId, generation, at ?? 2 ** 31 - 1],
  );
}
