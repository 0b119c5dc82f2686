import type { Mode } from "@onbook/schemas";
import type { Sql } from "./database.ts";
import { prepared } from "./prepared.ts";

/** A gateway may write of a run before it has heard that the run is forgotten. */
const isNotForgotten = (runId: string): string =>
  `not exists (select from forgotten where hash = encode(sha256(convert_to(${runId}, 'UTF8')), 'hex'))`;

/** A reminder that stands before one reply, in every history that holds the reply. */
export interface LedgerEntry {
  /** 32 characters for the history and the reply, then the hash of the reply's signature if it has one. */
  replyHash: string;
  reviewId: string;
  runId: string;
  text: string;
  placement: string;
}

export interface RelayedReply {
  /** One of the hashes by which a later request may know the reply. */
  lookupKey: string;
  runId: string;
  stepId: string;
  previousStepId: string | null;
  /** The number of steps in the request's history. */
  depth: number;
  /** Whether the request went out while the ledger could not be read. */
  sentWithoutLedger: boolean;
  /** Of the instructions in force. Null in the rows of 0.1.0. */
  policyHash: string | null;
  at: number;
}

export interface ReplyWithSuccessors extends RelayedReply {
  /** The answered steps that followed it in its run. */
  nextStepIds: string[];
}

export interface GatewayHealth {
  id: string;
  spoolEvents: number;
  spoolBytes: number;
  /** Since the last report, so that the total outlives the process. */
  newlyDropped: number;
  /** Why it cannot read the lessons' topic, if so. */
  lessonsFault?: string | null;
  /** Why its spool cannot be written, if so. */
  diskFault?: string | null;
}

/** What a gateway that meets a run must know of its past. */
export interface StoredRun {
  owner: string | null;
  /** The newest step that has its verdict. */
  judgedStepId: string | null;
  /** The newest reminder that was meant for the agent, unless it has expired. */
  reminder: { reviewId: string; text: string; stepId: string; deliveredStepId: string | null } | null;
}

/** By id. A run that has not been projected is left out. */
export async function readStoredRuns(sql: Sql, runIds: string[]): Promise<Map<string, StoredRun>> {
  const rows = await sql.query<StoredRun & { id: string }>(
    prepared(`select id, owner,
       (select s.id from banks b join steps s on (s.run_id, s.number) = (b.run_id, b.covered)
        where b.run_id = runs.id and b.generation = 'live') as "judgedStepId",
       (select json_build_object('reviewId', v.id, 'text', v.reminder, 'stepId', s.id, 'deliveredStepId', d.step_id)
        from (select id, reminder, last_step from reviews
              where run_id = runs.id and generation = 'live' and verdict = 'reminded' order by last_step desc limit 1) v
        join steps s on s.run_id = runs.id and s.number = v.last_step
        left join deliveries d on d.run_id = runs.id and d.review_id = v.id
        where not (s.imported or s.late or runs.muted) and d.expired_at is null) as reminder
     from runs where id = any($1::text[]) and origin is not null`),
    [runIds],
  );
  return new Map(rows.map(({ id, ...run }) => [id, run]));
}

/** Live runs that are still open, and whose last event is older than `before`. */
export function findIdleRuns(sql: Sql, before: number): Promise<{ id: string; owner: string | null }[]> {
  return sql.query(
    `select id, owner from runs
     where ended_at is null and not imported and origin <> 'import' and last_at < $1 order by last_at limit 5000`,
    [new Date(before)],
  );
}

/** `taken` means that another step holds the reminder. */
export type Claim = "claimed" | "taken" | "muted";

/**
 * Claims a reminder for a step, unless the run is muted.
 * `failedStepId` is a step that the caller claimed it for before, and whose call got no reply.
 */
export async function claimReminder(
  sql: Sql,
  claim: { reviewId: string; runId: string; stepId: string; failedStepId: string | null },
): Promise<Claim> {
  const [row] = await sql.query<{ result: Claim }>(
    `with muted as (select from runs where id = $2 and muted),
     claimed as (
       insert into claims (review_id, run_id, step_id) select $1, $2, $3
       where not exists (select from muted) and ${isNotForgotten("$2")}
       on conflict (review_id) do update set step_id = $3
         where claims.step_id = $3
            or claims.step_id = $4 and not exists (select from ledger where run_id = $2 and review_id = $1)
       returning *),
     kept as (insert into claimed_steps select run_id, step_id, review_id, now() from claimed on conflict do nothing)
     select case when exists (select from claimed) then 'claimed'
                 when exists (select from muted) then 'muted' else 'taken' end as result`,
    [claim.reviewId, claim.runId, claim.stepId, claim.failedStepId],
  );
  return row?.result ?? "taken";
}

/**
 * The claimed steps whose outcome is not in the tables yet. The ledger may still gain an entry for each.
 * An expiry settles a claim only if it comes from the gateway that holds it, as for an objection or a refusal.
 */
export async function findOpenClaims(sql: Sql, runId: string): Promise<string[]> {
  const rows = await sql.query<{ step_id: string }>(
    `select step_id from claimed_steps c where run_id = $1 and not exists
       (select from deliveries where run_id = $1 and review_id = c.review_id
          and (delivered_at is not null or objection or reason = 'refused'))`,
    [runId],
  );
  return rows.map((row) => row.step_id);
}

