import type { EntryKind } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";

/** An operator's edit that is in the log, and that the coach has not applied yet. */
export interface PendingEdit {
  commandId: string;
  kind: EntryKind | "deletion";
  /** Of an entry to add. */
  content: string | null;
  /** Of an entry to delete. */
  entryId: string | null;
}

export function readPendingEdits(sql: Sql, runId: string): Promise<PendingEdit[]> {
  return select(
    sql,
    `select id as command_id, coalesce(kind, 'deletion') as kind, content, entry_id from commands
     where run_id = $1
       and id not in (select cause_id from mutations where run_id = $1 and generation = 'live' and actor = 'operator')
     order by log_offset`,
    [runId],
  );
}

/** How often an operator's entry with this text has left the live bank, or has been asked to. */
export async function countRemovals(
  sql: Sql,
  runId: string,
  { kind, content }: { kind: EntryKind; content: string },
): Promise<number> {
  const rows = await sql.query(
    `select from mutations m
     where run_id = $1 and generation = 'live' and actor = 'operator' and kind = $2 and content = $3
       and (replaced_step is not null or exists (select from commands where run_id = $1 and entry_id = m.entry_id))`,
    [runId, kind, content],
  );
  return rows.length;
}
