import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";

const INDEX = prepared(`
  insert into run_words select id, array_to_tsvector(words_of(id || ' ' || task)) from runs
  where id = any($1) and task is not null on conflict do nothing`);

/** Makes runs whose start has just been written searchable by the words of their tasks. */
export async function indexRunWords(sql: Sql, runIds: string[]): Promise<void> {
  if (runIds.length > 0) await sql.query(INDEX, [runIds]);
}
