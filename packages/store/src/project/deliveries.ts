import type { TopicEvents } from "@onbook/schemas";
import { teamOfOwner } from "@onbook/service";
import type { Sql } from "../database.ts";
import { saveLedgerEntries } from "../ledger.ts";
import { prepared } from "../prepared.ts";
import { insert, instant, json, replacing } from "../values.ts";
import type { Counter } from "./activity.ts";
import { refreshRunTotals } from "./run-totals.ts";
import { keyOf, type Target } from "./target.ts";

/** Writes a batch of `agent.deliveries`. Of a reminder's deliveries the first counts, and likewise of its expiries. */
export async function projectDeliveries(
  { sql, tally }: Target,
  events: TopicEvents["agent.deliveries"][],
): Promise<void> {
  const delivered = new Map<string, object>();
  const expired = new Map<string, object>();
  for (const event of events.toReversed()) {
    const key = keyOf(event.runId, event.reviewId);
    const ids = { run_id: event.runId, review_id: event.reviewId, objection: event.objection };
    const at = instant(event.at);
    if (event.type === "ReminderExpired") expired.set(key, { ...ids, expired_at: at, reason: event.reason });
    else delivered.set(key, { ...ids, delivered_at: at, step_id: event.stepId, placement: event.placement });
  }

  for (const first of await fill(sql, expired, ["expired_at", "reason"])) {
    if (!first.delivered_at) countState(tally.withTeam(teamOfOwner(first.owner)), first, 1);
  }
  await projectLedger(sql, events);
  for (const first of await fill(sql, delivered, ["delivered_at", "step_id", "placement"])) {
    const counter = tally.withTeam(teamOfOwner(first.owner));
    countState(counter, first, 1);
    countState(counter, { ...first, delivered_at: null }, -1);
  }
  await refreshRunTotals(
    sql,
    events.filter(({ type }) => type === "ReminderDelivered").map(({ runId }) => runId),
  );
}

interface DeliveryState {
  run_id: string;
  /** Null too while the tables lack the run's start. */
  owner: string | null;
  delivered_at: Date | null;
  expired_at: Date | null;
}

const STATE_COLUMNS = "run_id, (select owner from runs where id = run_id), delivered_at, expired_at";

function countState(counter: Counter, { delivered_at, expired_at }: DeliveryState, sign: 1 | -1): void {
  if (delivered_at) counter.add("delivered", delivered_at.getTime(), sign);
  else if (expired_at) counter.add("expired", expired_at.getTime(), sign);
}

async function readStates(sql: Sql, runIds: string[]): Promise<DeliveryState[]> {
  if (runIds.length === 0) return [];
  return sql.query(
    prepared(`select ${STATE_COLUMNS} from deliveries where run_id = any($1) and not objection`),
    [runIds],
  );
}

/** Takes the runs' deliveries out of the totals. */
export async function uncountDeliveries({ sql, tally }: Target, runIds: string[]): Promise<void> {
  for (const state of await readStates(sql, runIds))
    countState(tally.withTeam(teamOfOwner(state.owner)), state, -1);
}

/**
 * Moves the deliveries of runs whose team has changed to the totals of their new one. A delivery does not name its
 * team, and may be projected before its run's start. `formerTeams` is by run.
 */
export async function moveDeliveries(
  { sql, tally }: Target,
  formerTeams: Map<string, string | null>,
): Promise<void> {
  for (const state of await readStates(sql, [...formerTeams.keys()])) {
    const [from, to] = [formerTeams.get(state.run_id), teamOfOwner(state.owner)];
    if (from) countState(tally.onlyTeam(from), state, -1);
    if (to) countState(tally.onlyTeam(to), state, 1);
  }
}

/** Sets the columns where the first of them is still null, and returns the rows that changed, except objections. */
async function fill(sql: Sql, rows: Map<string, object>, columns: string[]): Promise<DeliveryState[]> {
  if (rows.size === 0) return [];
  return sql.query(
    prepared(`with filled as (insert into deliveries select * from json_populate_recordset(null::deliveries, $1::json)
     on conflict (run_id, review_id) do update set ${replacing(columns)} where deliveries.${columns[0]} is null
     returning *)
     select ${STATE_COLUMNS} from filled where not objection`),
    [json([...rows.values()])],
  );
}

/** Gateways have written most of these rows already. A claim that came to nothing goes, as a rebuild would lack it. */
async function projectLedger(sql: Sql, events: TopicEvents["agent.deliveries"][]): Promise<void> {
  const delivered = events.filter((event) => event.type === "ReminderDelivered");
  const claims = delivered.map(({ reviewId, runId, stepId }) => ({
    review_id: reviewId,
    run_id: runId,
    step_id: stepId,
  }));
  await insert(sql, "claims", claims);
  const entries = delivered.flatMap(({ replyHash, ...event }) =>
    replyHash ? [{ ...event, replyHash }] : [],
  );
  if (entries.length > 0) await saveLedgerEntries(sql, entries);

  const expired = events.filter((event) => event.type === "ReminderExpired").map((event) => event.reviewId);
  if (expired.length === 0) return;
  const kept = new Set(delivered.map((event) => event.reviewId));
  await sql.query(
    `delete from claims using deliveries d
     where claims.review_id = any($1) and (d.run_id, d.review_id) = (claims.run_id, claims.review_id)
       and d.delivered_at is null`,
    [expired.filter((id) => !kept.has(id))],
  );
}
