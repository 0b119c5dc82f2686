import { z } from "zod";

const TEAM_PREFIX = "team:";

/** The owner of a run to which two teams wrote before either could know of the other. It is neither's. */
export const CONTESTED = "contested";

export const teamName = z.string().regex(/^[\w.-]{1,64}$/, "must be 1 to 64 letters, digits or any of _.-");

export const namedToken = z
  .string()
  .regex(
    /^[\w.-]{1,64}=[\w.~-]{16,}$/,
    "must be NAME=TOKEN: a name of letters, digits or _.-, and a token of at least 16 letters, digits or _.~-",
  );

/** The `owner` of the runs that a team's tokens open. */
export function ownerOfTeam(team: string): string {
  return TEAM_PREFIX + team;
}

/** Null for the fingerprint of a plain token, even if a team has listed that token since. */
export function teamOfOwner(owner: string | null): string | null {
  return owner?.startsWith(TEAM_PREFIX) ? owner.slice(TEAM_PREFIX.length) : null;
}

/** The id of a team's run, where somebody else already has the id that the team chose. */
export function qualifiedRunId(id: string, team: string): string {
  return `${id}@${team}`;
}
