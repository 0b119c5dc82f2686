// Measures look-ups and the bill in runs of 2,000 real steps. docs/long-runs.md has the method.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Step } from "@onbook/memory";
import { messageOf } from "@onbook/service";
import { build } from "../../infra/build.ts";
import { FACTS, type Fact, type LongRun, longRunsOf, STEPS } from "./recall/long-run.ts";
import { type Billed, Player } from "./recall/play.ts";
import written from "./recall/queries.json" with { type: "json" };
import { promptForQueries } from "./recall/queries.ts";
import { readSources } from "./recall/runs.ts";
import { atLeast, atMost, printTable, printTargets, sum, type Target } from "./speed/report.ts";

const USAGE = `Usage: pnpm bench:recall FOLDER [--tuning] [--only N] [--prompts DIR]
FOLDER holds terminal-bench-2.1.tar.xz (see docs/lessons.md). ONBOOK_TEST_LABELLED may name it instead.
--tuning takes the other half of the tasks. Use it while you change the search.
--only plays one of the three long runs. The bill is measured on the first.
--prompts only writes the prompts from which a model wrote recall/queries.json.`;
const LONG_RUNS = 3;
const SHORT_STEPS = 200;
const TASK = "Do each task that you are given. You may be asked to go back to an earlier one.";

/** Where a fact is needed, the user sends the agent back to its task. That is a cue, so the step has a review. */
function withNeeds({ steps, facts }: LongRun): Step[] {
  return steps.map((step) => {
    const fact = facts.find(({ neededAt }) => neededAt === step.number);
    if (!fact) return step;
    const text = `Go on with an earlier task. This is next, once its blank is filled in:\n${fact.need}`;
    const asked = { speaker: "user", text, toolCallId: null, failed: false, exitCode: null } as const;
    return { ...step, observation: [...step.observation, asked] };
  });
}

function queriesFor({ id }: Fact): string[] {
  const queries = (written as Record<string, string[]>)[id];
  assert(
    queries,
    `recall/queries.json has no queries for the fact ${id}. Have a model answer the --prompts.`,
  );
  return queries;
}

/** A fact counts if an excerpt of the step that showed it holds its value, whole. */
async function measureLookUps(player: Player, runId: string, run: LongRun) {
  const queries = new Map(run.facts.map((fact) => [fact.neededAt, queriesFor(fact)]));
  const billed = await player.play(runId, TASK, withNeeds(run), queries);
  const finds: { fact: Fact; query: number }[] = [];
  let cutShort = 0;
  for (const fact of run.facts) {
    const lookUps = await player.lookUpsAt(runId, fact.neededAt);
    assert.equal(
      lookUps.length,
      queriesFor(fact).length,
      `the review of step ${fact.neededAt} made its look-ups`,
    );
    const query = lookUps.findIndex(({ excerpts }) =>
      excerpts.some(({ step, text }) => step === fact.seenAt && text.includes(fact.value)),
    );
    cutShort += lookUps.filter(({ note }) => /could be searched|cannot be read/.test(note ?? "")).length;
    if (query >= 0) finds.push({ fact, query });
  }
  const digest = await player.digestOf(runId);
  assert((digest.at(-1)?.lastStep ?? 0) > 0.9 * STEPS, "the digest kept up with the run");
  const isGuessed = (fact: Fact): boolean => queriesFor(fact).some((query) => query.includes(fact.value));
  const row = {
    run: runId,
    [`found, of ${FACTS}`]: finds.length,
    "by the first query": finds.filter(({ query }) => query === 0).length,
    "with the value guessed": finds.filter(({ fact }) => isGuessed(fact)).length,
    "look-ups out of time": cutShort,
    "least steps since": Math.min(...run.facts.map(({ seenAt, neededAt }) => neededAt - seenAt)),
    "digest, characters": sum(digest.map(({ content }) => content.length)),
  };
  return { row, billed, found: finds.length };
}

/** The same steps as ten runs, so that the two bills differ by the runs' length alone. */
async function billOfShortRuns(player: Player, run: LongRun): Promise<Billed[]> {
  const [steps, bills] = [withNeeds(run), [] as Billed[]];
  for (let first = 0; first < STEPS; first += SHORT_STEPS) {
    const own = steps
      .slice(first, first + SHORT_STEPS)
      .map((step) => ({ ...step, number: step.number - first }));
    bills.push(await player.play(`short-${first}`, TASK, own, new Map()));
  }
  return bills;
}

function aStep(bills: Billed[]): Billed & { all: number } {
  const of = (kind: keyof Billed): number => sum(bills.map((bill) => bill[kind])) / STEPS;
  const parts = { reviews: of("reviews"), lookUps: of("lookUps"), digest: of("digest") };
  return { ...parts, all: sum(Object.values(parts)) };
}

async function measure(player: Player, runs: LongRun[], only: string | undefined): Promise<Target[]> {
  const [rows, targets] = [[] as Record<string, string | number>[], [] as Target[]];
  for (const [index, run] of runs.entries()) {
    if (only && only !== `${index + 1}`) continue;
    const { row, billed, found } = await measureLookUps(player, `long-${index + 1}`, run);
    console.error(`${row.run}: ${found} found`);
    rows.push(row);
    targets.push(atLeast(0.9, `${row.run}: facts found`, found, FACTS));
    if (index > 0) continue;
    const [long, short] = [aStep([billed]), aStep(await billOfShortRuns(player, run))];
    printTable([
      { "billed characters a step": `${row.run}, ${STEPS} steps`, ...long },
      { "billed characters a step": `its steps as runs of ${SHORT_STEPS}`, ...short },
    ]);
    targets.push(atMost(1.3, "billed input a step", long.all, short.all));
  }
  printTable(rows);
  return targets;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { tuning: { type: "boolean" }, only: { type: "string" }, prompts: { type: "string" } },
});
const folder = positionals[0] ?? process.env.ONBOOK_TEST_LABELLED;
if (!folder || !/^[123]?$/.test(values.only ?? "")) {
  console.error(USAGE);
  process.exit(2);
}
const sources = await readSources(folder).catch((error) => {
  console.error(`Cannot read the runs: ${messageOf(error)}\n${USAGE}`);
  process.exit(2);
});
const half = values.tuning ? "tuning" : "held-out";
const runs = longRunsOf(
  sources.filter((source) => source.half === half),
  LONG_RUNS,
);

if (values.prompts) {
  mkdirSync(values.prompts, { recursive: true });
  for (const [index, { facts }] of runs.entries())
    writeFileSync(join(values.prompts, `${half}-${index + 1}.txt`), promptForQueries(facts));
} else {
  console.log(`The ${half} tasks. A model wrote the queries beforehand; the memory model is scripted.`);
  await build();
  const player = new Player();
  try {
    await player.start();
    const targets = await measure(player, runs, values.only);
    printTargets(targets);
    if (targets.some(({ met }) => !met)) process.exitCode = 1;
  } finally {
    await player.stop();
  }
}
