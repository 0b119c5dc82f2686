import type { Source } from "../consume.ts";
import type { RecordCodec } from "../records.ts";
import type { Embedded } from "./membership.ts";

export function embeddedSource({ file, changed, logger }: Embedded, codec: RecordCodec): Source {
  return {
    logger,
    partitions: file.partitions,
    ends: async (topic) =>
      Array.from({ length: file.partitions }, (_, partition) => file.end(topic, partition)),
    async *batches({ topic, partition }, from, signal) {
      for (let next = from; !signal.aborted; ) {
        const end = file.end(topic, partition);
        if (end <= next) {
          await changed.next(signal);
          continue;
        }
        const records = file.read(topic, partition, next);
        // There are none if the records up to the end have been deleted.
        next = (records.at(-1)?.offset ?? end - 1) + 1;
        const batch = await codec.decode({ topic, partition, records, next });
        if (!signal.aborted) yield batch;
        // Reads are synchronous, so a long backlog would starve the sockets.
        await new Promise(setImmediate);
      }
    },
  };
}
