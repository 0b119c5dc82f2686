import { coach } from "./coach.ts";
import { gateway } from "./gateway.ts";
import { rebuild } from "./rebuild.ts";
import type { Target } from "./report.ts";
import type { Rig } from "./rig.ts";
import { scale } from "./scale.ts";
import { takeover } from "./takeover.ts";
import { verdict } from "./verdict.ts";

/** Each prints its figures, and throws if the work that it timed was not all done. */
export const BENCHMARKS: Record<string, (rig: Rig) => Promise<Target[]>> = {
  gateway,
  verdict,
  coach,
  scale,
  takeover,
  rebuild,
};
