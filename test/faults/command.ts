// What `pnpm faults` and `pnpm faults:upgrade` share.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { build } from "../../infra/build.ts";
import { check } from "./check/check.ts";
import type { History } from "./history.ts";
import { reportOf } from "./report.ts";
import { runTrial, type Trial } from "./trial.ts";

export const upTo =
  (most: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };

export function trialCommand(name: string, description: string): Command {
  // Leaving through `exit` ends the processes that the trial started, paused ones too.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(130));
  // Each process that runs has a listener for that.
  process.setMaxListeners(30);
  return new Command(name)
    .description(description)
    .option("--seed <N>", "fixes the faults and the agents' scripts", upTo(2 ** 32), 1)
    .option("--agents <N>", "ordinary agents at work at any time", upTo(2000), 20)
    .option("--pace <MS>", "the mean pause between an agent's calls", upTo(60_000), 1500)
    .option(
      "--grace <MS>",
      "added to each deadline that is checked; raise it on a busy machine",
      upTo(60_000),
      1000,
    )
    .option("--no-build", "run what is in dist, as a second trial beside another must");
}

/** Runs a trial with the command's options, and saves its history. */
export async function record(
  command: Command,
  trial: Pick<Trial, "setup" | "brokers" | "waves" | "most" | "release" | "calmMs">,
): Promise<History> {
  const { seed, agents, pace: paceMs, grace: graceMs, build: builds } = command.opts();
  const folder = mkdtempSync(join(tmpdir(), `onbook-faults-${seed}-`));
  console.log(`Seed ${seed}. The history and the services' output go to ${folder}.`);
  if (builds) await build();
  const limits = { waitMs: 3000, ledgerMs: 1000, graceMs };
  const history = await runTrial({
    ...trial,
    seed,
    agents,
    paceMs,
    limits,
    folder,
    detached: true,
    report: console.log,
  });
  writeFileSync(join(folder, "history.json"), JSON.stringify(history));
  return history;
}

export function judge(history: History): void {
  const judgement = check(history);
  console.log(`\n${reportOf(history, judgement)}`);
  process.exitCode = judgement.violations.length > 0 ? 1 : 0;
}
