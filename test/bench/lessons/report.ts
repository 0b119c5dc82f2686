import { tasksBehind } from "@onbook/lessons";
import { atLeast, printTable, printTargets, sum, type Target } from "../speed/report.ts";
import { saidByOnbook } from "./onbook.ts";
import type { BenchRun } from "./runs.ts";
import { type Said, type Score, scoreOf } from "./score.ts";
import { saidBySimpleMethod } from "./simple.ts";

type Scored = Score & { run: BenchRun };

const rightOf = (scores: Scored[]): number => scores.filter(({ right }) => right).length;
const counted = (scores: Scored[]): string =>
  scores.length === 0
    ? "none"
    : `${rightOf(scores)} of ${scores.length} (${Math.round((100 * rightOf(scores)) / scores.length)}%)`;
const ofKind = (scores: Scored[], ...kinds: Score["kind"][]): Scored[] =>
  scores.filter(({ kind }) => kinds.includes(kind));

/** Prints what the lessons would have said in these runs, and returns the targets. */
export function report(runs: BenchRun[]): Target[] {
  const scored = (said: Said[][]): Scored[] =>
    runs.flatMap((run, place) => said[place].map((one) => ({ ...scoreOf(one, run), run })));
  const { said, lessons } = saidByOnbook(runs);
  const methods = { Onbook: scored(said), simple: scored(saidBySimpleMethod(runs)) };
  const parts: [string, (run: BenchRun) => boolean][] = [
    ["all", () => true],
    ["tuning tasks", ({ half }) => half === "tuning"],
    ["held-out tasks", ({ half }) => half === "held-out"],
    ...[...new Set(runs.map(({ labels }) => labels.agent))].map(
      (agent): [string, (run: BenchRun) => boolean] => [agent, ({ labels }) => labels.agent === agent],
    ),
  ];
  console.log(
    `${runs.length} runs of ${new Set(runs.map(({ task }) => task)).size} tasks, ${sum(runs.map(({ steps }) => steps.length))} steps.`,
  );
  printTable(
    parts
      .filter(([, isIn]) => runs.some(isIn))
      .flatMap(([part, isIn]) =>
        Object.entries(methods).map(([method, all]) => {
          const scores = all.filter(({ run }) => isIn(run));
          return {
            ...{ runs: part, method, remedies: counted(ofKind(scores, "named", "without")) },
            ...{
              "that name something": counted(ofKind(scores, "named")),
              "do without it": counted(ofKind(scores, "without")),
            },
            ...{
              warnings: counted(ofKind(scores, "warning")),
              "steps saved": sum(scores.map(({ saved }) => saved)),
            },
          };
        }),
      ),
  );
  const [named, offers, warnings] = [
    ofKind(methods.Onbook, "named"),
    ofKind(methods.Onbook, "named", "without"),
    ofKind(methods.Onbook, "warning"),
  ];
  console.log(
    `\nOffered at a random step of the same runs, ${sum(named.map(({ chance }) => chance)).toFixed(1)} of the ${named.length} named remedies would be judged right.`,
  );

  console.log("\n## What was said");
  const texts = [...new Set(methods.Onbook.map(({ lesson }) => lesson))].sort();
  printTable(
    texts.map((text) => ({
      right: counted(methods.Onbook.filter(({ lesson }) => lesson === text)),
      lesson: text,
    })),
  );
  console.log("\n## The lessons at the end");
  const standing = lessons.filter(({ state }) => state === "active");
  printTable(
    standing.map((lesson) => ({
      agent: lesson.agentKind ?? "",
      "warns before": lesson.when.tool ? "yes" : "no",
      tasks: tasksBehind(lesson),
      lesson: lesson.content,
    })),
  );
  console.log(`\n${lessons.length - standing.length} more were retired on the way.`);

  const targets = [
    atLeast(0.75, "remedies that were right", rightOf(offers), offers.length),
    atLeast(1, "remedies offered", offers.length, 100),
    atLeast(0.6, "named remedies that were right", rightOf(named), named.length),
    atLeast(1, "named remedies offered", named.length, 40),
    atLeast(0.75, "warnings that were right", rightOf(warnings), warnings.length),
    atLeast(1, "true warnings", rightOf(warnings), 80),
  ];
  printTargets(targets);
  return targets;
}
