const M = 0x5bd1e995;
const SEED = 0x9747b28c;

/**
 * The partition that Kafka's Java producer picks for a key: 32-bit MurmurHash2, made positive.
 * Readers check it for every record, and kafkajs's own is written in BigInt arithmetic.
 */
export function partitionOfKey(key: Buffer, partitions: number): number {
  const tail = key.length % 4;
  const whole = key.length - tail;
  let hash = SEED ^ key.length;
  for (let at = 0; at < whole; at += 4) {
    const word = Math.imul(key.readInt32LE(at), M);
    hash = Math.imul(hash, M) ^ Math.imul(word ^ (word >>> 24), M);
  }
  if (tail) hash = Math.imul(hash ^ key.readUIntLE(whole, tail), M);
  hash = Math.imul(hash ^ (hash >>> 13), M);
  return ((hash ^ (hash >>> 15)) & 0x7fffffff) % partitions;
}
