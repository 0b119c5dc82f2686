import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LessonSource, Step } from "@onbook/memory";
import { archiveOf } from "../../packages/memory/src/testing/archive.ts";
import { agentWith, type Driven, drive, type Recorded, runsIn } from "../memory/drive.ts";
import {
  callsOf,
  type RecordedReview,
  remind,
  type Script,
  SILENT,
  startMemoryModel,
} from "../support/memory-model.ts";

const WRITE = 1.25;
const READ = 0.1;
const LEAN_REMINDER = 600;

/** A published run, up to the last step that Opus reviewed. */
export interface Published extends Recorded {
  reviews: RecordedReview[];
}

export interface Measure {
  /** Characters of input, with cache writes and reads at their weights. */
  billed: number;
  /** Characters of the user's messages alone, unweighted. */
  sent: number;
  calls: number;
  /** The fewest steps that any prompt showed in full, once there were eight to show. */
  narrowest: number;
  driven: Driven[];
}

export async function publishedRuns(runs: string): Promise<Published[]> {
  const read = async (name: string): Promise<Published[]> => {
    const folder = join(runs, "paper", name);
    const { reviews } = JSON.parse(readFileSync(join(folder, "reviews.json"), "utf8")) as Published;
    const found = await runsIn(join(folder, "coached.atif.json"));
    return found.map(({ run, steps }) => ({ run, steps: steps.slice(0, reviews.length), reviews }));
  };
  return (await Promise.all(readdirSync(join(runs, "paper")).sort().map(read))).flat();
}

/** The published steps and edits end to end, round and round, each round with entry ids of its own. */
export function longRun(published: Published[], length: number): Published {
  const round = published.flatMap(({ steps, reviews }) =>
    steps.map((step, index) => ({ step, review: reviews[index] as RecordedReview })),
  );
  const long: Published = { run: (published[0] as Published).run, steps: [], reviews: [] };
  for (let number = 1; number <= length; number += 1) {
    const { step, review } = round[(number - 1) % round.length] as { step: Step; review: RecordedReview };
    const lap = Math.floor((number - 1) / round.length);
    const edits = review.edits.map((edit) => (edit.id ? { ...edit, id: `${edit.id}-${lap}` } : edit));
    long.steps.push({ ...step, number });
    long.reviews.push({ ...review, after_step_id: number, edits });
  }
  return long;
}

/**
 * Opus's replies for any preset. A review that follows skipped steps gets their edits too, so the bank is as large
 * under every schedule. In one call, the reminder is shortened and cited, so that it is sent and shows in later prompts.
 */
function replies({ reviews }: Published, oneCall: boolean): Script {
  let applied = 0;
  return ({ step, tools, prompt }) => {
    if (prompt.includes("\n<proposal")) return SILENT;
    const reminder = reviews[step - 1]?.reminder;
    if (tools.length === 0) return reminder ? remind(reminder) : SILENT;
    const calls = reviews.slice(applied, step).flatMap(callsOf);
    applied = step;
    if (!oneCall) return { calls, text: "Done." };
    const oldest = /<knowledge>\n\[([\w-]+)\]/.exec(prompt)?.[1] ?? "";
    return { ...(reminder ? remind(reminder.slice(0, LEAN_REMINDER), oldest) : SILENT), calls };
  };
}

export interface Conditions {
  cacheMinimumTokens?: number;
  /** Whether recorded actions are checked, as in an import. No check objects. */
  checks?: boolean;
  lessons?: LessonSource;
}

/** Replays the runs one after another against one server, through the real `anthropic:` back end. */
export async function measure(
  runs: Published[],
  settings: { preset?: string; trigger?: string; every?: number },
  { cacheMinimumTokens = 512, checks = false, lessons }: Conditions = {},
): Promise<Measure> {
  let script: Script = () => SILENT;
  const model = await startMemoryModel((request) => script(request), { cacheMinimumTokens });
  try {
    const all = {
      memoryModel: "anthropic:scripted",
      memoryUrl: model.url,
      tokensPerMinute: 1e12,
      ...settings,
    };
    const driven: Driven[] = [];
    for (const run of runs) {
      script = replies(run, settings.preset !== "paper");
      driven.push(await drive(agentWith(all, { lessons, archive: archiveOf(run.steps) }), run, checks));
    }
    const failed = driven.flatMap(({ checks }) => checks).find(({ outcome }) => outcome === "failed");
    if (failed) throw new Error(`The check of step ${failed.step} failed: ${failed.reason}`);
    const lost = driven.flatMap(({ reviews }) => reviews).find(({ read }) => !read);
    if (lost) throw new Error(`The review of step ${lost.step} was ${lost.verdict}: ${lost.reason}`);
    const total = { billed: 0, sent: 0, calls: model.requests.length, narrowest: Infinity, driven };
    for (const { bill, prompt, step } of model.requests) {
      total.billed += bill ? bill.plain + bill.written * WRITE + bill.read * READ : Number.NaN;
      total.sent += prompt.length;
      if (step >= 8) total.narrowest = Math.min(total.narrowest, prompt.match(/^<step n=/gm)?.length ?? 0);
    }
    return total;
  } finally {
    await model.close();
  }
}

/** Of the steps at which Opus began a streak of reminders, how many there are and how many were reviewed. */
export function streakStarts(runs: Published[], { driven }: Measure): { all: number; reviewed: number } {
  const reviewed = runs.flatMap(({ reviews }, index) =>
    reviews
      .filter((review, at) => review.reminder && !reviews[at - 1]?.reminder)
      .map((start) => driven[index]?.reviews.some(({ step }) => step === start.after_step_id)),
  );
  return { all: reviewed.length, reviewed: reviewed.filter(Boolean).length };
}
