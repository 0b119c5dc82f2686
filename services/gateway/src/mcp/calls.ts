import type { ToolCall } from "@onbook/schemas";
import { sleep } from "@onbook/service";
import { findRunOfMcpCall, saveMcpCalls } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";

export const ENTRIES_TOOL = "search_run_memory";
export const LESSONS_TOOL = "search_team_lessons";

/** A client may start a call while the rest of the model's reply is still streaming, and so before it is noted. */
const PATIENCE_MS = 3000;
const RETRY_MS = 100;

function keyOf({ teams }: Core, owner: string | null, callId: string): string {
  const team = teams.teamOf(owner);
  return hashOf(team === null ? `owner ${owner}` : `team ${team}`, callId);
}

/** Notes that a run is calling Onbook's own MCP tools, if it is. Clients put their name for the server before a tool's. */
export async function noteMcpCalls(core: Core, run: ActiveRun, calls: readonly ToolCall[]): Promise<void> {
  const keys = calls
    .filter(({ id, name }) => id && (name.endsWith(ENTRIES_TOOL) || name.endsWith(LESSONS_TOOL)))
    .map(({ id }) => keyOf(core, run.owner, id));
  if (keys.length > 0) await core.tables.ask((sql) => saveMcpCalls(sql, run.id, keys));
}

/** The id of the run that made a call. The value is undefined if none is known to have, and null stands for an outage. */
export async function runOfMcpCall(
  core: Core,
  owner: string | null,
  callId: string,
): Promise<{ value: string | undefined } | null> {
  const key = keyOf(core, owner, callId);
  for (let waited = 0; ; waited += RETRY_MS) {
    const answer = await core.tables.ask((sql) => findRunOfMcpCall(sql, key));
    if (!answer || answer.value || waited >= PATIENCE_MS || core.draining.aborted) return answer;
    await sleep(RETRY_MS, core.draining);
  }
}
