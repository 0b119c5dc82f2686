import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { build } from "../../infra/build.ts";
import { check } from "./check/check.ts";
import type { History } from "./history.ts";
import { oneByOne, plan } from "./plan.ts";
import { reportOf } from "./report.ts";
import { runTrial } from "./trial.ts";

const upTo =
  (most: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };

const options = new Command("pnpm faults")
  .description("Runs agents through Onbook under faults, on services of its own, and checks the history.")
  .option("--seed <N>", "fixes the faults and the agents' scripts", upTo(2 ** 32), 1)
  .option("--faults <N>", "how many faults", upTo(1000), 50)
  .option("--overlap <N>", "the most faults at once", upTo(8), 8)
  .option("--one-by-one", "each kind of fault once and alone, to measure what it does")
  .option("--agents <N>", "agents at work at any time", upTo(2000), 200)
  .option("--pace <MS>", "the mean pause between an agent's calls", upTo(60_000), 20_000)
  .addOption(new Option("--brokers <N>", "the size of the Kafka cluster").choices(["1", "3"]).default("1"))
  .option("--check <FILE>", "only check a history that an earlier run saved")
  .parse()
  .opts();

async function recorded(): Promise<History> {
  const { seed, agents, pace: paceMs } = options;
  const folder = mkdtempSync(join(tmpdir(), `onbook-faults-${seed}-`));
  console.log(`Seed ${seed}. The history and the services' output go to ${folder}.`);
  await build();
  const history = await runTrial({
    ...{ seed, agents, paceMs, folder, calmMs: 3000, detached: true, report: console.log },
    waves: options.oneByOne ? oneByOne() : plan(seed, options.faults, options.overlap),
    brokers: options.brokers === "3" ? 3 : 1,
    limits: { waitMs: 3000, ledgerMs: 1000, graceMs: 1000 },
  });
  writeFileSync(join(folder, "history.json"), JSON.stringify(history));
  return history;
}

// Leaving through `exit` ends the processes that the trial started, paused ones too.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(130));
const history: History = options.check ? JSON.parse(readFileSync(options.check, "utf8")) : await recorded();
const judgement = check(history);
console.log(`\n${reportOf(history, judgement)}`);
process.exitCode = judgement.violations.length > 0 ? 1 : 0;
