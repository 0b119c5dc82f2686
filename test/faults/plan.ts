import { Random } from "./random.ts";

/** A wave has at most one fault from each family. So one gateway always serves, and a cluster keeps its quorum. */
const FAMILIES = [
  ["coach-kill", "coach-zombie", "coach-stop"],
  ["gateway-kill", "gateway-stop"],
  ["projector-kill", "projector-stop", "projector-zombie"],
  ["coach-add", "coach-remove"],
  ["broker-kill", "broker-stop", "broker-freeze"],
  ["postgres-kill", "postgres-stop", "postgres-freeze"],
  ["registry-kill", "registry-stop"],
  ["model-hang", "model-429", "model-nonsense"],
] as const;

export type FaultKind = (typeof FAMILIES)[number][number];
export const FAULT_KINDS: readonly FaultKind[] = FAMILIES.flat();

export interface Planned {
  kind: FaultKind;
  /** After the start of its wave. */
  afterMs: number;
  /** How long the fault is left in place before healing begins. */
  holdMs: number;
  /** Chooses among processes of a kind, and the share of model calls that go wrong. */
  choice: number;
}

/** Past the session of 10 s. Above 15 s the broker has also timed the open transaction out. */
const FROZEN_MS = [12_000, 17_000] as const;
const freezes = (kind: FaultKind): boolean => /zombie|freeze/.test(kind);

/** Waves of up to `overlap` faults. Families and kinds are dealt from shuffled decks, so all of them come early. */
export function plan(seed: number, faults: number, overlap: number): Planned[][] {
  const random = new Random(`${seed} plan`);
  const decks = FAMILIES.map((): FaultKind[] => []);
  let families: number[] = [];
  const waves: Planned[][] = [];
  for (let left = faults; left > 0; ) {
    const size = Math.min(left, FAMILIES.length, random.between(Math.ceil(overlap / 2), overlap));
    const chosen = new Set<number>();
    while (chosen.size < size) {
      if (families.length === 0) families = random.shuffled([...FAMILIES.keys()]);
      chosen.add(families.shift() as number);
    }
    waves.push(
      [...chosen].map((family) => {
        const deck = decks[family] as FaultKind[];
        if (deck.length === 0) deck.push(...random.shuffled<FaultKind>(FAMILIES[family] ?? []));
        const kind = deck.shift() as FaultKind;
        const holdMs = freezes(kind) ? random.between(...FROZEN_MS) : random.between(1000, 6000);
        return { kind, afterMs: random.between(0, 4000), holdMs, choice: random.between(0, 11) };
      }),
    );
    left -= size;
  }
  return waves;
}

/** Each kind once and alone, for as long as it takes to see what it does. */
export function oneByOne(): Planned[][] {
  return FAULT_KINDS.map((kind) => [
    { kind, afterMs: 0, holdMs: freezes(kind) ? FROZEN_MS[0] : 5000, choice: 1 },
  ]);
}
