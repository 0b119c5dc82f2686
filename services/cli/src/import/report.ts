import { oneLine, printable } from "@onbook/service";
import { toolCallsIn } from "@onbook/transcripts";
import { counted, print, printJson, printTable } from "../output.ts";
import type { Reviewed } from "./publish.ts";
import type { Plan } from "./remainder.ts";
import type { Survey } from "./survey.ts";

const TABLE_ROWS = 200;
const NAMED_FILES = 3;

export interface RunReport {
  id: string;
  parent: string | null;
  steps: number;
  toolCalls: number;
}

/** A run of this import, however many recordings of it there were. */
export interface Tally extends RunReport {
  observed: number;
  /** How many of its observations are new to the log. */
  fresh: number;
  /** How many of its actions are. */
  newSteps: number;
}

export function warn(text: string): void {
  console.error(`onbook: ${printable(oneLine(text, 2000))}`);
}

export function reportFiles(surveys: Survey[]): void {
  for (const { notices, problem } of surveys) for (const text of problem ? [problem] : notices) warn(text);
  const foreign = surveys.filter((survey) => survey.foreign).map(({ source }) => source.name);
  if (foreign.length === 0) return;
  const names = foreign.slice(0, NAMED_FILES).join(", ") + (foreign.length > NAMED_FILES ? ", …" : "");
  warn(`passed over ${counted(foreign.length, "file")} with no run: ${names}`);
}

/** The runs that the placements add up to. It says which were moved or left out. */
export function tally({ placements, held }: Plan): Tally[] {
  const runs = new Map<string, Tally>();
  for (const [outline, placement] of placements) {
    const { id: claimed, marks, digests } = outline;
    if (placement === null) {
      warn(`left out ${claimed}, which was forgotten.`);
      continue;
    }
    const { id, parent, known, copied, forkedFrom } = placement;
    const steps = Math.max(0, outline.steps - copied);
    const toolCalls = outline.toolCalls - sum(digests.slice(0, copied), toolCallsIn);
    const earlier = runs.get(id);
    if (id !== claimed && !earlier) warn(`another run has the id ${claimed}, so this one is ${id}.`);
    if (copied > 0 && !earlier && !held.has(id))
      warn(
        `${id} is a fork of ${forkedFrom?.runId}, and leaves out the ${counted(copied, "step")} that it copies.`,
      );
    const { stepIds: had = [], open = [] } = held.get(id) ?? {};
    const acted = had.length - open.filter(({ actionIds }) => actionIds.length === 0).length;
    runs.set(id, {
      id,
      parent,
      steps: Math.max(steps, earlier?.steps ?? 0),
      toolCalls: Math.max(toolCalls, earlier?.toolCalls ?? 0),
      observed: Math.max(marks.length - copied, earlier?.observed ?? 0),
      fresh: marks.length - known + (earlier?.fresh ?? 0),
      newSteps: Math.max(steps - acted, earlier?.newSteps ?? 0),
    });
  }
  return [...runs.values()];
}

export function sum<T>(items: T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}

const reportOf = ({ id, parent, steps, toolCalls }: Tally): RunReport => ({ id, parent, steps, toolCalls });

function printRows(header: string[], rows: (string | number | null)[][], total: number): void {
  if (rows.length > 0) printTable(header, rows);
  if (total > rows.length) print(`… and ${counted(total - rows.length, "run")} more; --json lists all.`);
}

export function reportDryRun(runs: Tally[], json: boolean): void {
  if (json) {
    printJson({ runs: runs.map(reportOf) });
    return;
  }
  printRows(
    ["RUN", "STEPS", "TOOL CALLS", "PARENT"],
    runs.slice(0, TABLE_ROWS).map((run) => [run.id, run.steps, run.toolCalls, run.parent]),
    runs.length,
  );
  const steps = sum(runs, (run) => run.steps);
  print(`${counted(runs.length, "run")} with ${counted(steps, "step")}. Nothing was imported.`);
}

/** `reviewed` is empty if the reviews were not waited for. */
export function reportImport(runs: Tally[], reviewed: Map<string, Reviewed>, json: boolean): void {
  const rows = runs.map((run) => ({
    ...reportOf(run),
    newSteps: run.newSteps,
    reminders: reviewed.get(run.id)?.reminders ?? null,
    failedReviews: reviewed.get(run.id)?.failed ?? null,
  }));
  const failed = sum(rows, (row) => row.failedReviews ?? 0);
  if (failed > 0) warn(`${counted(failed, "review")} failed. Their runs' pages say why.`);
  if (json) {
    printJson({ runs: rows });
    return;
  }
  printRows(
    ["RUN", "STEPS", "NEW", "REMINDERS"],
    rows.slice(0, TABLE_ROWS).map((row) => [row.id, row.steps, row.newSteps, row.reminders]),
    runs.length,
  );
  const steps = sum(rows, (row) => row.newSteps);
  const reminders = sum(rows, (row) => row.reminders ?? 0);
  const reviews = reviewed.size > 0 ? `, ${counted(reminders, "reminder")}` : "";
  print(`${counted(runs.length, "run")}, ${counted(steps, "new step")}${reviews}.`);
}
