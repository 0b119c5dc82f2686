// Measures lessons that are learned with no key, on public Terminal-Bench runs. docs/lessons.md has the scoring rule.
import { parseArgs } from "node:util";
import { messageOf } from "@onbook/service";
import { report } from "./lessons/report.ts";
import { readTerminalBench } from "./lessons/runs.ts";

const USAGE = `Usage: pnpm bench:lessons FOLDER [--tuning]
FOLDER holds terminal-bench-*.tar.xz (see docs/lessons.md). ONBOOK_TEST_LABELLED may name it instead.
--tuning leaves out the held-out tasks. Use it while you change the learner.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { tuning: { type: "boolean" } },
});
const folder = positionals[0] ?? process.env.ONBOOK_TEST_LABELLED;
if (!folder) {
  console.error(USAGE);
  process.exit(2);
}
const runs = await readTerminalBench(folder).catch((error) => {
  console.error(`Cannot read the runs: ${messageOf(error)}\n${USAGE}`);
  process.exit(2);
});
const targets = report(runs.filter(({ half }) => !values.tuning || half === "tuning"));
if (!values.tuning && targets.some(({ met }) => !met)) process.exitCode = 1;
