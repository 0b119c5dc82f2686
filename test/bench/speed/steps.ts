import { createHash } from "node:crypto";
import { LIVE, makeEvent, type OnbookEvent, type ToolCall } from "@onbook/schemas";

/** Lengths in characters at these quantiles of 1,457 steps of public runs: τ-bench, SWE-bench and Terminal-Bench. */
const QUANTILES = [0, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 1];
const OBSERVATION = [5, 19, 53, 187, 793, 2292, 10_301, 13_385];
const ACTION = [20, 56, 127, 295, 620, 1400, 4843, 19_749];
const TASK_LENGTH = 950;
const POLICY_LENGTH = 5200;
const FAILING = 0.09;
/** One such character makes a whole request two bytes a character in JavaScript. */
const BEYOND_LATIN = 0.1;

/** Mulberry32. */
function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Lines like a program's, with common and rare words, and the quotes and line breaks that JSON escapes. */
const CORPUS = (() => {
  const random = seeded(1);
  const pick = <T>(items: ArrayLike<T>): T => items[Math.floor(random() ** 3 * items.length)];
  const letters = (): string[] =>
    Array.from({ length: 2 + random() * 8 }, () => pick("etaoinsrhldcumfpgwybvk"));
  const words = Array.from({ length: 3000 }, () => letters().join(""));
  const joints = [" ", " ", " ", "_", ".", "\n    ", ", ", " = ", '("', '")\n', "/", ": 1"];
  return Array.from({ length: 200_000 }, () => pick(words) + pick(joints)).join("");
})();

export const POLICY = CORPUS.slice(0, POLICY_LENGTH);

/** Makes up what agents see and do. The same name gives the same text. */
export class Author {
  readonly #random: () => number;

  constructor(name: string) {
    this.#random = seeded(createHash("sha256").update(name).digest().readInt32BE());
  }

  text(length: number): string {
    const start = Math.floor(this.#random() * (CORPUS.length - length));
    return CORPUS.slice(start, start + length);
  }

  id(): string {
    return Array.from({ length: 4 }, () => (2 ** 32 * (1 + this.#random())).toString(16).slice(1, 9)).join(
      "",
    );
  }

  task(): string {
    return this.text(TASK_LENGTH);
  }

  observation(): { text: string; failed: boolean } {
    const failed = this.#random() < FAILING;
    const text = this.text(this.#length(OBSERVATION)) + (this.#random() < BEYOND_LATIN ? " ✓" : "");
    return { text: failed ? `${text}\nValueError: ${this.text(30)}` : text, failed };
  }

  action(): { text: string; toolCalls: [ToolCall] } {
    const half = Math.ceil(this.#length(ACTION) / 2);
    const call = {
      id: `call_${this.id()}`,
      name: "bash",
      arguments: JSON.stringify({ command: this.text(half) }),
    };
    return { text: this.text(half), toolCalls: [call] };
  }

  #length(lengths: number[]): number {
    const share = this.#random();
    const upper = QUANTILES.findIndex((quantile) => quantile > share);
    const part = (share - QUANTILES[upper - 1]) / (QUANTILES[upper] - QUANTILES[upper - 1]);
    return Math.round(lengths[upper - 1] * (lengths[upper] / lengths[upper - 1]) ** part);
  }
}

const USAGE = { inputTokens: 900, outputTokens: 200, cacheReadTokens: 20_000 };

/** A run's events, as a gateway and a coach would write them. */
export class MadeRun {
  steps = 0;
  stepId: string | null = null;
  #sequence = 0;
  readonly #author: Author;

  constructor(readonly runId: string) {
    this.#author = new Author(runId);
  }

  /** The next observation, after the start of the run or the action that led to it. */
  step(): OnbookEvent[] {
    const author = this.#author;
    const here = { runId: this.runId, at: Date.now() };
    const previousStepId = this.stepId;
    const stepId = author.id();
    this.stepId = stepId;
    this.steps++;
    if (previousStepId === null) {
      const task = author.task();
      return [
        makeEvent("RunStarted", { ...here, task, policy: POLICY, origin: "gateway" }),
        makeEvent("StepObserved", { ...here, stepId, observation: [{ speaker: "user", text: task }] }),
      ];
    }
    const action = { ...author.action(), actionId: author.id(), model: "bench", usage: USAGE };
    const observation = [
      { speaker: "tool" as const, ...author.observation(), toolCallId: action.toolCalls[0].id },
    ];
    return [
      makeEvent("StepActed", { ...here, ...action, stepId: previousStepId }),
      makeEvent("StepObserved", { ...here, stepId, previousStepId, observation, model: "bench" }),
    ];
  }

  /** The verdict on the last step. Every fourth has a model's review, which edits the bank twice. */
  review(): OnbookEvent[] {
    const { steps: step, runId } = this;
    const author = this.#author;
    const reviewId = author.id();
    const isRead = step % 4 === 1;
    const here = { runId, at: Date.now(), generation: LIVE };
    const edit = () => ({
      ...here,
      sequence: ++this.#sequence,
      step,
      causeId: reviewId,
      content: author.text(200),
    });
    const edits = isRead
      ? [
          makeEvent("StatusUpdated", edit()),
          makeEvent("KnowledgeSaved", { ...edit(), entryId: `k${step % 40}` }),
        ]
      : [];
    const outcome = isRead
      ? {
          trigger: "interval",
          verdict: "silent" as const,
          calls: [{ phase: "review", model: "bench", reply: author.text(800), usage: USAGE }],
        }
      : { trigger: "none", verdict: "skipped" as const, reason: "no cue" };
    const record = makeEvent("ReviewCompleted", {
      ...{ ...here, ...outcome, reviewId, firstStep: step, lastStep: step, inputOffset: 0, costUsd: 0 },
      ...{ readThrough: step - ((step - 1) % 4), sequence: this.#sequence, settings: SETTINGS },
    });
    return [...edits, record];
  }
}

const SETTINGS = {
  ...{
    memoryModel: "openai:bench",
    preset: "lean",
    arm: "selective",
    trigger: "cue",
    every: "8",
    window: "8",
  },
  ...{ contextTokens: "200000", bankLimit: "40", reminderLimit: "600", promptVersion: "0123456789ab" },
};

/** Publishes reviewed runs, a few hundred at a time with their steps interleaved. Returns the count of events. */
export async function publishHistory(
  log: { publish(events: OnbookEvent[]): Promise<void> },
  runs: MadeRun[],
  steps: number,
): Promise<number> {
  let [count, sending] = [0, Promise.resolve()];
  for (let first = 0; first < runs.length; first += 500) {
    for (let step = 0; step < steps; step++) {
      const events = runs.slice(first, first + 500).flatMap((run) => [...run.step(), ...run.review()]);
      count += events.length;
      await sending;
      sending = log.publish(events);
    }
  }
  await sending;
  return count;
}

export function madeRuns(name: string, count: number): MadeRun[] {
  return Array.from({ length: count }, (_, index) => new MadeRun(`${name}-${index}`));
}
