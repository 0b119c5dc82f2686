import type { Entry } from "@onbook/memory";
import { LIVE } from "@onbook/schemas";
import { oneLine, setting } from "@onbook/service";
import type { Comparison, RunComparison, Side, StoredBank } from "@onbook/store";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { counted, dollars, print, printJson, printTable } from "../output.ts";

const COLUMN = 70;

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
      const comparison = await client.get<Comparison>("/api/diff", { a, b });
      if (settings.json) printJson(comparison);
      else showFleet(comparison);
    }
    for (const run of settings.run) {
      const comparison = await client.get<RunComparison>(`/api/runs/${encodeURIComponent(run)}/diff`, {
        a,
        b,
      });
      if (settings.json) printJson(comparison);
      else showRun(comparison);
    }
    return 0;
  },
});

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

function showFleet({ a, b, runCount, runs }: Comparison): void {
  print(`${counted(runCount, "run")} in both generations.\n`);
  showSides(a, b);
  print();
  const both = (run: (typeof runs)[number], of: (side: Side) => string | number): string =>
    `${of(run.a)} | ${of(run.b)}`;
  printTable(
    ["RUN", "REMINDED", "FAILED", "ENTRIES", "COST"],
    runs.map((run) => [
      run.id,
      ...[
        both(run, (side) => side.reminded),
        both(run, (side) => side.failed),
        both(run, (side) => side.entries),
      ],
      both(run, (side) => dollars(side.costUsd)),
    ]),
  );
  if (runs.length < runCount) print(`These are the ${runs.length} that differ most in reminders.`);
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
      step.a?.verdict === step.b?.verdict ? "" : "≠",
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
