import { type Lesson, reaches, type TeamOf } from "@onbook/lessons";
import { LessonTrial as Trial } from "@onbook/lessons/trial";
import { agentKindOf, type Step } from "@onbook/memory";
import { teamOfOwner } from "@onbook/service";
import {
  type OwnedLesson,
  type PastRun,
  readPastRuns,
  readSteps,
  readTokenTeams,
  type Sql,
} from "@onbook/store";
import type { LessonTrial } from "../shapes/index.ts";

export const MOST_TRIAL_RUNS = 2000;
/** A trial reads on average this many steps for each run that it may read. */
const STEPS_A_RUN = 100;
const MOST_STEPS_OF_A_RUN = 2000;
/** Runs of other kinds of agent are passed over, up to this many times the runs that are asked for. */
const CANDIDATES_A_RUN = 5;
/** Few, because under `onbook up` a trial shares its thread with the gateway. */
const PAGE_STEPS = 50;
const MOST_PLACES = 20;

type Outcomes = { runs: number; passed: number; failed: number };

function count(outcomes: Outcomes, { reward }: PastRun): void {
  outcomes.runs++;
  if (reward !== null) outcomes[reward >= 1 ? "passed" : "failed"]++;
}

/** The newest runs that the lesson reaches, and whether it may reach older ones too. */
async function runsInScope(
  sql: Sql,
  { lesson, team }: OwnedLesson,
  most: number,
): Promise<{ runs: PastRun[]; hasMore: boolean }> {
  const isNarrow = lesson.agentKind !== null || lesson.owner !== null;
  const limit = most * (isNarrow ? CANDIDATES_A_RUN : 1) + 1;
  const [candidates, tokens] = await Promise.all([
    readPastRuns(sql, { team, labels: lesson.labels }, limit),
    readTokenTeams(sql),
  ]);
  const teams = new Map(tokens.map((token) => [token.owner, token.team]));
  const teamOf: TeamOf = (owner) => teamOfOwner(owner) ?? teams.get(owner ?? "") ?? null;
  const runs = candidates.filter((run) => reaches(lesson, { ...run, agentKind: agentKindOf(run) }, teamOf));
  return { runs: runs.slice(0, most), hasMore: runs.length > most || candidates.length === limit };
}

function taught({ evidence }: Lesson, run: PastRun): boolean {
  return evidence.some(({ runId }) => runId === run.id);
}

async function* stepsOf(sql: Sql, { id, observed }: PastRun, read: { steps: number }): AsyncIterable<Step> {
  for (let first = 1; first <= Math.min(observed, MOST_STEPS_OF_A_RUN); first += PAGE_STEPS) {
    const steps = await readSteps(sql, id, first, first + PAGE_STEPS - 1);
    read.steps += steps.length;
    yield* steps;
  }
}

/** Where the lesson would have spoken in the newest runs of its scope. It calls no model and changes nothing. */
export async function tryLesson(
  sql: Sql,
  owned: OwnedLesson,
  mostRuns: number,
  gone: AbortSignal,
): Promise<LessonTrial> {
  const { runs, hasMore } = await runsInScope(sql, owned, mostRuns);
  const trial = new Trial(owned.lesson);
  const read = { runs: 0, passed: 0, failed: 0, steps: 0 };
  const spoke = { runs: 0, passed: 0, failed: 0, times: 0, evidenceRuns: 0, calls: 0, failedCalls: 0 };
  const places: LessonTrial["places"] = [];
  for (const run of runs) {
    if (read.steps >= mostRuns * STEPS_A_RUN || gone.aborted) break;
    const found = await trial.on(run, stepsOf(sql, run, read));
    count(read, run);
    if (!found.first) continue;
    count(spoke, run);
    for (const figure of ["times", "calls", "failedCalls"] as const) spoke[figure] += found[figure];
    if (taught(owned.lesson, run)) spoke.evidenceRuns++;
    places.push({ runId: run.id, title: run.title, reward: run.reward, ...found.first });
  }
  // A run that passed without the lesson is where it is likeliest to be in the way.
  places.sort((a, b) => Number((b.reward ?? 0) >= 1) - Number((a.reward ?? 0) >= 1));
  const complete =
    !hasMore && read.runs === runs.length && runs.every((run) => run.observed <= MOST_STEPS_OF_A_RUN);
  return { read, complete, spoke, places: places.slice(0, MOST_PLACES) };
}
