import { HISTORY_STEPS, RECENT_REMINDERS, type Review, type View } from "./agent.ts";
import { type Edit, EMPTY_BANK, evolve } from "./bank.ts";
import { type Section, withSection } from "./digest/sections.ts";
import { type Example, examplesOf } from "./examples.ts";
import type { ShownLesson } from "./lessons/source.ts";
import { methodOf } from "./method.ts";
import type { RunInfo, Step } from "./run.ts";
import { memorySettings, type Overrides } from "./settings.ts";
import { shrink } from "./steps/window.ts";

/** A review as the log has it. */
export interface PastReview extends Pick<Review, "verdict" | "reminder" | "cites" | "edits" | "lookUps"> {
  lastStep: number;
  readThrough: number;
  settings: Record<string, string>;
  /** An operator's or a fork's, since the review before. */
  editsBefore: Edit[];
  /** The sections of the digest that were written between the start of the review before and its own. */
  sectionsBefore?: Section[];
  /** Those that it was shown, in order. Null stands for one whose text is no longer on record. */
  lessons?: (ShownLesson | null)[];
}

/** The recorded settings that shape a prompt. No other is read, since the log may not name a file or an address. */
const shaping = memorySettings.pick({
  preset: true,
  arm: true,
  window: true,
  contextTokens: true,
  bankLimit: true,
  reminderLimit: true,
  digest: true,
  memoryStyle: true,
});
const DEFAULTS = memorySettings.parse({});

/** Walks through a run's reviews, in order, holding what the coach held at each. */
export class Retracing {
  #view: View;

  /** `changes` replace the settings that the reviews recorded. */
  readonly #changes: Overrides;

  constructor(run: RunInfo, changes: Overrides) {
    this.#changes = changes;
    const nothing = { steps: [], covered: 0, read: 0, reminders: [], spent: { tokens: 0, usd: 0 } };
    this.#view = { run, bank: EMPTY_BANK, backlog: true, ...nothing };
  }

  /** Passes the next review and the steps that it covers. Only a reminder or a silence is an example to follow. */
  pass(review: PastReview, steps: Step[]): Example[] {
    const { verdict, lastStep, reminder } = review;
    const before = this.#view;
    const settings = { ...DEFAULTS, ...shaping.parse(review.settings), ...this.#changes };
    const bank = review.editsBefore.reduce(evolve, before.bank);
    const digest = (review.sectionsBefore ?? []).reduce(
      (sections, section) => withSection(sections, section, before.read),
      before.digest ?? [],
    );
    const all = [...before.steps, ...steps].slice(-HISTORY_STEPS);
    const spoken = verdict === "reminded" && reminder !== null ? [{ step: lastStep, text: reminder }] : [];
    const after = {
      ...before,
      bank: review.edits.reduce(evolve, bank),
      digest,
      steps: all,
      covered: lastStep,
      read: review.readThrough,
      reminders: [...before.reminders, ...spoken].slice(-RECENT_REMINDERS),
    };
    this.#view = { ...after, steps: shrink(methodOf(settings), after) };

    if (verdict !== "reminded" && verdict !== "silent") return [];
    const lessons = (review.lessons ?? []).filter((lesson) => lesson !== null);
    // Without a lesson's text, the example would teach a model to say what its prompt does not hold.
    if (lessons.length < (review.lessons?.length ?? 0)) return [];
    if (lessons.length > 0 && methodOf(settings).lessons === "off") return [];
    const shown = all.map((step) => (step.number === lastStep ? { ...step, action: null } : step));
    return examplesOf(settings, { ...before, bank, digest, lessons, steps: shown }, review);
  }
}
