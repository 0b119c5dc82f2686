import { coach } from "./coach.ts";
import { embedded } from "./embedded.ts";
import { defaults, gateway } from "./gateway.ts";
import { neighbours } from "./neighbours.ts";
import { rebuild } from "./rebuild.ts";
import type { Target } from "./report.ts";
import type { Rig } from "./rig.ts";
import { scale } from "./scale.ts";
import { streams } from "./streams.ts";
import { takeover } from "./takeover.ts";
import { verdict } from "./verdict.ts";

/** Each prints its figures, and throws if the work that it timed was not all done. */
export const BENCHMARKS: Record<string, (rig: Rig) => Promise<Target[]>> = {
  gateway,
  defaults,
  streams,
  neighbours,
  embedded,
  verdict,
  coach,
  scale,
  takeover,
  rebuild,
};
