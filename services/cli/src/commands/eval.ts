import type { Comparison, Evaluation, Side } from "@onbook/evaluation";
import { memorySettings } from "@onbook/memory";
import { label, oneLine, setting } from "@onbook/service";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { decimal } from "../decimal.ts";
import { counted, dollars, percent, print, printJson, printTable } from "../output.ts";

const MOST_NAMED = 20;
const name = z.string().min(1);

export const evaluate = defineCommand({
  name: "eval",
  summary: "compare the outcomes of runs, task by task",
  settings: consoleClientSettings.extend({
    by: setting(name.prefault("arm"), { value: "LABEL", help: "the label whose values are compared" }),
    baseline: setting(name.prefault("off"), {
      value: "VALUE",
      help: "the value that the others are compared with",
    }),
    label: setting(z.array(label).prefault([]), {
      value: "KEY=VALUE",
      repeat: true,
      help: "only runs with it",
    }),
    domainLabel: setting(name.prefault("domain"), {
      value: "LABEL",
      help: "the label that names a task's domain",
    }),
    passAt: setting(decimal.prefault(1), { value: "REWARD", help: "the least reward that counts as a pass" }),
    prices: memorySettings.shape.prices,
    ...jsonSetting,
  }),
  async run(settings) {
    const { by, baseline, label, domainLabel, passAt, prices } = settings;
    const query = { by, baseline, label, domainLabel, passAt, prices: prices && JSON.stringify(prices) };
    const found = await new ConsoleClient(settings).get<Evaluation>("/api/eval", query);
    if (settings.json) {
      printJson(found);
      return 0;
    }
    if (found.comparisons.length === 0)
      print(`Every run has ${by}=${baseline}, so there is nothing to compare.`);
    for (const comparison of found.comparisons) printComparison(comparison, by, baseline);
    printRuns(
      `Left out (${countByReason(found.leftOut)})`,
      found.leftOut.map(({ runId, value, reason }) => `${runId} (${value}): ${reason}`),
    );
    return 0;
  },
});

const signed = (amount: number): string => `${amount > 0 ? "+" : ""}${amount.toFixed(1)}`;
const points = (fraction: number | null): string => (fraction === null ? "-" : signed(fraction * 100));
const seconds = (time: number | null): string => (time === null ? "-" : `${time.toFixed(1)} s`);

const CONCLUSIONS: Record<Comparison["conclusion"], string> = {
  better: "Better than the baseline.",
  worse: "Worse than the baseline.",
  "no-difference": "No difference was found.",
  "too-few": "Too few runs to tell.",
};

function finding({ difference, interval, p, test, wins, losses }: Comparison): string {
  if (p === null) return "No task has a reward on both sides.";
  const range = interval
    ? `95% interval ${points(interval[0])} to ${points(interval[1])}`
    : "no interval, as no task varies";
  const method = test === "mcnemar" ? "exact McNemar test" : "permutation test by task";
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  return `${points(difference)} points (${range}). Won ${wins}, lost ${losses}: ${chance}, ${method}.`;
}

function printComparison(comparison: Comparison, by: string, baseline: string): void {
  const { value, pairs, domains, addedSeconds } = comparison;
  print(oneLine(`${by}=${value} against ${by}=${baseline}, on ${counted(pairs, "paired task")}`, 400));
  print(`${CONCLUSIONS[comparison.conclusion]} ${finding(comparison)}\n`);
  const row = (title: string, of: (side: Side) => string | number, change = ""): (string | number)[] => [
    title,
    of(comparison.baseline),
    of(comparison.compared),
    change,
  ];
  const byDomain = [
    ...domains.map((within) => [
      `pass@1 in ${within.domain ?? "no domain"} (${counted(within.pairs, "task")})`,
      ...[percent(within.baseline), percent(within.compared), points(within.difference)],
    ]),
    row("pass@1, macro", (side) => percent(side.macro), points(comparison.macroDifference)),
  ];
  const checks = [
    row("checks", (side) => side.checks),
    row("objections", (side) => side.objections),
    row("calls changed", (side) => side.changedCalls),
    row("held for checks, in all", (side) => seconds(side.checkSeconds)),
  ];
  if (pairs > 0) {
    printTable(
      ["", baseline, value, "DIFFERENCE"],
      [
        row("runs", (side) => side.runs),
        row("pass@1, task-weighted", (side) => percent(side.passAt1), points(comparison.difference)),
        ...(domains.some(({ domain }) => domain !== null) ? byDomain : []),
        row("intervention rate", (side) => percent(side.interventionRate)),
        row(
          "time a run",
          (side) => seconds(side.seconds),
          addedSeconds === null ? "-" : `${signed(addedSeconds)} s`,
        ),
        row("held by the gateway", (side) => seconds(side.heldSeconds)),
        ...(comparison.baseline.checks + comparison.compared.checks > 0 ? checks : []),
        row("memory cost a run", (side) => dollars(side.memoryUsd)),
        row("cost per solved task", (side) =>
          side.passAt1 === 0 ? "none solved" : dollars(side.usdPerSolved),
        ),
      ],
    );
    print();
  }
  printRuns(
    "No pair",
    comparison.unpaired.map((run) => `${run.runId} (${run.value}): task ${run.taskKey}`),
  );
}

function countByReason(leftOut: Evaluation["leftOut"]): string {
  const reasons = leftOut.map(({ reason }) => reason);
  return [...new Set(reasons)]
    .map((reason) => `${reason}: ${reasons.filter((other) => other === reason).length}`)
    .join(", ");
}

function printRuns(title: string, lines: string[]): void {
  if (lines.length === 0) return;
  print(`${title}, ${counted(lines.length, "run")}:`);
  for (const line of lines.slice(0, MOST_NAMED)) print(`  ${oneLine(line, 400)}`);
  print(lines.length > MOST_NAMED ? `  and ${lines.length - MOST_NAMED} more, which --json names\n` : "");
}
