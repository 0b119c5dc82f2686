import type { StepArchive } from "../look-up/archive.ts";
import type { Step } from "../run.ts";
import { type Turn, turnsOf } from "../steps/turn.ts";

const textOf = ({ after, step }: Turn): string => JSON.stringify([after, step.observation]).toLowerCase();

/** One run's steps, held in memory in the place of the tables. */
export function archiveOf(steps: Step[]): StepArchive {
  const turns = turnsOf(steps, 1);
  return {
    newest: async () => steps.at(-1)?.number ?? 0,
    match: async (_runId, terms, first, last) =>
      turns
        .filter(({ step }) => step.number >= first && step.number <= last)
        .map((turn) => [turn.step.number, textOf(turn)] as const)
        .map(([number, text]) => ({
          number,
          size: text.length,
          terms: terms.flatMap((term, index) => (text.includes(term.toLowerCase()) ? index : [])),
        })),
    read: async (_runId, numbers) => turns.filter(({ step }) => numbers.includes(step.number)),
  };
}
