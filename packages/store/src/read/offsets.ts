import type { Topic } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";

/** For some topics, an offset in each partition. Partitions that are left out stand at 0. */
export type Offsets = Partial<Record<Topic, number[]>>;

type Row = { topic: Topic; partition: number; next: number };

/** The offsets from which projection continues, in all partitions or in `only` these. */
export async function readOffsets(sql: Sql, only?: readonly number[]): Promise<Offsets> {
  const rows = await (only
    ? sql.query<Row>(prepared("select topic, partition, next from offsets where partition = any($1)"), [only])
    : sql.query<Row>("select * from offsets"));
  const offsets: Offsets = {};
  for (const { topic, partition, next } of rows) {
    const partitions = offsets[topic] ?? [];
    while (partitions.length <= partition) partitions.push(0);
    partitions[partition] = next;
    offsets[topic] = partitions;
  }
  return offsets;
}

/** How many offsets `reached` is short of `wanted`, over all topics and partitions. */
export function shortfall(reached: Offsets, wanted: Offsets): number {
  let short = 0;
  for (const [topic, partitions] of Object.entries(wanted) as [Topic, number[]][]) {
    partitions.forEach((next, partition) => {
      short += Math.max(0, next - (reached[topic]?.[partition] ?? 0));
    });
  }
  return short;
}

export { readStopsVersion } from "./stops-version.ts";
