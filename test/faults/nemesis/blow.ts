import type { Call, Fault, History } from "../history.ts";
import type { Affliction } from "../load/models.ts";
import type { Fleet } from "../rig/fleet.ts";
import type { Site } from "../rig/site.ts";

/** All that faults can strike. */
export interface World {
  site: Site;
  fleet: Fleet;
  history: History;
  affliction: Affliction | null;
  /** Keeps a stream open at the provider. */
  stall: ((call: Call) => Promise<unknown> | undefined) | null;
}

/** One fault, ready to strike. */
export interface Blow extends Pick<Fault, "target" | "erasing"> {
  strike(): Promise<unknown> | unknown;
  heal(): Promise<unknown> | unknown;
}

/** How long a process is stalked for the worst moment. After that it is struck wherever it is. */
export const AIM_MS = 10_000;
/** How long the trial waits for something that only a broken product, or a machine at a standstill, would not do. */
export const PATIENCE_MS = 60_000;
