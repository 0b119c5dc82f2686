import type { LookUp } from "@onbook/schemas";
import { within } from "@onbook/service";
import type { View } from "../agent.ts";
import type { Method } from "../method.ts";
import { type Passage, passageOf } from "../prompt/steps.ts";
import { lastStep, windowStart } from "../steps/window.ts";
import type { StepArchive, StepMatch } from "./archive.ts";
import { bestExcerpts, excerptsOfStep } from "./excerpts.ts";
import { rankSteps, type Term, termsOf, weighted } from "./ranking.ts";
import type { LookUpRequest } from "./request.ts";

/** Steps are matched a page at a time, so that an embedded database can answer others in between. */
const PAGE_STEPS = 250;
const MOST_SEARCHED = 20_000;
/** The best steps are read whole, up to this many and about this many characters. */
const MOST_READ = 48;
const MOST_READ_SIZE = 1_500_000;

export type Found = Pick<LookUp, "excerpts" | "note">;

interface Search {
  archive: StepArchive;
  method: Method;
  view: View;
  /** False once no further page should be begun. */
  hasTime(): boolean;
}

const nothing = (note: string): Found => ({ excerpts: [], note });
const UNAVAILABLE = nothing(
  "The earlier steps cannot be read just now. This says nothing of what they hold.",
);

async function passagesOf({ archive, method, view }: Search, numbers: number[]): Promise<Passage[]> {
  const turns = await archive.read(view.run.id, numbers);
  return numbers.flatMap((number) =>
    turns.filter(({ step }) => step.number === number).map((turn) => passageOf(method, view.run, turn)),
  );
}

async function readStep(search: Search, number: number, terms: Term[]): Promise<Found> {
  if (number > lastStep(search.view)) return nothing(`There is no step ${number} yet.`);
  const [passage] = await passagesOf(search, [number]);
  if (!passage) return nothing(`Step ${number} is not on record just now.`);
  const excerpts = excerptsOfStep(passage, terms);
  return excerpts.length > 0 ? { excerpts, note: null } : nothing(`Step ${number} holds only the task.`);
}

/** The steps in the prompt are left out. The query comes from them, so they would match it best. */
async function searchSteps(search: Search, given: Term[]): Promise<Found> {
  const { archive, method, view, hasTime } = search;
  const beforeWindow = windowStart(method, lastStep(view), view.read) - 1;
  if (beforeWindow === 0) return nothing("There are no steps before those above.");
  const last = Math.min(beforeWindow, await archive.newest(view.run.id));
  const words = given.map(({ text }) => text);
  const steps: StepMatch[] = [];
  for (let end = last; end > Math.max(0, last - MOST_SEARCHED) && hasTime(); end -= PAGE_STEPS)
    steps.push(...(await archive.match(view.run.id, words, Math.max(1, end - PAGE_STEPS + 1), end)));
  if (steps.length === 0) return UNAVAILABLE;

  const terms = weighted(given, steps);
  const best: number[] = [];
  let room = MOST_READ_SIZE;
  for (const { number, size } of rankSteps(terms, steps).slice(0, MOST_READ)) {
    if (room > 0) best.push(number);
    room -= size;
  }
  const excerpts = best.length > 0 ? bestExcerpts(await passagesOf(search, best), terms) : [];
  const first = Math.min(...steps.map(({ number }) => number));
  const notes = [
    excerpts.length === 0 && "No earlier step holds these words.",
    (first > 1 || last < beforeWindow) && `Only steps ${first} to ${last} could be searched.`,
  ];
  return { excerpts, note: notes.filter(Boolean).join(" ") || null };
}

/** Answers one look-up within `patienceMs`, from no step after the one under review. It never rejects. */
export function lookUp(
  archive: StepArchive | undefined,
  method: Method,
  view: View,
  { query, step }: LookUpRequest,
  patienceMs: number,
): Promise<Found> {
  const terms = termsOf(query);
  if (step === null && terms.length === 0)
    return Promise.resolve(nothing("Give a query or a step's number."));
  if (!archive) return Promise.resolve(UNAVAILABLE);
  // The other half of the time is for reading the steps that match.
  const until = performance.now() + patienceMs / 2;
  const search = { archive, method, view, hasTime: () => performance.now() < until };
  const answer = step === null ? searchSteps(search, terms) : readStep(search, step, terms);
  return within(patienceMs, answer).catch(() => UNAVAILABLE);
}
