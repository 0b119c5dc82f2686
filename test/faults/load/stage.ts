import type { History } from "../history.ts";
import type { Fleet } from "../rig/fleet.ts";
import type { Site } from "../rig/site.ts";
import type { Operator } from "./operator.ts";

/** What agents and operators work with. */
export interface Stage {
  seed: number;
  /** The teams that runs are dealt to. Null stands for no team. */
  teams: readonly (string | null)[];
  fleet: Fleet;
  site: Site;
  operator: Operator;
  history: History;
  /** Aborted when the load is to end. */
  stopped: AbortSignal;
  /** False if the load has ended meanwhile. */
  rest(ms: number): Promise<boolean>;
}
