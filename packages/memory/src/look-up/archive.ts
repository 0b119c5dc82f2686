import type { Turn } from "../steps/turn.ts";

/** Which of a search's terms stand in one step, or in the action that led to it. */
export interface StepMatch {
  number: number;
  /** The length of its text. */
  size: number;
  /** Indexes into the terms. */
  terms: number[];
}

/** Where a run's steps are kept once they have left the coach's memory. It may be behind the log, or away. */
export interface StepArchive {
  /** The number of the run's newest step that it holds, or 0. */
  newest(runId: string): Promise<number>;
  /** Every step from `first` to `last`, with the terms that it holds in any case of letters. */
  match(runId: string, terms: string[], first: number, last: number): Promise<StepMatch[]>;
  /** Those of the steps that it holds, in order. Their own actions are left out, as those belong to the next turn. */
  read(runId: string, numbers: number[]): Promise<Turn[]>;
}
