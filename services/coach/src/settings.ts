import { setting, timeout, wholeNumber } from "@onbook/service";
import { z } from "zod";

export const coachSettings = z.object({
  maxReviews: setting(wholeNumber(1, 100_000).optional(), {
    value: "N",
    help: "the most reviews that one coach has in flight, and the most checks (default 10000); imports and replays get a quarter, or 250 by default",
  }),
  maxQueueTime: setting(timeout.prefault("2m"), {
    value: "TIME",
    help: "how long a live step may wait for its turn before it is skipped",
  }),
  unloadAfter: setting(timeout.prefault("2m"), {
    value: "TIME",
    help: "how long a coach keeps a quiet run in memory",
  }),
});
export type CoachSettings = z.output<typeof coachSettings>;
