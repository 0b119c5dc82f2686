import { LessonIndex } from "@onbook/lessons/select";
import { runs } from "../support/runs.ts";
import { lessonsOfEveryFailure, MANY, sentencesIn } from "./cost-lessons.ts";
import { measureLessonsCpu } from "./cost-lessons-cpu.ts";
import { longRun, type Measure, measure, publishedRuns, streakStarts } from "./cost-replay.ts";
import { measureRules } from "./cost-rules.ts";

/** What the paper's own code sent for these runs, in both phases and without its system prompts. */
const PUBLISHED_CHARACTERS = 5_742_728;
const INTERVALS = [1, 2, 3, 4, 5];
const OPUS_CACHE = { cacheMinimumTokens: 4096 };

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
const sentences = await sentencesIn(runs);
const times = (ratio: number): string => `${ratio.toFixed(2)}x`;

async function bill(): Promise<void> {
  const paper = await measure(published, { preset: "paper" });
  const saving = ({ billed }: Measure): number => paper.billed / billed;
  const hits = (result: Measure): number => streakStarts(published, result).reviewed;
  const { all: starts } = streakStarts(published, paper);

  const intervals: Measure[] = [];
  for (const every of INTERVALS) intervals.push(await measure(published, { trigger: "interval", every }));
  const everyStep = intervals[0] as Measure;
  const onDemand = await measure(published, {});
  const lessons = lessonsOfEveryFailure(published, sentences);
  const everything = { checks: true, lessons: new LessonIndex(lessons) };
  const whole = await measure(published, {}, everything);
  const rows: [string, Measure][] = [
    ["paper", paper],
    ...intervals.map((result, index): [string, Measure] => [`lean, every ${INTERVALS[index]}`, result]),
    ["lean, on demand", onDemand],
    ["with checks", await measure(published, {}, { checks: true })],
    ["the default: with checks and lessons", whole],
    ["lean, every 1, cache from 4096 tokens", await measure(published, { every: 1 }, OPUS_CACHE)],
    ["the default, cache from 4096 tokens", await measure(published, {}, { ...everything, ...OPUS_CACHE })],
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
    saving(whole) >= 7 && whole.narrowest >= 8,
    `the default, with checks and lessons, bills ${times(saving(whole))} less (7x), showing at least ${whole.narrowest} steps (8)`,
  );
  const made = whole.driven
    .flatMap(({ reviews, checks }) => [...reviews, ...checks])
    .filter(({ calls }) => calls.length > 0);
  const checked = whole.driven.flatMap(({ checks }) => checks).filter(({ calls }) => calls.length > 0);
  const taught = made.filter(({ lessonsSeen }) => lessonsSeen?.length);
  console.log(
    `        Of its ${made.length} calls, ${checked.length} are checks, and ${taught.length} show some of the ${lessons.length} lessons.`,
  );

  // No interval costs exactly the same, so on demand has to match the next dearer one and every cheaper one.
  const dearer = intervals.findLastIndex(({ billed }) => billed >= onDemand.billed);
  const rivals = intervals.slice(Math.max(0, dearer));
  check(
    rivals.every((rival) => hits(onDemand) >= hits(rival)),
    `on demand reviews ${hits(onDemand)} streak starts; the next dearer interval and the cheaper ones review ${rivals.map(hits).join(", ")}`,
  );
}

async function long(): Promise<void> {
  for (const [name, settings] of Object.entries({ "at every step": { every: 1 }, "on demand": {} })) {
    const perStep = async (steps: number): Promise<number> =>
      Math.round((await measure([longRun(published, steps)], settings)).billed / steps);
    const [short, longer] = [await perStep(200), await perStep(2000)];
    const ratio = Math.max(longer / short, short / longer);
    check(
      ratio < 1.3,
      `${name}, a step bills ${short} in a 200-step run and ${longer} in a 2,000-step run: ${times(ratio)} (under 1.3x)`,
    );
  }
}

async function spoken(): Promise<void> {
  const rules = await measureRules(runs as string);
  for (const { name, spokeAt, right } of rules.cases) {
    check(right, `rules, ${name}: ${spokeAt.length > 0 ? `speaks at ${spokeAt.join(", ")}` : "silent"}`);
  }
  const rate = rules.spoke / rules.steps;
  check(
    rate < 0.05,
    `rules speaks on ${rules.spoke} of ${rules.steps} steps, ${(rate * 100).toFixed(1)}% (under 5%)`,
  );
}

async function cpuTime(): Promise<void> {
  const cpu = await measureLessonsCpu(published, sentences);
  const added = ({ without, with: withThem, ratio, shown }: typeof cpu.model): string =>
    `${((ratio - 1) * 100).toFixed(1)}%: ${Math.round(withThem)} µs against ${Math.round(without)}, with a lesson in ${Math.round(shown * 100)}% of reviews`;
  check(
    cpu.model.ratio < 1.1,
    `${MANY} lessons add to the CPU time of a model's review ${added(cpu.model)} (under 10%)`,
  );
  console.log(`        To that of a review by rules, which does far less, they add ${added(cpu.rules)}.`);
}

const PARTS = { bill, long, rules: spoken, cpu: cpuTime };
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!asked.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`Usage: pnpm bench:cost [${Object.keys(PARTS).join("] [")}]`);
  process.exit(2);
}
for (const name of asked) await PARTS[name as keyof typeof PARTS]();
