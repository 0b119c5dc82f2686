import type { Sql } from "../database.ts";

/**
 * Which of these runs exist, and the runs through the gateway that hold each trace: the id of a reply or of a tool
 * call, or the SHA-256 of a reply's text.
 */
export async function readClaimed(
  sql: Sql,
  runIds: string[],
  traces: string[],
): Promise<{ runs: string[]; traces: { trace: string; runs: string[] }[] }> {
  const runs = await sql.query<{ id: string }>("select id from runs where id = any($1)", [runIds]);
  const held = await sql.query<{ trace: string; runs: string[] }>(
    `select trace, array_agg(distinct a.run_id) as runs from actions a join runs r on r.id = a.run_id, lateral (
       values (a.reply_id), (encode(sha256(convert_to(a.text, 'UTF8')), 'hex'))
       union all select value->>'id' from json_array_elements(a.tool_calls)) own (trace)
     where cardinality($1::text[]) > 0 and not r.imported and trace in (select unnest($1::text[])) group by trace`,
    [traces],
  );
  return { runs: runs.map(({ id }) => id), traces: held };
}
