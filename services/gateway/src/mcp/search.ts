import { LIVE } from "@onbook/schemas";
import { readBank, readSearchedRun, type SearchedRun } from "@onbook/store";
import type { Core } from "../core/core.ts";
import { scopeOf } from "../lessons/scope.ts";
import { type Caller, usable } from "../read/caller.ts";
import { runOfMcpCall } from "./calls.ts";
import { ranked } from "./ranking.ts";

export interface Search {
  query?: string | undefined;
  limit: number;
}

export interface Found<Item> {
  results: Item[];
  /** How many there are, whether they match or not. */
  total: number;
  /** Why there is nothing to search. */
  note?: string;
}

/** Who is asking: the headers of the request, and the `_meta` of its tool call. */
export interface Asker {
  caller: Caller;
  meta: Record<string, unknown>;
}

const NO_RUN =
  "Onbook knows no run of yours for this session. Its steps must reach Onbook, and the MCP client must name it, as with the x-onbook-run header.";
const QUIET = "An operator has switched memory off for this run.";

/** The SDK gives the agent the message, as a tool's error. */
function outage(): never {
  throw new Error("Onbook cannot read its memory at the moment. Go on without it.");
}

/** The knowledge and procedural entries of the asker's run. The status is never among them. */
export async function searchEntries(
  core: Core,
  asker: Asker,
  search: Search,
): Promise<Found<{ id: string; kind: "knowledge" | "procedural"; content: string; step: number }>> {
  const run = await runOf(core, asker);
  if (!run) return { results: [], total: 0, note: NO_RUN };
  if (await isQuiet(core, run)) return { results: [], total: 0, note: QUIET };
  const bank = ((await core.tables.ask((sql) => readBank(sql, run.id, LIVE))) ?? outage()).value;
  const entries = (["knowledge", "procedural"] as const).flatMap((kind) =>
    bank[kind].map(({ id, content, step }) => ({ id, kind, content, step })),
  );
  entries.sort((a, b) => a.step - b.step);
  return best(entries, search);
}

/** The active lessons that reach the asker's run. Without a run, those that reach its token and labels. */
export async function searchLessons(
  core: Core,
  asker: Asker,
  search: Search,
): Promise<Found<{ id: string; content: string; enforced: boolean }>> {
  const { owner, labels } = asker.caller;
  if (!(await core.lessons.areKnown())) outage();
  const run = await runOf(core, asker);
  if (await isQuiet(core, run ?? { owner, labels, muted: false }))
    return { results: [], total: 0, note: QUIET };
  const scope = run ? scopeOf(run, run.labels, run.policy) : scopeOf({ id: "", owner }, labels);
  const lessons = core.lessons.activeFor(scope).sort((a, b) => a.proposedAt - b.proposedAt);
  return best(
    lessons.map(({ id, content, enforce }) => ({ id, content, enforced: enforce })),
    search,
  );
}

/** Null if the asker names no run, or one that is unknown, forgotten or somebody else's. These must look alike. */
async function runOf(core: Core, { caller, meta }: Asker): Promise<SearchedRun | null> {
  const { owner } = caller;
  // Codex sends its thread's id with each call, and Claude Code the id that the model gave the call.
  const { threadId, "claudecode/toolUseId": callId } = meta;
  const named = caller.runId ?? (typeof threadId === "string" ? usable(threadId) : null);
  const id = named
    ? (await core.locate(named, owner)).id
    : typeof callId === "string" && ((await runOfMcpCall(core, owner, callId)) ?? outage()).value;
  if (!id || core.forgotten.has(id)) return null;
  const run = ((await core.tables.ask((sql) => readSearchedRun(sql, id))) ?? outage()).value;
  return run && core.teams.areOne(run.owner, owner) ? run : null;
}

async function isQuiet(core: Core, run: Pick<SearchedRun, "owner" | "labels" | "muted">): Promise<boolean> {
  return run.muted || (await core.mode(run.labels, run.owner)) !== "on";
}

/** `items` are oldest first. */
function best<Item extends { content: string }>(items: Item[], { query = "", limit }: Search): Found<Item> {
  return { results: ranked(items, query).slice(0, limit), total: items.length };
}
