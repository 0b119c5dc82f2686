import type { Sql } from "../database.ts";
import { select } from "../values.ts";

/** Where the refused record is. */
export interface LetterPlace {
  topic: string;
  partition: number;
  offset: number;
}

export interface DeadLetter extends LetterPlace {
  consumer: string;
  runId: string;
  at: Date;
  reason: string;
  size: number;
  value: Uint8Array | null;
  resentAt: Date | null;
}

export type LetterRank = [at: string, topic: string, partition: number, offset: number, consumer: string];

/** The newest first, each with the first `bytes` of its value. */
export function readDeadLetters(
  sql: Sql,
  bytes: number,
  limit: number,
  after?: LetterRank,
): Promise<DeadLetter[]> {
  const before =
    "where (d.at, topic, partition, log_offset, consumer) < ($3::timestamptz, $4, $5::int, $6::bigint, $7)";
  return select(
    sql,
    `select topic, partition, log_offset as "offset", consumer, run_id, d.at, reason, size,
       substring(value for $1::int) as value, r.at as resent_at
     from dead_letters d left join resends r using (topic, partition, log_offset) ${after ? before : ""}
     order by d.at desc, topic desc, partition desc, log_offset desc, consumer desc limit $2`,
    [bytes, limit, ...(after ?? [])],
  );
}

export async function readDeadLetterValue(
  sql: Sql,
  { topic, partition, offset }: LetterPlace,
): Promise<Pick<DeadLetter, "value"> | undefined> {
  const [letter] = await sql.query<Pick<DeadLetter, "value">>(
    "select value from dead_letters where (topic, partition, log_offset) = ($1, $2, $3) limit 1",
    [topic, partition, offset],
  );
  return letter;
}

export async function markResent(sql: Sql, { topic, partition, offset }: LetterPlace): Promise<void> {
  await sql.query("insert into resends values ($1, $2, $3, now()) on conflict do nothing", [
    topic,
    partition,
    offset,
  ]);
}
