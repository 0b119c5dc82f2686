import type { ProposalResolved, StepActed, TopicEvents } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { bounded, insert, instant, storableText } from "../values.ts";
import { keyOf } from "./target.ts";

interface CostRow {
  run_id: string;
  day: string;
  spender: "agent" | "memory";
  model: string;
  calls: number;
  unpriced: number;
  nano_usd: number;
}

/** Keeps a wild figure from a client within what can be summed. */
const MAX_CALL_USD = 1e6;
/** The name is part of an index, whose entries Postgres limits in size. */
const MAX_MODEL_LENGTH = 200;
const ADDING = `(run_id, day, spender, model) do update set ${adding("run_costs")}`;

/** Whether the event stands for a call that a provider bills. A refused attempt does not, nor a check without a redo. */
export function isBilled(event: StepActed | ProposalResolved): boolean {
  if (event.usage !== null || event.costUsd !== null) return true;
  return event.type === "StepActed" ? event.error === null : event.resolution === "redone";
}

/** Additions to `run_costs`. Each event must be new to the tables. */
export class Costs {
  readonly #rows = new Map<string, CostRow>();

  addAgent(event: StepActed | ProposalResolved): void {
    if (isBilled(event)) this.#add(event, "agent", event.model ?? "");
  }

  addMemory(event: TopicEvents["memory.reviews"]): void {
    const [call] = event.calls;
    if (call) this.#add(event, "memory", call.model);
  }

  write(sql: Sql): Promise<void> {
    return insert(sql, "run_costs", [...this.#rows.values()], ADDING);
  }

  #add(
    { runId, at, costUsd }: Pick<StepActed, "runId" | "at" | "costUsd">,
    spender: CostRow["spender"],
    name: string,
  ): void {
    const day = instant(at).slice(0, "YYYY-MM-DD".length);
    const model = storableText(name).slice(0, MAX_MODEL_LENGTH).toWellFormed();
    const key = keyOf(runId, day, spender, model);
    const row = this.#rows.get(key) ?? {
      run_id: runId,
      day,
      spender,
      model,
      calls: 0,
      unpriced: 0,
      nano_usd: 0,
    };
    row.calls += 1;
    if (costUsd === null) row.unpriced += 1;
    else row.nano_usd += Math.round(Math.min(bounded(costUsd), MAX_CALL_USD) * 1e9);
    this.#rows.set(key, row);
  }
}

/** Adds the costs of runs that are about to expire to totals which name no run. */
export async function keepCostTotals(sql: Sql, runIds: string[]): Promise<void> {
  await sql.query(
    `insert into expired_costs
     select day, coalesce(owner, ''), spender, c.model, partition, sum(calls), sum(unpriced), sum(nano_usd)
     from run_costs c join runs on id = run_id where run_id = any($1) group by 1, 2, 3, 4, 5
     on conflict (day, owner, spender, model, partition) do update set ${adding("expired_costs")}`,
    [runIds],
  );
}

function adding(table: string): string {
  return ["calls", "unpriced", "nano_usd"]
    .map((sum) => `${sum} = ${table}.${sum} + excluded.${sum}`)
    .join(", ");
}
