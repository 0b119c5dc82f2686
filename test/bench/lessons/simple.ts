// The baseline. A failure is its last error line without paths and numbers, and a lesson needs three tasks, over half of
// which did the same thing next. It warns before a run's first use of a program that most earlier tasks which used it lacked.
import type { BenchRun } from "./runs.ts";
import { commandsIn, installs, missingIn, type Said, stillLacks, uses } from "./score.ts";

const FEWEST_TASKS = 3;
const WITHOUT = "(without)";
const BUILT_IN = /^(?:cd|echo|ls|cat|which|command|for|do|done|if|then|fi|set|head|tail|true)$/;

interface Seen {
  run: BenchRun;
  failures: Map<string, { index: number; error: string; next: string[] }>;
  firstUses: Map<string, { index: number; failed: boolean }>;
}

function programsIn({ outcomes }: BenchRun["steps"][number]): string[] {
  const commands = outcomes
    .flatMap((outcome) => outcome.commands)
    .flatMap(({ shell, text }) => (shell ? commandsIn(text) : []));
  return commands
    .flatMap((command) => /^[a-z][\w.+-]*(?= |$)/.exec(command)?.[0] ?? [])
    .filter((name) => !BUILT_IN.test(name));
}

function read(run: BenchRun): Seen {
  const seen: Seen = { run, failures: new Map(), firstUses: new Map() };
  for (const [index, step] of run.steps.entries()) {
    const programs = programsIn(step);
    for (const name of programs.filter((name) => !seen.firstUses.has(name)))
      seen.firstUses.set(name, { index, failed: step.outcomes.some((outcome) => stillLacks(name, outcome)) });
    const following = run.steps[index + 1];
    for (const { error } of step.outcomes.flatMap(({ failure }) => failure ?? [])) {
      const signature = error.replace(/\S*\/\S*/g, "PATH").replace(/\b\d+\b/g, "N");
      const name = missingIn(error);
      const next = following ? programsIn(following).filter((other) => !programs.includes(other)) : [];
      if (following && name && !uses(name, following.outcomes) && !installs(name, following.outcomes))
        next.push(WITHOUT);
      if (!seen.failures.has(signature)) seen.failures.set(signature, { index, error, next });
    }
  }
  return seen;
}

/** For each task, what its first run that has one says. */
function byTask<T>(earlier: Seen[], pick: (seen: Seen) => T | undefined): T[] {
  const found = new Map<string, T>();
  for (const seen of earlier) {
    const value = pick(seen);
    if (value !== undefined && !found.has(seen.run.task)) found.set(seen.run.task, value);
  }
  return [...found.values()];
}

export function saidBySimpleMethod(runs: BenchRun[]): Said[][] {
  const all = runs.map(read);
  return all.map(({ run, failures, firstUses }, place) => {
    const earlier = all
      .slice(0, place)
      .filter((seen) => seen.run.task !== run.task && seen.run.labels.agent === run.labels.agent);
    const said: Said[] = [];
    for (const [signature, { index, error }] of failures) {
      const tasks = byTask(earlier, (seen) => seen.failures.get(signature)?.next);
      const isUsual = (choice: string): boolean =>
        tasks.filter((next) => next.includes(choice)).length > tasks.length / 2;
      const choice = [...tasks.flat().filter((next) => next !== WITHOUT), WITHOUT].find(isUsual);
      if (choice && tasks.length >= FEWEST_TASKS)
        said.push({
          kind: "remedy",
          index,
          error,
          remedy: choice === WITHOUT ? null : choice,
          lesson: signature,
        });
    }
    for (const [name, { index, failed }] of firstUses) {
      const tasks = byTask(earlier, (seen) => seen.firstUses.get(name)?.failed);
      const lacking = tasks.filter(Boolean).length;
      if (lacking >= FEWEST_TASKS && lacking > tasks.length / 2)
        said.push({ kind: "warning", index, failed, lesson: name });
    }
    return said;
  });
}
