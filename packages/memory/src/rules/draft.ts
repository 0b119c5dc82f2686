import { oneLine } from "@onbook/service";
import { type Bank, type Edit, type Entry, evolve } from "../bank.ts";
import type { Decision } from "../finding.ts";
import { type Command, spelled } from "../steps/commands.ts";

/** Repeats are counted up to this many, and nothing is said after that. */
export const MOST_COUNTED = 64;

/** One review's work so far. An entry's id names its call and its result, so the bank is all the memory it needs. */
export interface Draft {
  bank: Bank;
  edits: Edit[];
  decision: Decision;
}

export function apply(draft: Draft, edit: Edit): void {
  draft.bank = evolve(draft.bank, edit);
  draft.edits.push(edit);
}

export function forget(draft: Draft, entry: Entry): void {
  apply(draft, { type: "EntryDeleted", entryId: entry.id });
}

export function note(draft: Draft, entryId: string, content: string, cites: number[]): void {
  apply(draft, { type: "ProcedureSaved", entryId, content, cites, basis: "observed" });
}

export function quoted({ commands }: { commands: Command[] }): string {
  return `\`${oneLine(commands.map(spelled).join("; "), 140)}\``;
}

export function stepList(steps: number[]): string {
  if (steps.length === 1) return `step ${steps[0]}`;
  return `steps ${steps.length > 5 ? "…, " : ""}${steps.slice(-5).join(", ")}`;
}
