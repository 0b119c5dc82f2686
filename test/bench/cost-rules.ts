import { readFileSync } from "node:fs";
import { join } from "node:path";
import { agentWith, drive, runsIn } from "../memory/drive.ts";

/** What a good memory agent does after an action, by the step that shows its result. */
interface Case {
  name: string;
  file: string;
  run?: string;
  speaks: number[];
  silent: number[] | "always";
}

const CASES: Case[] = [
  {
    name: "the same booking fails the same way",
    file: "tau-bench/gpt-4o-airline.json",
    run: "-13-0-",
    speaks: [15, 21],
    silent: [13],
  },
  {
    name: "the same timeout, last far outside the window",
    file: "atif-wrapped/schemelike-metacircular-eval__B4budJw_trajectory.json",
    speaks: [89, 115],
    silent: [83],
  },
  {
    // At step 84 the first check passes and a later one fails with another error, so the result has changed.
    name: "the same failure after edits that did not help",
    file: "mini-swe-agent/django__django-12284.traj.json",
    speaks: [75],
    silent: [65, 84],
  },
  {
    name: "polling",
    file: "atif-wrapped/train-fasttext__3CzsvA6_trajectory.json",
    speaks: [],
    silent: "always",
  },
];

export interface RulesReport {
  cases: { name: string; spokeAt: number[]; right: boolean }[];
  steps: number;
  spoke: number;
}

/** Takes every public run through `rules`. */
export async function measureRules(runs: string): Promise<RulesReport> {
  const manifest = readFileSync(join(runs, "MANIFEST.tsv"), "utf8").trim().split("\n").slice(1);
  const results = new Map<string, { file: string; steps: number; spokeAt: number[] }>();
  for (const [file = ""] of manifest.map((line) => line.split("\t"))) {
    for (const recorded of await runsIn(join(runs, file))) {
      const { reviews } = await drive(agentWith({ memoryModel: "rules" }), recorded);
      const spokeAt = reviews.filter(({ verdict }) => verdict === "reminded").map(({ step }) => step);
      results.set(recorded.run.id, {
        file,
        steps: recorded.steps.filter((step) => step.action).length,
        spokeAt,
      });
    }
  }
  const cases = CASES.map(({ name, file, run = "", speaks, silent }) => {
    const spokeAt = [...results].find(([id, result]) => result.file === file && id.includes(run))?.[1]
      .spokeAt;
    if (!spokeAt) throw new Error(`${file} does not hold the run of "${name}".`);
    const quiet = !spokeAt.some((step) => silent === "always" || silent.includes(step));
    return { name, spokeAt, right: quiet && speaks.every((step) => spokeAt.includes(step)) };
  });
  const all = [...results.values()];
  return {
    cases,
    steps: all.reduce((sum, { steps }) => sum + steps, 0),
    spoke: all.reduce((sum, { spokeAt }) => sum + spokeAt.length, 0),
  };
}
