import { qualifiedRunId, teamOfOwner } from "@onbook/service";
import { readStoredRuns } from "@onbook/store";
import { usable } from "../read/caller.ts";
import type { Core } from "./core.ts";

/**
 * The run that a caller means by an id. A team's run keeps the owner that opened it, which may be a plain token that
 * the team has listed since. If the id is somebody else's, the team's run is `ID@TEAM`.
 */
export async function locateRun(
  core: Core,
  id: string,
  owner: string | null,
): Promise<{ id: string; owner: string | null }> {
  const team = teamOfOwner(owner);
  if (team === null) return { id, owner };
  await core.teams.firstLook;
  const qualified = usable(qualifiedRunId(id, team)) ?? id;
  if (core.runs.get(qualified)?.owner === owner) return { id: qualified, owner };

  const holder = await ownerOf(core, id);
  if (holder !== undefined)
    return core.teams.teamOf(holder) === team ? { id, owner: holder } : { id: qualified, owner };
  // The run that had the id may have been forgotten since.
  const isQualified = (await ownerOf(core, qualified)) === owner || (await core.forgotten.check(qualified));
  return { id: isQualified ? qualified : id, owner };
}

/** Undefined if no such run is known. */
export async function ownerOf(
  { runs, tables, reminders }: Core,
  id: string,
): Promise<string | null | undefined> {
  const known = runs.get(id) ?? (await tables.askTogether(readStoredRuns, id))?.value.get(id);
  return known ? known.owner : reminders.inbox.ownersOf(id)[0];
}
