import { MAX_ID_LENGTH } from "@onbook/schemas";
import type { Held } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import { type Outline, stepIdHash } from "./survey.ts";

/** Where a recording goes in the log. */
export interface Placement {
  id: string;
  parent: string | null;
  forkedFrom: string | null;
  /** How many of its first steps the log, or an earlier recording of this import, already has. */
  known: number;
}

/** How many runs one request asks about. */
export const RUNS_A_REQUEST = 500;

/**
 * Gives each recording its run id, or null if that run was forgotten.
 *
 * A recording continues a run if the steps of one are the first steps of the other. Files do share ids otherwise:
 * trials of one task begin alike, and some tools write one session id for all. So a recording that parts ways with
 * a run gets an id of its own, made from the step where it does, and finds that id again in a later import.
 */
export async function place(
  outlines: readonly Outline[],
  lookUp: (runIds: string[]) => Promise<Held>,
): Promise<Map<Outline, Placement | null>> {
  const chains = new Map<string, readonly number[] | "forgotten">();
  const none: number[] = [];
  const load = async (ids: string[]): Promise<void> => {
    const wanted = [...new Set(ids)].filter((id) => !chains.has(id));
    if (wanted.length === 0) return;
    const { runs, forgotten } = await lookUp(wanted);
    for (const id of wanted) chains.set(id, none);
    for (const { id, stepIds } of runs) chains.set(id, stepIds.map(stepIdHash));
    for (const id of forgotten) chains.set(id, "forgotten");
  };
  const moved = new Map<string | null, string>();
  const placeOne = async (outline: Outline, id: string, tries: number): Promise<Placement | null> => {
    await load([id]);
    const chain = chains.get(id) ?? none;
    if (chain === "forgotten") return null;
    const { marks, parent, forkedFrom } = outline;
    const parting = marks.find((mark, index) => index < chain.length && mark !== chain[index]);
    if (parting !== undefined) return placeOne(outline, branchId(outline.id, parting, tries), tries + 1);
    if (marks.length > chain.length) chains.set(id, marks);
    if (id === outline.id) moved.delete(id);
    else moved.set(outline.id, id);
    return {
      id,
      parent: moved.get(parent) ?? parent,
      forkedFrom: moved.get(forkedFrom) ?? forkedFrom,
      known: Math.min(chain.length, marks.length),
    };
  };

  const placements = new Map<Outline, Placement | null>();
  for (let start = 0; start < outlines.length; start += RUNS_A_REQUEST) {
    const some = outlines.slice(start, start + RUNS_A_REQUEST);
    await load(some.map(({ id }) => id));
    for (const outline of some) placements.set(outline, await placeOne(outline, outline.id, 0));
  }
  return placements;
}

function branchId(id: string, mark: number, tries: number): string {
  return `${id.slice(0, MAX_ID_LENGTH - 9).toWellFormed()}-${hashOf(id, String(mark), String(tries)).slice(0, 8)}`;
}
