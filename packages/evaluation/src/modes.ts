export type Mode = "off" | "shadow" | "on";

export interface ModeSwitch {
  /** Set for a team's own switch. */
  team?: string | null;
  /** KEY=VALUE, or empty for the fleet. */
  label: string;
  /** Null where the switch was removed. */
  mode: Mode | null;
  at: Date;
}

const QUIETEST_FIRST: readonly Mode[] = ["off", "shadow", "on"];

const quietest = (modes: (Mode | null)[]): Mode | undefined =>
  QUIETEST_FIRST.find((mode) => modes.includes(mode));

/**
 * The quietest mode that a run with these labels was in at any time from `from` to `to`. As at a gateway, a label's
 * switch overrides the fleet's. `switches` are in order of time.
 */
export function quietestModeBetween(
  switches: readonly ModeSwitch[],
  labels: Record<string, string>,
  from: Date,
  to: Date,
): Mode {
  if (switches.length === 0) return "on";
  const own = new Map<string, Mode | null>(Object.entries(labels).map((label) => [label.join("="), null]));
  let fleet: Mode | null = null;
  const inForce = (): Mode => quietest([...own.values()]) ?? fleet ?? "on";
  const earlier: Mode[] = [];
  for (const { label, mode, at } of switches) {
    if (at.getTime() > to.getTime()) break;
    if (label !== "" && !own.has(label)) continue;
    if (at.getTime() > from.getTime()) earlier.push(inForce());
    if (label === "") fleet = mode;
    else own.set(label, mode);
  }
  return quietest([...earlier, inForce()]) ?? "on";
}

/** The same for a team's run, to which both the fleet's switches and the team's own apply. */
export function quietestModeOf(
  switches: readonly ModeSwitch[],
  run: { team?: string | null; ownLabels: Record<string, string>; startedAt: Date; lastAt: Date },
): Mode {
  const setBy = (team: string | null): Mode =>
    quietestModeBetween(
      switches.filter((each) => (each.team ?? null) === team),
      run.ownLabels,
      run.startedAt,
      run.lastAt,
    );
  return quietest([setBy(null), setBy(run.team ?? null)]) ?? "on";
}
