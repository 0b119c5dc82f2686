/** What a benchmark kept of one speaker's replies, by which their run can be found. */
export interface Traces {
  replyIds: string[];
  callIds: string[];
  /** A hash of each reply's text. */
  texts: string[];
}

/** How a benchmark's record of a trial points at a run: by the run's id, or else by its replies. */
export interface Claim extends Traces {
  runId: string | null;
}

export type Match = { runId: string } | { fault: string };
type RunsOfTrace = ReadonlyMap<string, string[]>;

/** The runs that hold the most of these traces, if that is at least `least`. */
function holding(traces: Set<string>, least: number, runsOf: RunsOfTrace): string[] {
  const held = new Map<string, number>();
  for (const runId of [...traces].flatMap((trace) => runsOf.get(trace) ?? [])) {
    held.set(runId, (held.get(runId) ?? 0) + 1);
  }
  const most = [...held.values()].reduce((a, b) => Math.max(a, b), least);
  return [...held.keys()].filter((runId) => held.get(runId) === most);
}

/**
 * The runs that gave these replies. Some servers draw ids from a small range, so most ids must agree. LiteLLM replaces
 * Anthropic's reply ids and keeps those of tool calls. Words decide only where there is nothing else, and then all of them.
 */
export function holdersOf({ replyIds, callIds, texts }: Traces, runsOf: RunsOfTrace): string[] {
  const byIds = (ids: Set<string>): string[] => holding(ids, Math.floor(ids.size / 2) + 1, runsOf);
  const byReply = byIds(new Set(replyIds));
  if (byReply.length > 0) return byReply;
  const said = new Set(texts);
  return callIds.length > 0 ? byIds(new Set(callIds)) : holding(said, said.size, runsOf);
}

/** The run of each claim. A reward on the wrong run is worse than none, so any doubt is a fault. */
export function matchClaims(claims: Claim[], known: ReadonlySet<string>, runsOf: RunsOfTrace): Match[] {
  const matches = claims.map((claim): Match => {
    if (claim.runId !== null) {
      return known.has(claim.runId) ? { runId: claim.runId } : { fault: `there is no run ${claim.runId}` };
    }
    const [runId, rival] = holdersOf(claim, runsOf);
    if (runId === undefined) return { fault: "no run holds its replies" };
    return rival === undefined ? { runId } : { fault: "several runs hold the same replies" };
  });
  const claimed = new Map<string, number>();
  for (const match of matches) {
    if ("runId" in match) claimed.set(match.runId, (claimed.get(match.runId) ?? 0) + 1);
  }
  return matches.map((match) =>
    "runId" in match && claimed.get(match.runId) !== 1
      ? { fault: `another trial also claims ${match.runId}` }
      : match,
  );
}
