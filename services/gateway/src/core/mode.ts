import type { Mode } from "@onbook/schemas";

const QUIETEST_FIRST: readonly Mode[] = ["off", "shadow", "on"];

/** A label's switch overrides the fleet's. Where several labels have one, the quietest wins. */
export function modeFor(switches: ReadonlyMap<string, Mode>, labels: Record<string, string>): Mode {
  const own = Object.entries(labels).map(([key, value]) => switches.get(`${key}=${value}`));
  return QUIETEST_FIRST.find((mode) => own.includes(mode)) ?? switches.get("") ?? "on";
}