/** Whether one of the steps was claimed. That is stored before a reminder is used, so it needs no ledger entry. */
export async function mayHaveCarriedReminder(sql: Sql, runId: string, stepIds: string[]): Promise<boolean> {
  const rows = await sql.query(
    `select from claimed_steps where run_id = $1 and step_id = any($2)
     union all select from claims where run_id = $1 and step_id = any($2) limit 1`,
    [runId, stepIds],
  );
  return rows.length > 0;
}

export async function saveLedgerEntries(sql: Sql, entries: readonly LedgerEntry[]): Promise<void> {
  await sql.query(
    `insert into ledger select * from unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[])
       as entry (reply_hash, review_id, run_id, text, placement)
     where ${isNotForgotten("run_id")} on conflict do nothing`,
    columns(entries, ["replyHash", "reviewId", "runId", "text", "placement"]),
  );
}

export function findLedgerEntries(sql: Sql, replyKeys: readonly string[]): Promise<LedgerEntry[]> {
  return sql.query(
    `select reply_hash as "replyHash", review_id as "reviewId", run_id as "runId", text, placement
     from ledger where left(reply_hash, 32) = any($1::text[]) order by review_id`,
    [replyKeys],
  );
}

export async function saveReplies(sql: Sql, replies: readonly RelayedReply[]): Promise<void> {
  await sql.query(
    prepared(`insert into replies
     select handle, run_id, step_id, previous_step_id, depth, blind, to_timestamp(at / 1000), policy_hash
     from unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::integer[], $6::boolean[], $7::float8[], $8::text[])
       as reply (handle, run_id, step_id, previous_step_id, depth, blind, at, policy_hash)
     on conflict do nothing`),
    columns(replies, [
      "lookupKey",
      "runId",
      "stepId",
      "previousStepId",
      "depth",
      "sentWithoutLedger",
      "at",
      "policyHash",
    ]),
  );
}

const REPLY = `handle as "lookupKey", run_id as "runId", step_id as "stepId", previous_step_id as "previousStepId",
  depth, blind as "sentWithoutLedger", policy_hash as "policyHash", (extract(epoch from at) * 1000)::float8 as at`;

/** The run's own replies among these, and its newest ones. */
export function findRepliesOfRun(
  sql: Sql,
  runId: string,
  lookupKeys: readonly string[],
): Promise<RelayedReply[]> {
  return sql.query(
    `select ${REPLY} from replies where handle = any($2::text[]) and run_id = $1
     union select ${REPLY} from replies where run_id = $1 and at = (select max(at) from replies where run_id = $1)`,
    [runId, lookupKeys],
  );
}

/** The newest replies of each of the runs. */
export function findNewestReplies(sql: Sql, runIds: string[]): Promise<RelayedReply[]> {
  return sql.query(
    prepared(`select ${REPLY} from (select distinct unnest($1::text[]) as id) run
     join replies on run_id = run.id and at = (select max(at) from replies where run_id = run.id)`),
    [runIds],
  );
}

/** The runs that were given the first of these replies that any run was given, newest first. */
export function findRunsOfReply(sql: Sql, lookupKeys: readonly string[]): Promise<ReplyWithSuccessors[]> {
  return sql.query(
    `select ${REPLY},
       array(select step_id from replies next where next.previous_step_id = replies.step_id) as "nextStepIds"
     from replies
     where handle = (
       select wanted from unnest($1::text[]) with ordinality as given (wanted, place)
       where exists (select from replies where handle = wanted) order by place limit 1)
     order by replies.at desc limit 1000`,
    [lookupKeys],
  );
}

/** Deletes a bounded number, so that it never holds up the queries that calls wait for. */
export async function pruneReplies(sql: Sql, before: number): Promise<void> {
  for (const table of ["replies", "reported_steps", "claimed_steps", "mcp_calls"]) {
    await sql.query(
      `delete from ${table} where ctid = any(array(select ctid from ${table} where at < $1 order by at limit 20000))`,
      [new Date(before)],
    );
  }
}

/** The switches, by label. The fleet's own has the empty label. */
export async function readModes(sql: Sql): Promise<Map<string, Mode>> {
  const rows = await sql.query<{ label: string; mode: Mode }>("select label, mode from modes");
  return new Map(rows.map(({ label, mode }) => [label, mode]));
}

export async function reportGateway(sql: Sql, health: GatewayHealth): Promise<void> {
  await sql.query(
    `insert into gateways values ($1, $2, $3, $4, now(), $5, $6)
     on conflict (id) do update set
       spool_events = $2, spool_bytes = $3, dropped_events = gateways.dropped_events + $4, seen_at = now(),
       lessons_fault = $5, disk_fault = $6`,
    [
      health.id,
      health.spoolEvents,
      health.spoolBytes,
      health.newlyDropped,
      health.lessonsFault ?? null,
      health.diskFault ?? null,
    ],
  );
}

function columns<Row>(rows: readonly Row[], fields: readonly (keyof Row)[]): unknown[][] {
  return fields.map((field) => rows.map((row) => row[field]));
}
