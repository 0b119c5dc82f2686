import type { Basis } from "@onbook/schemas";

export interface Entry {
  id: string;
  content: string;
  /** The numbers of the steps that it rests on. */
  cites: number[];
  basis: Basis;
}

/** A run's memory. Entries stand in the order in which they were saved. */
export interface Bank {
  status: string;
  knowledge: Entry[];
  procedural: Entry[];
}

/** A mutation without its place in the log. Every `Mutation` event is one. */
export type Edit =
  | { type: "StatusUpdated"; content: string }
  | {
      type: "KnowledgeSaved" | "ProcedureSaved";
      entryId: string;
      content: string;
      cites: number[];
      basis: Basis;
    }
  | { type: "EntryDeleted"; entryId: string };

export const EMPTY_BANK: Bank = { status: "", knowledge: [], procedural: [] };

/** The bank after one edit. Replay is a fold of this over the log. */
export function evolve(bank: Bank, edit: Edit): Bank {
  if (edit.type === "StatusUpdated") return { ...bank, status: edit.content };
  const others = (entries: Entry[]): Entry[] => entries.filter((entry) => entry.id !== edit.entryId);
  const rest = { ...bank, knowledge: others(bank.knowledge), procedural: others(bank.procedural) };
  if (edit.type === "EntryDeleted") return rest;
  const kind = edit.type === "KnowledgeSaved" ? "knowledge" : "procedural";
  const entry = { id: edit.entryId, content: edit.content, cites: edit.cites, basis: edit.basis };
  return { ...rest, [kind]: [...rest[kind], entry] };
}

export function entriesOf(bank: Bank): Entry[] {
  return [...bank.knowledge, ...bank.procedural];
}
