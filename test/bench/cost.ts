import { runs } from "../support/runs.ts";
import { longRun, type Measure, measure, publishedRuns, streakStarts } from "./cost-replay.ts";
import { measureRules } from "./cost-rules.ts";

/** What the paper's own code sent for these runs, in both phases and without its system prompts. */
const PUBLISHED_CHARACTERS = 5_742_728;
const INTERVALS = [1, 2, 3, 4, 5];
const OPUS_CACHE_MINIMUM = 4096;

if (!runs) {
  console.error(
    "This benchmark replays public agent runs. Set ONBOOK_TEST_RUNS to their folder (see docs/cost.md).",
  );
  process.exit(2);
}

function check(met: boolean, finding: string): void {
  console.log(`${met ? "met   " : "MISSED"}  ${finding}`);
  if (!met) process.exitCode = 1;
}

const published = await publishedRuns(runs);
const paper = await measure(published, { preset: "paper" });
const saving = ({ billed }: Measure): number => paper.billed / billed;
const times = (ratio: number): string => `${ratio.toFixed(2)}x`;
const hits = (result: Measure): number => streakStarts(published, result).reviewed;
const { all: starts } = streakStarts(published, paper);

const intervals: Measure[] = [];
for (const every of INTERVALS) intervals.push(await measure(published, { trigger: "interval", every }));
const everyStep = intervals[0] as Measure;
const onDemand = await measure(published, {});
const rows: [string, Measure][] = [
  ["paper", paper],
  ...intervals.map((result, index): [string, Measure] => [`lean, every ${INTERVALS[index]}`, result]),
  ["lean, on demand", onDemand],
  ["lean, every 1, cache from 4096 tokens", await measure(published, { every: 1 }, OPUS_CACHE_MINIMUM)],
  ["lean, on demand, cache from 4096 tokens", await measure(published, {}, OPUS_CACHE_MINIMUM)],
];
console.log("Billed input in characters, against a scripted model: cache writes count 1.25 and reads 0.1.");
console.table(
  Object.fromEntries(
    rows.map(([name, result]) => [
      name,
      {
        calls: result.calls,
        billed: Math.round(result.billed),
        "times less": Number(saving(result).toFixed(2)),
        [`streak starts reviewed, of ${starts}`]: hits(result),
      },
    ]),
  ),
);

const drift = paper.sent / PUBLISHED_CHARACTERS - 1;
check(
  Math.abs(drift) <= 0.15,
  `paper sends ${paper.sent} characters besides its system prompts, ${(drift * 100).toFixed(1)}% from the published count (within 15%)`,
);
check(
  saving(everyStep) >= 3.5 && everyStep.narrowest >= 8,
  `lean at every step bills ${times(saving(everyStep))} less (3.5x), showing at least ${everyStep.narrowest} steps (8)`,
);
check(
  saving(onDemand) >= 7 && onDemand.narrowest >= 8,
  `lean on demand bills ${times(saving(onDemand))} less (7x), showing at least ${onDemand.narrowest} steps (8)`,
);

// No interval costs exactly the same, so on demand has to match the next dearer one and every cheaper one.
const dearer = intervals.findLastIndex(({ billed }) => billed >= onDemand.billed);
const rivals = intervals.slice(Math.max(0, dearer));
check(
  rivals.every((rival) => hits(onDemand) >= hits(rival)),
  `on demand reviews ${hits(onDemand)} streak starts; the next dearer interval and the cheaper ones review ${rivals.map(hits).join(", ")}`,
);

for (const [name, settings] of Object.entries({ "at every step": { every: 1 }, "on demand": {} })) {
  const perStep = async (steps: number): Promise<number> =>
    Math.round((await measure([longRun(published, steps)], settings)).billed / steps);
  const [short, long] = [await perStep(200), await perStep(2000)];
  const ratio = Math.max(long / short, short / long);
  check(
    ratio < 1.3,
    `${name}, a step bills ${short} in a 200-step run and ${long} in a 2,000-step run: ${times(ratio)} (under 1.3x)`,
  );
}

const rules = await measureRules(runs);
for (const { name, spokeAt, right } of rules.cases) {
  check(right, `rules, ${name}: ${spokeAt.length > 0 ? `speaks at ${spokeAt.join(", ")}` : "silent"}`);
}
const rate = rules.spoke / rules.steps;
check(
  rate < 0.05,
  `rules speaks on ${rules.spoke} of ${rules.steps} steps, ${(rate * 100).toFixed(1)}% (under 5%)`,
);
