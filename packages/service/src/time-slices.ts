import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;

/** A function for a long loop to await at each round. It lets other work run whenever the loop has had a few ms. */
export function timeSlices(): () => Promise<void> | undefined {
  let end = performance.now() + SLICE_MS;
  return () =>
    performance.now() < end
      ? undefined
      : setImmediate().then(() => {
          end = performance.now() + SLICE_MS;
        });
}
