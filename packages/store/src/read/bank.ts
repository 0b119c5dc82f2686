import type { Bank, Entry } from "@onbook/memory";
import type { Actor } from "@onbook/schemas";
import type { Sql } from "../database.ts";

export interface StoredEntry extends Entry {
  /** The step at which it was saved. */
  step: number;
  actor: Actor;
}

export interface StoredBank extends Bank {
  knowledge: StoredEntry[];
  procedural: StoredEntry[];
}

export type EntryRow = StoredEntry & { kind: "status" | "knowledge" | "procedural" };

/** A bank as it stands, or as it stood after the review of a step. */
export async function readBank(
  sql: Sql,
  runId: string,
  generation: string,
  at?: number,
): Promise<StoredBank> {
  const inForce =
    at === undefined ? "replaced_step is null" : "step <= $3 and (replaced_step > $3) is not false";
  const rows = await sql.query<EntryRow>(
    `select kind, entry_id as id, content, cites, basis, step, actor from mutations
     where run_id = $1 and generation = $2 and ${inForce} order by sequence`,
    at === undefined ? [runId, generation] : [runId, generation, at],
  );
  return bankOf(rows);
}

/** The bank that these rows make, which are in force and in order. */
export function bankOf(rows: EntryRow[]): StoredBank {
  const bank: StoredBank = { status: "", knowledge: [], procedural: [] };
  for (const { kind, ...entry } of rows) {
    if (kind === "status") bank.status = entry.content;
    else bank[kind].push(entry);
  }
  return bank;
}

/** The last text that an entry had by the review of step `at`, whether or not it was still in the bank. */
export async function readEntry(
  sql: Sql,
  { runId, generation }: { runId: string; generation: string },
  entryId: string,
  at?: number,
): Promise<StoredEntry | null> {
  const [entry] = await sql.query<StoredEntry>(
    `select entry_id as id, content, cites, basis, step, actor from mutations
     where run_id = $1 and generation = $2 and entry_id = $3 and kind <> 'deletion' and (step <= $4) is not false
     order by sequence desc limit 1`,
    [runId, generation, entryId, at ?? null],
  );
  return entry ?? null;
}
