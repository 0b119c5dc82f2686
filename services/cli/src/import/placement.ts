import { MAX_ID_LENGTH } from "@onbook/schemas";
import type { Held } from "@onbook/store";
import { actionGrew, canBeSameStep, hashOf, type StepDigest } from "@onbook/transcripts";
import { type Outline, stepIdHash } from "./outline.ts";

/** Where a recording goes in the log. */
export interface Placement {
  id: string;
  parent: string | null;
  /** The run that it branched off, and the `stepIdHash` of the last step that both share, if that is known. */
  forkedFrom: { runId: string; mark: number | null } | null;
  /** How many of its first steps are copies of another run's, and so are no part of this one. */
  copied: number;
  /** How many of its first steps the log, or an earlier recording of this import, already has. Copies count. */
  known: number;
}

export interface DigestedStep {
  runId: string;
  stepId: string;
  digest: StepDigest;
}

/** Asks the log about runs, and for the digests of their last steps and of `stepIds`. */
export type LookUp = (runIds: string[], stepIds: string[]) => Promise<Held & { digests: DigestedStep[] }>;

/** How many runs one request asks about. */
export const RUNS_A_REQUEST = 500;
export const IDS_A_REQUEST = 5000;

/** The steps of a run. Of one in the log, only the digests that may be needed are known. */
interface Chain {
  marks: readonly number[];
  digests: readonly (StepDigest | undefined)[];
}

const LOOK_BACK_STEPS = 20;
const NO_STEPS: Chain = { marks: [], digests: [] };

/**
 * Gives each recording its run id, or null if that run was forgotten.
 *
 * A recording continues a run if the steps of one are the first steps of the other. Files do share ids otherwise:
 * trials of one task begin alike, and some tools write one session id for all. So a recording that parts ways with
 * a run gets an id of its own, made from the step where it does, and finds that id again in a later import.
 */
export async function place(
  outlines: readonly Outline[],
  lookUp: LookUp,
): Promise<Map<Outline, Placement | null>> {
  const lastSteps = new Map<string, string[]>();
  for (const { id, lastStepId } of outlines) {
    const stepIds = lastSteps.get(id) ?? [];
    if (lastStepId) stepIds.push(lastStepId);
    lastSteps.set(id, stepIds);
  }
  const chains = new Map<string, Chain | "forgotten">();
  /** `claimed` are the ids that the files give to the recordings for which the runs are wanted. */
  const load = async (ids: string[], claimed = ids): Promise<void> => {
    const wanted = [...new Set(ids)].filter((id) => !chains.has(id));
    if (wanted.length === 0) return;
    const stepIds = new Set([...new Set(claimed)].flatMap((id) => lastSteps.get(id) ?? []));
    const { runs, forgotten, digests } = await lookUp(wanted, [...stepIds].slice(0, IDS_A_REQUEST));
    const digestOf = new Map(digests.map(({ runId, stepId, digest }) => [`${runId}\n${stepId}`, digest]));
    for (const id of wanted) chains.set(id, NO_STEPS);
    for (const { id, stepIds } of runs)
      chains.set(id, {
        marks: stepIds.map(stepIdHash),
        digests: stepIds.map((step) => digestOf.get(`${id}\n${step}`)),
      });
    for (const id of forgotten) chains.set(id, "forgotten");
  };

  const moved = new Map<string, string>();
  const placeOne = async (outline: Outline): Promise<Placement | null> => {
    let { id } = outline;
    for (let tries = 0; ; tries += 1) {
      const chain = chains.get(id) ?? NO_STEPS;
      if (chain === "forgotten") return null;
      const fit = outline.isTraced ? fitTraced(outline, chain) : fitTo(outline, chain);
      if ("known" in fit) {
        chains.set(id, fit.chain);
        if (id === outline.id) moved.delete(id);
        else moved.set(outline.id, id);
        const { parent, forkedFrom: fork } = outline;
        return {
          id,
          parent: parent && (moved.get(parent) ?? parent),
          forkedFrom: fork && { ...fork, runId: moved.get(fork.runId) ?? fork.runId },
          copied: fit.copied,
          known: fit.known,
        };
      }
      const ids = fit.partings.map((mark) => branchId(outline.id, mark, tries));
      await load(ids, [outline.id]);
      id = ids.find((candidate) => chains.get(candidate) !== NO_STEPS) ?? (ids[0] as string);
    }
  };

  const placements = new Map<Outline, Placement | null>();
  for (let start = 0; start < outlines.length; start += RUNS_A_REQUEST) {
    const some = outlines.slice(start, start + RUNS_A_REQUEST);
    await load(some.map(({ id }) => id));
    for (const outline of some) placements.set(outline, await placeOne(outline));
  }
  return placements;
}

/** How a recording continues a run, and the run's steps afterwards. Or else the steps that may name its own run. */
type Fit = { copied: number; known: number; chain: Chain } | { partings: number[] };

function fitTo(outline: Outline, chain: Chain): Fit {
  // A run whose history was a copy begins at a later step of its recording.
  const copied = Math.max(0, outline.marks.indexOf(chain.marks[0] ?? -1));
  const own =
    copied === 0 ? outline : { marks: outline.marks.slice(copied), digests: outline.digests.slice(copied) };
  const shared = Math.min(own.marks.length, chain.marks.length);
  const parting = own.marks.findIndex((mark, index) => index < shared && mark !== chain.marks[index]);
  if (parting >= 0) return partingAt(own.marks, parting);
  // A step's id covers neither its own content nor all of the action before it.
  const differing = own.digests.findIndex(
    (digest, index) => !canBeSameStep(digest, chain.digests[index] ?? digest),
  );
  if (differing >= 0) return partingAt(own.marks, differing);
  const [mine = "", theirs] = [own.digests[shared - 1], chain.digests[shared - 1]];
  const isLonger =
    own.marks.length > shared || (shared === chain.marks.length && actionGrew(theirs ?? "", mine));
  return { copied, known: copied + shared, chain: isLonger ? own : chain };
}

/** An earlier import, of the recording when it was shorter, may have named its run after one of the steps before. */
function partingAt(marks: readonly number[], index: number): Fit {
  return { partings: marks.slice(Math.max(0, index - LOOK_BACK_STEPS), index + 1).reverse() };
}

/** A traced run's id and step ids come from its content, and each file may hold any part of it. */
function fitTraced({ marks }: Outline, chain: Chain): Fit {
  const held = new Set(chain.marks);
  const firstNew = marks.findIndex((mark) => !held.has(mark));
  const all = [...chain.marks, ...marks.filter((mark) => !held.has(mark))];
  return { copied: 0, known: firstNew < 0 ? marks.length : firstNew, chain: { marks: all, digests: [] } };
}

function branchId(id: string, mark: number, tries: number): string {
  return `${id.slice(0, MAX_ID_LENGTH - 9).toWellFormed()}-${hashOf(id, String(mark), String(tries)).slice(0, 8)}`;
}
