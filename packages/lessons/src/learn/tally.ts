import type { LessonEvidence } from "@onbook/schemas";
import { hashOf } from "@onbook/service";
import type { Episode, Fact, FirstUse, Trouble } from "./facts.ts";
import type { Remedy } from "./remedies.ts";

/** Only this many of the latest facts about a subject count, so that a change in the fleet shows. */
export const MOST_FACTS = 200;
/** A lesson needs this many distinct tasks behind it. */
export const FEWEST_TASKS = 3;

/** Equal for runs of one task: those with one task key, or else sub-agents of one run, or else those with the same words. */
export function taskHashOf(run: {
  task: string;
  taskKey?: string | null;
  parentRunId?: string | null;
}): string {
  const { task, taskKey, parentRunId } = run;
  if (taskKey) return hashOf("key", taskKey).slice(0, 16);
  return (
    parentRunId ? hashOf("parent", parentRunId) : hashOf("text", task.replace(/\s+/g, " ").trim())
  ).slice(0, 16);
}

/** A fact, with the run that showed it. */
export type Known<F extends Fact = Fact> = F & { runId: string; taskHash: string };

/** How well something holds. Each task has one vote, however many runs it has. */
export interface Support {
  /** The mean, over tasks, of the share of their runs in which it held. */
  share: number;
  /** The tasks counted, and those with a run that is evidence for it. */
  tasks: number;
  tasksBehind: number;
  evidence: LessonEvidence[];
}

export function supportOf<F extends Fact>(
  facts: readonly Known<F>[],
  holds: (fact: Known<F>) => boolean,
  isEvidence: (fact: Known<F>) => boolean = holds,
): Support {
  const byTask = new Map<string, { runs: number; held: number }>();
  for (const fact of facts) {
    const { runs, held } = byTask.get(fact.taskHash) ?? { runs: 0, held: 0 };
    byTask.set(fact.taskHash, { runs: runs + 1, held: held + Number(holds(fact)) });
  }
  const votes = [...byTask.values()].reduce((sum, { runs, held }) => sum + held / runs, 0);
  const evidence = facts
    .filter(isEvidence)
    .map(({ runId, stepId, taskHash, at }) => ({ runId, stepId, taskHash, at }));
  const tasksBehind = new Set(evidence.map(({ taskHash }) => taskHash)).size;
  return { share: votes / Math.max(1, byTask.size), tasks: byTask.size, tasksBehind, evidence };
}

/** How well a remedy holds, or doing without if it is null. An episode counts against it only once it has settled. */
export function supportOfRemedy(episodes: readonly Known<Episode>[], call: string | null): Support {
  if (call === null)
    return supportOf(
      episodes.filter(({ isSettled }) => isSettled),
      ({ didWithout, gotOn }) => didWithout && gotOn,
    );
  const usedIn = ({ remedies, recovered }: Episode): Episode["remedies"][number] | undefined =>
    remedies.find((remedy) => remedy.call === call && (remedy.how !== "first" || recovered));
  return supportOf(
    episodes.filter((episode) => episode.isSettled || usedIn(episode)),
    (episode) => usedIn(episode) !== undefined,
    (episode) => usedIn(episode)?.isOwn ?? false,
  );
}

/** The remedies that some run thought of itself, each once. */
export function remediesIn(episodes: readonly Episode[]): Remedy[] {
  const own = episodes.flatMap(({ remedies }) => remedies.filter(({ isOwn }) => isOwn));
  return [...new Map(own.map(({ isOwn: _, ...remedy }) => [remedy.call, remedy])).values()];
}

export function supportOfWarning(uses: readonly Known<FirstUse>[], signature: string | null): Support {
  return supportOf(uses, ({ trouble }) => trouble?.signature === signature);
}

/** The failure as far as enough tasks describe it alike. What fewer have said of it may be one customer's. */
export function commonTrouble(facts: readonly Known[], signature: string): Trouble {
  const alike = facts.filter(({ trouble }) => trouble?.signature === signature);
  const common = <K extends keyof Trouble>(field: K): Trouble[K] | null => {
    const tasks = new Map<string, Set<string>>();
    for (const { trouble, taskHash } of alike) {
      const value = JSON.stringify(trouble?.[field] ?? null);
      tasks.set(value, (tasks.get(value) ?? new Set<string>()).add(taskHash));
    }
    const [best] = [...tasks].sort(([a, ofA], [b, ofB]) => ofB.size - ofA.size || (a < b ? -1 : 1));
    return best && best[1].size >= FEWEST_TASKS ? JSON.parse(best[0]) : null;
  };
  return { signature, blamed: common("blamed"), cause: common("cause") ?? "error", quote: common("quote") };
}
