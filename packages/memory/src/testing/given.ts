import type { ObservationPart } from "@onbook/schemas";
import type { View } from "../agent.ts";
import { type Bank, EMPTY_BANK, type Entry } from "../bank.ts";
import type { Action, Step } from "../run.ts";
import type { Recorded } from "./drive.ts";

/** Something that the agent did, and what it saw next. */
export interface Move {
  action: Action;
  observation: ObservationPart[];
  compaction?: boolean;
}

function part(speaker: ObservationPart["speaker"], text: string): ObservationPart {
  return { speaker, text, toolCallId: null, failed: false, exitCode: null };
}

export function calls(name: string, given: object, result: string, failed: boolean = false): Move {
  return {
    action: {
      text: "",
      reasoning: null,
      toolCalls: [{ id: "call", name, arguments: JSON.stringify(given) }],
    },
    observation: [{ ...part("tool", result), toolCallId: "call", failed }],
  };
}

export const runs = (command: string, output: string = "ok"): Move => calls("bash", { command }, output);
export const fails = (command: string, error: string): Move => calls("bash", { command }, error, true);
export const edits = (file: string): Move => calls("edit_file", { file }, "saved");

/** The agent writes some text and no tool call, and a user message comes back. */
export function talks(text: string, answer: string): Move {
  return { action: { text, reasoning: null, toolCalls: [] }, observation: [part("user", answer)] };
}

export const compacts = (): Move => ({ ...talks("", "A summary of the work so far."), compaction: true });

/** Steps in which nothing of note happens. */
export const looks = (count: number, name: string = "file"): Move[] =>
  Array.from({ length: count }, (_, index) => runs(`cat ${name}${index}`, `text of ${name}${index}`));

/** A run whose step 1 is the task. Move n is seen at step n + 1. */
export function given(task: string, ...moves: Move[]): Recorded {
  const seen = [{ observation: [part("user", task)], compaction: false }, ...moves];
  const steps = seen.map(
    ({ observation, compaction = false }, index): Step => ({
      number: index + 1,
      observation,
      compaction,
      action: moves[index]?.action ?? null,
    }),
  );
  return { run: { id: "run", task, policy: null, labels: {} }, steps };
}

/** The run at its last step, with every step before it reviewed. */
export function viewOf({ run, steps }: Recorded, rest: Partial<View> = {}): View {
  const read = steps.length - 1;
  const spent = { tokens: 0, usd: 0 };
  return { run, steps, bank: EMPTY_BANK, covered: read, read, reminders: [], spent, backlog: false, ...rest };
}

/** A bank whose knowledge has the ids k1, k2 and so on. */
export function bankOf(contents: string[], status: string = ""): Bank {
  const entry = (content: string, index: number): Entry => ({
    id: `k${index + 1}`,
    content,
    cites: [1],
    basis: "observed",
  });
  return { status, knowledge: contents.map(entry), procedural: [] };
}
