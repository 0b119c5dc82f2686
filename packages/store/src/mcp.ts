import type { Sql } from "./database.ts";
import { forgottenHashOf } from "./project/forget.ts";

/** What decides whether an agent may search a run's memory, and which lessons it finds. */
export interface SearchedRun {
  id: string;
  owner: string | null;
  labels: Record<string, string>;
  policy: string | null;
  muted: boolean;
}

export async function readSearchedRun(sql: Sql, runId: string): Promise<SearchedRun | undefined> {
  const [run] = await sql.query<SearchedRun>(
    "select id, owner, labels, policy, muted from runs where id = $1 and origin is not null",
    [runId],
  );
  return run;
}

export async function saveMcpCalls(sql: Sql, runId: string, keys: readonly string[]): Promise<void> {
  await sql.query(
    `insert into mcp_calls select distinct unnest($2::text[]), $1::text
     where not exists (select from forgotten where hash = $3)
     on conflict (key) do update set run_id = excluded.run_id, at = now()`,
    [runId, keys, forgottenHashOf(runId)],
  );
}

export async function findRunOfMcpCall(sql: Sql, key: string): Promise<string | undefined> {
  const [row] = await sql.query<{ run_id: string }>("select run_id from mcp_calls where key = $1", [key]);
  return row?.run_id;
}
