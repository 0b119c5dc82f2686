import { Random } from "./random.ts";

/**
 * The faults of a family come one after another, and beside those of the other families. So one gateway always serves,
 * and a cluster keeps its quorum.
 */
const PROCESSES = [
  ["coach-kill", "coach-zombie", "coach-stop"],
  ["gateway-kill", "gateway-stop"],
  ["projector-kill", "projector-stop", "projector-zombie"],
  ["console-kill", "console-stop"],
  ["analytics-kill", "analytics-stop", "analytics-zombie"],
  ["coach-add", "coach-remove"],
] as const;
const SERVERS = [
  ["broker-kill", "broker-stop", "broker-freeze"],
  ["postgres-kill", "postgres-stop", "postgres-freeze"],
  ["registry-kill", "registry-stop"],
] as const;
const MODEL = ["model-hang", "model-429", "model-nonsense"] as const;
const UP = [
  "up-kill",
  "up-stop",
  "up-freeze",
  "up-kill-twice",
  "erasure-kill",
  "erasure-stop",
  "erasure-freeze",
] as const;

export type FaultKind =
  | (typeof PROCESSES | typeof SERVERS)[number][number]
  | (typeof MODEL | typeof UP)[number]
  | `${"gateway" | "coach" | "projector" | "console" | "analytics"}-upgrade`;

export const FAULT_KINDS: Record<"kafka" | "embedded", readonly FaultKind[]> = {
  kafka: [...PROCESSES, ...SERVERS, MODEL].flat(),
  embedded: [...UP, ...MODEL],
};

export interface Planned {
  kind: FaultKind;
  /** After the start of its wave, or the end of the fault before it. */
  afterMs: number;
  /** How long the fault is left in place before healing begins. */
  holdMs: number;
  /** Chooses among processes of a kind, the share of model calls that go wrong, and the moment within a start or an erasure. */
  choice: number;
}

/** Lanes that run side by side. Each gives its next fault once the last is healed, until it ends or the wave is old. */
export type PlannedWave = Iterable<Planned>[];

/** Past the session of 10 s. Above 15 s the broker has also timed the open transaction out. */
const FROZEN_MS = [12_000, 17_000] as const;
/** Past the ledger's deadline, and mostly past that of a wait. */
const UP_FROZEN_MS = [1500, 6000] as const;

function holdOf(kind: FaultKind): readonly [least: number, most: number] {
  if (/^(?:up|erasure)-freeze/.test(kind)) return UP_FROZEN_MS;
  if (/zombie|freeze/.test(kind)) return FROZEN_MS;
  return /^(?:broker|postgres|registry|model)/.test(kind) ? [1000, 5000] : [0, 1500];
}

/** A family's faults without end. They are dealt from a shuffled deck, so all of its kinds come early. */
function* dealt(seed: number, family: readonly FaultKind[]): Generator<Planned, never> {
  const random = new Random(`${seed} plan ${family[0]}`);
  for (;;) {
    for (const kind of random.shuffled(family)) {
      const [afterMs, holdMs] = [random.between(0, 1500), random.between(...holdOf(kind))];
      yield { kind, afterMs, holdMs, choice: random.between(0, 11) };
    }
  }
}

/** The next faults of a family. What a wave does not use is left for the next. */
function* laneOf(
  faults: Generator<Planned, never>,
  most: number = Number.POSITIVE_INFINITY,
): Generator<Planned> {
  for (let taken = 0; taken < most; taken++) yield faults.next().value;
}

/** Waves without end. On Kafka, each eight have every choice of servers to strike, from none to all three. */
export function* plan(seed: number, setup: "kafka" | "embedded"): Generator<PlannedWave, never> {
  const random = new Random(`${seed} plan`);
  const model = dealt(seed, MODEL);
  const processes = (setup === "kafka" ? PROCESSES : [UP]).map((family) => dealt(seed, family));
  const servers = (setup === "kafka" ? SERVERS : []).map((family) => dealt(seed, family));
  for (;;) {
    for (const chosen of random.shuffled([0, 1, 2, 3, 4, 5, 6, 7])) {
      const struck = servers.filter((_, index) => chosen & (1 << index));
      yield [
        ...processes.map((faults) => laneOf(faults)),
        ...[...struck, model].map((faults) => laneOf(faults, 1)),
      ];
    }
  }
}

/** One fault, for as long as it takes to see what it does. */
export function alone(kind: FaultKind): PlannedWave {
  return [[{ kind, afterMs: 0, holdMs: Math.max(5000, holdOf(kind)[0]), choice: 1 }]];
}
