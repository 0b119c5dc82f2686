import type { Outline } from "./outline.ts";
import type { Placement } from "./placement.ts";

/**
 * Groups the recordings so that each fork comes in a later wave than its origin. A fork starts with a copy of its
 * origin's bank, which must have been reviewed up to the branch by then.
 */
export function wavesOf(placements: Map<Outline, Placement | null>): Map<Outline, Placement>[] {
  const originOf = new Map<string, string | undefined>();
  for (const placement of placements.values()) {
    if (placement) originOf.set(placement.id, placement.forkedFrom?.runId);
  }
  const waves: Map<Outline, Placement>[] = [];
  for (const [outline, placement] of placements) {
    if (!placement) continue;
    // Files can describe a circle.
    const line = new Set<string>();
    for (
      let id: string | undefined = placement.id;
      id && originOf.has(id) && !line.has(id);
      id = originOf.get(id)
    )
      line.add(id);
    const wave = waves[line.size] ?? new Map();
    waves[line.size] = wave.set(outline, placement);
  }
  return waves.filter(Boolean);
}
