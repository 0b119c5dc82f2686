import type { Mode } from "./types.ts";

export type { Mode };

const QUIETEST_FIRST: readonly Mode[] = ["off", "shadow", "on"];

/** A switch's key among all switches. No label begins with "=", so a team's key is never one of the fleet's. */
export function switchKey(team: string | null, label: string): string {
  return team === null ? label : `=${team} ${label}`;
}

export function quietestMode(modes: readonly (Mode | null | undefined)[]): Mode | undefined {
  return QUIETEST_FIRST.find((mode) => modes.includes(mode));
}

/**
 * A run's mode, from the last `ModeSwitched` of each `switchKey`. A label's switch overrides the general one, and of
 * several labels' the quietest wins. The fleet's switches give one mode in this way and the team's another, and again
 * the quieter wins.
 */
export function modeFor(
  switches: ReadonlyMap<string, Mode | null>,
  labels: Record<string, string>,
  team: string | null,
): Mode {
  const pairs = Object.entries(labels).flatMap(([key, value]) =>
    /^[^=]/.test(key) ? `${key}=${value}` : [],
  );
  const setBy = (who: string | null): Mode | null | undefined =>
    quietestMode(pairs.map((label) => switches.get(switchKey(who, label)))) ??
    switches.get(switchKey(who, ""));
  return quietestMode([setBy(null), setBy(team)]) ?? "on";
}
