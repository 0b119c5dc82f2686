import fc from "fast-check";
import kafkajs from "kafkajs";
import { expect, test } from "vitest";
import { partitionOfKey } from "./partition.ts";

test("picks the partition that Kafka's default partitioner picks", () => {
  const theirs = kafkajs.Partitioners.DefaultPartitioner();
  const property = fc.property(
    fc.string({ unit: "binary", minLength: 1 }),
    fc.integer({ min: 1, max: 64 }),
    (id, n) => {
      const key = Buffer.from(id);
      const partitionMetadata = Array.from({ length: n }, (_, partitionId) => ({ partitionId, leader: 1 }));
      expect(partitionOfKey(key, n)).toBe(theirs({ topic: "t", partitionMetadata, message: { key } }));
    },
  );
  fc.assert(property, { seed: 3, numRuns: 500 });
});
