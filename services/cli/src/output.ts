import { oneLine, printable } from "@onbook/service";
import { Presets, SingleBar } from "cli-progress";

/** Prints text that may come from an agent. */
export function print(text = ""): void {
  console.log(printable(text));
}

/** One line of JSON. The controls that JSON leaves bare are escaped too, so that it is safe on a terminal. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Aligned columns, each cell on one line. */
export function printTable(header: string[], rows: (string | number | null)[][]): void {
  const cells = [header, ...rows].map((row) =>
    row.map((cell) => printable(oneLine(String(cell ?? "-"), 220))),
  );
  const widths = header.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  for (const row of cells) {
    const padded = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    console.log(padded.join("  ").trimEnd());
  }
}

export function dollars(amount: number | null): string {
  return amount === null ? "unknown" : `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2)}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A bar on standard error; without a terminal, a line every few seconds. It appears at the first update. */
export function progressBar(title: string): { update(done: number, total: number): void; stop(): void } {
  const format = `${title} {bar} {percentage}%  {value}/{total}`;
  const bar = new SingleBar(
    { format, noTTYOutput: true, notTTYSchedule: 5000, linewrap: true },
    Presets.shades_classic,
  );
  let started = false;
  return {
    update(done, total) {
      if (!started) bar.start(total, done);
      started = true;
      bar.setTotal(total);
      bar.update(done);
    },
    stop: () => bar.stop(),
  };
}

export function percent(fraction: number | null): string {
  return fraction === null ? "-" : `${(fraction * 100).toFixed(1)}%`;
}
