import type { Topic } from "@onbook/schemas";
import type { Sql } from "../database.ts";

/** For some topics, an offset in each partition. Partitions that are left out stand at 0. */
export type Offsets = Partial<Record<Topic, number[]>>;

/** The offsets from which projection continues. */
export async function readOffsets(sql: Sql): Promise<Offsets> {
  const rows = await sql.query<{ topic: Topic; partition: number; next: number }>("select * from offsets");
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
