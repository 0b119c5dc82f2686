import { LRUCache } from "lru-cache";

const known = new LRUCache<string, string>({ maxSize: 4_000_000, sizeCalculation: (text) => text.length });

/** The same text, held once however many runs have it. A fleet has a few system prompts, and they are long. */
export function sharedPolicy(policy: string | null): string | null {
  if (!policy) return policy;
  const shared = known.get(policy);
  if (shared === undefined) known.set(policy, policy);
  return shared ?? policy;
}
