export interface Target {
  what: string;
  measured: number;
  baseline: number;
  bound: string;
  met: boolean;
}

export function atMost(times: number, what: string, measured: number, baseline: number): Target {
  return { what, measured, baseline, bound: `at most ${times}`, met: measured <= times * baseline };
}

export function atLeast(times: number, what: string, measured: number, baseline: number): Target {
  return { what, measured, baseline, bound: `at least ${times}`, met: measured >= times * baseline };
}

export function quantile(values: number[], share: number): number {
  if (values.length === 0) throw new Error("Nothing was measured.");
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}

export const median = (values: number[]): number => quantile(values, 0.5);
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function shown(cell: string | number | undefined): string {
  if (typeof cell !== "number") return cell ?? "";
  return cell.toLocaleString(
    "en-US",
    Math.abs(cell) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

/** As Markdown. The columns are all the keys of all the rows. */
export function printTable(rows: Record<string, string | number>[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [
    columns,
    columns.map(() => "---"),
    ...rows.map((row) => columns.map((key) => shown(row[key]))),
  ];
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index].length)));
  console.log();
  for (const line of lines)
    console.log(`| ${line.map((cell, index) => cell.padEnd(widths[index])).join(" | ")} |`);
}

export function printTargets(targets: Target[]): void {
  console.log("\n## Targets");
  printTable(
    targets.map(({ what, measured, baseline, bound, met }) => ({
      ...{ what, Onbook: measured, baseline, ratio: measured / baseline },
      ...{ target: bound, met: met ? "yes" : "NO" },
    })),
  );
}
