import type { Mutation } from "@onbook/schemas";
import { prepared } from "../prepared.ts";
import { instant, json } from "../values.ts";
import { type BulkTable, bulkInsert } from "./bulk-insert.ts";
import { keyOf, type Target } from "./target.ts";

const MUTATIONS: BulkTable = {
  name: "mutations",
  columns: { int: ["sequence", "step", "replaced_step"], timestamptz: ["at"], "int[]": ["cites"] },
};

const KINDS = {
  StatusUpdated: "status",
  KnowledgeSaved: "knowledge",
  ProcedureSaved: "procedural",
  EntryDeleted: "deletion",
} as const;

interface MutationRow {
  run_id: string;
  generation: string;
  sequence: number;
  at: string;
  step: number;
  actor: string;
  cause_id: string;
  kind: string;
  entry_id: string;
  content: string | null;
  cites: number[];
  basis: string | null;
  replaced_step: number | null;
}

function rowOf(event: Mutation): MutationRow {
  return {
    run_id: event.runId,
    generation: event.generation,
    sequence: event.sequence,
    at: instant(event.at),
    step: event.step,
    actor: event.actor,
    cause_id: event.causeId,
    kind: KINDS[event.type],
    entry_id: "entryId" in event ? event.entryId : "",
    content: "content" in event ? event.content : null,
    cites: "cites" in event ? event.cites : [],
    basis: "basis" in event ? event.basis : null,
    replaced_step: event.type === "EntryDeleted" ? event.step : null,
  };
}

/** Writes a batch of `memory.mutations`. Each one replaces the row in force for its entry, or for the status. */
export async function projectMutations({ sql }: Target, events: Mutation[]): Promise<void> {
  if (events.length === 0) return;
  const rows = events.map(rowOf);
  const newest = new Map<string, MutationRow>();
  const replacingStored: object[] = [];
  for (const row of rows) {
    const { run_id, generation, entry_id, sequence, step } = row;
    const earlier = newest.get(keyOf(run_id, generation, entry_id));
    if (earlier) earlier.replaced_step ??= step;
    else replacingStored.push({ run_id, generation, entry_id, sequence, step });
    newest.set(keyOf(run_id, generation, entry_id), row);
  }
  await sql.query(
    prepared(`update mutations set replaced_step = found.step
     from (select n.step, m.ctid from json_populate_recordset(null::mutations, $1::json) n, lateral (
       select ctid from mutations where (run_id, generation, entry_id) = (n.run_id, n.generation, n.entry_id)
         and replaced_step is null and sequence < n.sequence offset 0) m) found
     where mutations.ctid = found.ctid`),
    [json(replacingStored)],
  );
  await bulkInsert(sql, MUTATIONS, rows);
}
