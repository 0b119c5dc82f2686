/** Partition numbers, by topic name. */
export type Partitions = Record<string, number[]>;

/** What a member says of itself when it joins a group. */
export interface JoiningMember {
  memberId: string;
  topics: string[];
  owned: Partitions;
}

/**
 * Spreads each topic's partitions evenly and moves as few as it can, as Kafka's cooperative sticky assignor does
 * (KIP-429). A partition that must move goes to nobody in this round. Its owner gives it up and joins again, and the
 * next round hands it on, so two members never own it at once.
 */
export function assign(members: JoiningMember[], partitionCount: number): Map<string, Partitions> {
  const assigned = new Map(members.map(({ memberId }) => [memberId, {} as Partitions]));
  for (const topic of new Set(members.flatMap(({ topics }) => topics))) {
    const unowned = new Set(Array.from({ length: partitionCount }, (_, partition) => partition));
    const readers = members
      .filter(({ topics }) => topics.includes(topic))
      // Should two members claim one partition, the first keeps it.
      .map(({ memberId, owned }) => ({
        memberId,
        owned: (owned[topic] ?? []).filter((p) => unowned.delete(p)),
      }))
      .sort((a, b) => b.owned.length - a.owned.length);
    const free = [...unowned];
    for (const [rank, { memberId, owned }] of readers.entries()) {
      // Where the partitions do not divide evenly, those who own the most get one more.
      const quota = Math.ceil((partitionCount - rank) / readers.length);
      const kept = owned.slice(0, quota);
      (assigned.get(memberId) as Partitions)[topic] = [...kept, ...free.splice(0, quota - kept.length)];
    }
  }
  return assigned;
}
