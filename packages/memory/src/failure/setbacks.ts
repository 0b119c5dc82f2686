import type { Outcome } from "../steps/outcome.ts";
import { type FailureKind, kindOf, missingProgramIn } from "./kind.ts";
import { printedBy } from "./output.ts";

/** One way in which a call failed. Its `id` is the failure's signature, which is also its id in analytics. */
export interface Setback extends FailureKind {
  /** The line that says so, as it was printed. */
  error: string;
}

const MOST_SETBACKS = 4;
/** This much of each end of a longer output is read. */
const READ_LENGTH = 16_000;

/**
 * The ways in which a call failed: its failure, and each program of its line that the shell did not find. The shell
 * goes on after that, so the rest of the line may hide it behind more output and an exit code of 0.
 */
export function setbacksOf({
  commands,
  output,
  failure,
}: Pick<Outcome, "commands" | "output" | "failure">): Setback[] {
  const errors = failure ? [failure.error] : [];
  if (output.includes("not found") && commands.some(({ shell }) => shell)) {
    const isLong = output.length > 2 * READ_LENGTH && !output.startsWith("{");
    const ends = isLong ? `${output.slice(0, READ_LENGTH)}\n${output.slice(-READ_LENGTH)}` : output;
    const typed = new Set(commands.flatMap(({ text }) => text.match(/[\w.+-]+/g) ?? []));
    errors.push(...printedBy(commands, ends).filter((line) => typed.has(missingProgramIn(line) ?? "")));
  }
  const byId = new Map<string, Setback>();
  for (const error of errors) {
    const kind = kindOf(commands, error);
    if (!byId.has(kind.id)) byId.set(kind.id, { ...kind, error });
    if (byId.size === MOST_SETBACKS) break;
  }
  return [...byId.values()];
}

/** What a lesson's `when.failure` is compared with. Empty for a call that worked. */
export function signaturesOf(outcome: Pick<Outcome, "commands" | "output" | "failure">): string[] {
  return setbacksOf(outcome).map(({ id }) => id);
}
