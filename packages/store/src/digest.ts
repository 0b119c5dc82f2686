import type { Database } from "./database.ts";
import { readHorizon } from "./expiry.ts";
import { type Offsets, readOffsets } from "./read/offsets.ts";
import { PROJECTED_TABLES, TOTALS, WRITTEN_AHEAD } from "./tables.ts";

/** The projected tables at one moment: for each table and key, such as a run, a count of rows and their hash. */
export interface Digest {
  offsets: Offsets;
  /** Under a retention, totals before this time are left out, and so are the hashes of forgotten runs. */
  horizon: Date | null;
  tables: Record<string, Map<string, { rows: number; hash: string }>>;
}

export interface Difference {
  table: string;
  /** The run, or in a table without runs, the label or measure. */
  key: string;
  liveRows: number;
  rebuiltRows: number;
}

/** The offsets are given apart. Tables upgraded from 0.1.0 lack the switches that had been replaced by then. */
const NOT_COMPARED = ["offsets", "mode_switches"];

const IN_THE_LOG =
  "where (run_id, review_id) in (select run_id, review_id from deliveries where delivered_at is not null)";

/** To compare with another digest, pass that one's horizon. */
export function readDigest(database: Database, givenHorizon?: Date | null): Promise<Digest> {
  return database.transaction(async (sql) => {
    await sql.script("set transaction isolation level repeatable read; set local timezone = 'UTC'");
    const horizon = givenHorizon === undefined ? await readHorizon(sql) : givenHorizon;
    const digest: Digest = { offsets: await readOffsets(sql), horizon, tables: {} };
    for (const [table, key] of Object.entries(PROJECTED_TABLES)) {
      if (NOT_COMPARED.includes(table) || (horizon && table === "forgotten")) continue;
      const recent = horizon && TOTALS[table] ? `where ${TOTALS[table]} >= '${horizon.toISOString()}'` : "";
      const rows = await sql.query<{ key: string; rows: number; hash: string }>(
        `select ${key} as key, count(*) as rows, sum(hashtextextended(t::text, 0))::text as hash
         from ${table} t ${WRITTEN_AHEAD.includes(table) ? IN_THE_LOG : recent} group by 1`,
      );
      digest.tables[table] = new Map(rows.map((row) => [row.key, row]));
    }
    return digest;
  });
}

export function differences(live: Digest, rebuilt: Digest): Difference[] {
  return Object.entries(live.tables).flatMap(([table, ours]) => {
    const theirs = rebuilt.tables[table];
    return [...new Set([...ours.keys(), ...(theirs?.keys() ?? [])])].sort().flatMap((key) => {
      const [a, b] = [ours.get(key), theirs?.get(key)];
      return a?.hash === b?.hash ? [] : [{ table, key, liveRows: a?.rows ?? 0, rebuiltRows: b?.rows ?? 0 }];
    });
  });
}
