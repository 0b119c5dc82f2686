import type { Entry } from "@onbook/memory";
import { LIVE } from "@onbook/schemas";
import { oneLine, setting } from "@onbook/service";
import type { Comparison, DifferingRun, DifferingStep, RunComparison, Side, StoredBank } from "@onbook/store";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings, runPath } from "../console-client.ts";
import { counted, dollars, print, printJson, printTable } from "../output.ts";

const COLUMN = 70;
const PAGE = 500;
const MOST_STEPS_NAMED = 12;

type FleetComparison = Comparison & { differing: DifferingRun[]; next: string | null };

export const diff = defineCommand({
  name: "diff",
  summary: "show two generations side by side; with one name, the other is live",
  operands: "<generation> [other]",
  settings: consoleClientSettings.extend({
    run: setting(z.array(z.string().min(1)).prefault([]), {
      value: "ID",
      repeat: true,
      help: "only this run, with its verdicts step by step and both banks",
    }),
    ...jsonSetting,
  }),
  async run(settings, [first = "", second]) {
    const client = new ConsoleClient(settings);
    const [a, b] = second === undefined ? [LIVE, first] : [first, second];
    if (settings.run.length === 0) {
      const comparison = await compareFleet(client, a, b);
      if (settings.json) printJson(comparison);
      else showFleet(comparison);
    }
    for (const run of settings.run) {
      const comparison = await client.get<RunComparison>(`${runPath(run)}/diff`, { a, b });
      if (settings.json) printJson(comparison);
      else showRun(comparison);
    }
    return 0;
  },
});

/** With every page of the runs that differ. */
async function compareFleet(client: ConsoleClient, a: string, b: string): Promise<FleetComparison> {
  const whole = await client.get<FleetComparison>("/api/diff", { a, b, limit: PAGE });
  while (whole.next !== null) {
    const page: FleetComparison = await client.get("/api/diff", { a, b, limit: PAGE, cursor: whole.next });
    whole.differing.push(...page.differing);
    whole.next = page.next;
  }
  return whole;
}

function showSides(a: Side, b: Side): void {
  const row = (name: string, of: (side: Side) => string | number): (string | number)[] => [
    name,
    of(a),
    of(b),
  ];
  printTable(
    ["", a.generation, b.generation],
    [
      row("steps covered", (side) => side.covered),
      ...(["reminded", "silent", "suppressed", "skipped", "failed"] as const).map((kind) =>
        row(kind, (side) => side[kind]),
      ),
      row("entries in banks", (side) => side.entries),
      row("memory tokens", (side) => side.tokens),
      row("memory cost", (side) => dollars(side.costUsd)),
    ],
  );
}

function showFleet({ a, b, runCount, differing }: FleetComparison): void {
  print(`${counted(runCount, "run")} in both generations.\n`);
  showSides(a, b);
  print(`\nThe reminders differ, or only one review failed, in ${counted(differing.length, "run")}.`);
  if (differing.length === 0) return;
  const stepsWhere = ({ steps }: DifferingRun, holds: (step: DifferingStep) => boolean): string | null => {
    const numbers = steps.filter(holds).map(({ step }) => step);
    const more = numbers.length > MOST_STEPS_NAMED ? ` and ${numbers.length - MOST_STEPS_NAMED} more` : "";
    return numbers.slice(0, MOST_STEPS_NAMED).join(", ") + more || null;
  };
  printTable(
    ["RUN", `ONLY ${a.generation} AT`, `ONLY ${b.generation} AT`, "OTHER WORDS AT", "FAILED AT"],
    differing.map((run) => [
      run.id,
      stepsWhere(run, (step) => step.a === "reminded" && step.b === null),
      stepsWhere(run, (step) => step.a === null && step.b === "reminded"),
      stepsWhere(run, (step) => step.a === step.b),
      stepsWhere(run, (step) => step.a === "failed" || step.b === "failed"),
    ]),
  );
  print("Add --run ID for one run's verdicts and banks.");
}

function showRun({ id, a, b, steps, banks }: RunComparison): void {
  print(`${id}\n`);
  showSides(a, b);
  print();
  const cell = (verdict: (typeof steps)[number]["a"]): string | null =>
    verdict &&
    oneLine(verdict.reminder ? `${verdict.verdict}: ${verdict.reminder}` : verdict.verdict, COLUMN);
  printTable(
    ["STEP", "", a.generation, b.generation],
    steps.map((step) => [
      step.step,
      step.a?.verdict === step.b?.verdict && step.a?.reminder === step.b?.reminder ? "" : "≠",
      cell(step.a),
      cell(step.b),
    ]),
  );
  print();
  printTable(["BANK", a.generation, b.generation], bankRows(banks.a, banks.b));
}

/** Entries with the same text share a row. */
function bankRows(a: StoredBank, b: StoredBank): (string | null)[][] {
  const texts = (entries: Entry[]): Set<string> => new Set(entries.map((entry) => entry.content));
  const rows = (["knowledge", "procedural"] as const).flatMap((kind) => {
    const sides = [texts(a[kind]), texts(b[kind])];
    const all = new Set(sides.flatMap((side) => [...side]));
    return [...all].map((text) => [
      kind,
      ...sides.map((side) => (side.has(text) ? oneLine(text, COLUMN) : null)),
    ]);
  });
  return [["status", ...[a, b].map(({ status }) => oneLine(status, COLUMN) || null)], ...rows];
}
