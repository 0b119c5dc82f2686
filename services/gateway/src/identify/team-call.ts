import { teamOfOwner } from "@onbook/service";
import type { Core } from "../core/core.ts";
import type { Call } from "../read/call.ts";
import type { RunFinder } from "./run-finder.ts";

/**
 * A team's call, with the id and the owner that its run really has. A history's hashes depend on the owner, so a call
 * that continues a run of one of the team's former plain tokens is read again as that token's.
 */
export async function placeTeamCall(
  core: Core,
  finder: RunFinder,
  call: Call,
  readAs: (owner: string | null) => Promise<Call | null>,
): Promise<Call> {
  if (teamOfOwner(call.owner) === null) return call;
  if (call.runId) {
    const run = await core.open(call.runId, call.owner);
    if (!run) return call;
    const owned = run.owner === call.owner ? call : await readAs(run.owner);
    return owned ? { ...owned, runId: run.id } : call;
  }
  await core.teams.firstLook;
  const formerOwners = core.teams.formerOwnersOf(call.owner);
  const hasHistory = call.replies.length > 0 || call.continues !== null;
  if (formerOwners.length === 0 || !hasHistory || (await finder.knows(call))) return call;
  for (const owner of formerOwners) {
    const former = await readAs(owner);
    if (former && (await finder.knows(former))) return former;
  }
  return call;
}
