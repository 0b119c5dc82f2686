import { createHash } from "node:crypto";
import { type Example, type Overrides, Retracing } from "@onbook/memory";
import {
  readSteps,
  readTaughtReviews,
  readTaughtRun,
  type Sql,
  type TaughtReview,
  type TaughtRun,
} from "@onbook/store";

const REVIEWS_A_PAGE = 50;

export interface ChatChoice {
  generation: string;
  minReward?: number | undefined;
  rating?: "helpful" | "rated" | undefined;
  holdout: number;
  holdoutTasks: string[];
  settings: Overrides;
}

/** By the task alone, so that a task stays on its side whatever is filtered out or logged later. */
function splitOf({ family, taskKey }: TaughtRun, { holdout, holdoutTasks }: ChatChoice): "train" | "test" {
  const point = createHash("sha256").update(family).digest().readUInt32BE() / 2 ** 32;
  return point < holdout || (taskKey !== null && holdoutTasks.includes(taskKey)) ? "test" : "train";
}

function isWanted({ helpful }: TaughtReview, { rating }: ChatChoice): boolean {
  return rating === undefined || (rating === "rated" ? helpful !== null : helpful === true);
}

function lineOf({ phase, messages, reply, tools }: Example, about: object): string {
  return `${JSON.stringify({ messages: [...messages, reply], tools, metadata: { phase, ...about } })}\n`;
}

async function* linesOfRun(sql: Sql, run: TaughtRun, choice: ChatChoice): AsyncGenerator<string> {
  const retracing = new Retracing(run, choice.settings);
  const about = { split: splitOf(run, choice), runId: run.id, taskKey: run.taskKey, reward: run.reward };
  for (let covered = 0; ; ) {
    const reviews = await readTaughtReviews(sql, run.id, choice.generation, covered, REVIEWS_A_PAGE);
    if (reviews.length === 0) return;
    const ahead = await readSteps(sql, run.id, covered + 1, reviews.at(-1)?.lastStep ?? 0);
    for (const review of reviews) {
      const { lastStep: step, trigger, verdict, helpful } = review;
      const steps = ahead.filter(({ number }) => number > covered && number <= step);
      const examples = retracing.pass(review, steps);
      covered = step;
      if (!isWanted(review, choice)) continue;
      const turn = { step, trigger, verdict, helpful, afterFailure: steps.some(({ failed }) => failed) };
      for (const example of examples) yield lineOf(example, { ...about, ...turn });
    }
  }
}

/** One line for each call that the coach would make to the memory model, with the reply to learn. */
export async function* chatLines(sql: Sql, runIds: string[], choice: ChatChoice): AsyncGenerator<string> {
  const { minReward } = choice;
  for (const runId of runIds) {
    const run = await readTaughtRun(sql, runId);
    if (!run || (minReward !== undefined && (run.reward === null || run.reward < minReward))) continue;
    yield* linesOfRun(sql, run, choice);
  }
}
