import { type Mode, modeFor, quietestMode, switchKey } from "@onbook/schemas/modes";

export interface ModeSwitch {
  /** Set for a team's own switch. */
  team?: string | null;
  /** KEY=VALUE, or empty for the fleet. */
  label: string;
  /** Null where the switch was removed. */
  mode: Mode | null;
  at: Date;
}

/** The quietest mode that a run was in at any time from `from` to `to`. `switches` are in order of time. */
export function quietestModeBetween(
  switches: readonly ModeSwitch[],
  run: { team?: string | null; labels: Record<string, string> },
  from: Date,
  to: Date,
): Mode {
  const set = new Map<string, Mode | null>();
  const inForce = (): Mode => modeFor(set, run.labels, run.team ?? null);
  const earlier: Mode[] = [];
  for (const { team = null, label, mode, at } of switches) {
    if (at.getTime() > to.getTime()) break;
    if (at.getTime() > from.getTime()) earlier.push(inForce());
    set.set(switchKey(team, label), mode);
  }
  return quietestMode([...earlier, inForce()]) ?? "on";
}
