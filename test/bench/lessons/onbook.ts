// Onbook's own path: the notes and the learner that analytics runs, the fold of lesson events, and the coach's tests.
import { evolve, type Lesson, reaches } from "@onbook/lessons";
import {
  bearsOnFailure,
  failureBehind,
  type Known,
  learn,
  MOST_FACTS,
  NoteTaker,
  taskHashOf,
  warnsOf,
} from "@onbook/lessons/learn";
import { agentKindOf, type Outcome } from "@onbook/memory";
import { setbacksOf } from "@onbook/memory/failure";
import type { BenchRun } from "./runs.ts";
import type { Said } from "./score.ts";

function factsOf(run: BenchRun): Known[] {
  const taker = new NoteTaker();
  for (const text of run.told) taker.shown(text);
  for (const { step, outcomes } of run.steps) taker.step({ stepId: `${step}`, at: run.at }, outcomes);
  taker.end();
  const taskHash = taskHashOf({ task: "", taskKey: run.task });
  return [...taker.facts.values()].map((fact) => ({ ...fact, runId: run.id, taskHash }));
}

/** A team under `--lessons auto`. */
class Fleet {
  readonly lessons = new Map<string, Lesson>();
  readonly #facts = new Map<string, Known[]>();

  learnFrom(run: BenchRun, facts: Known[]): void {
    const scope = { team: null, owner: null, agentKind: agentKindOf(run) };
    const about = (subject: string | null): Known[] => this.#facts.get(`${scope.agentKind} ${subject}`) ?? [];
    for (const fact of facts)
      this.#facts.set(
        `${scope.agentKind} ${fact.subject}`,
        [fact, ...about(fact.subject)].slice(0, MOST_FACTS),
      );
    for (const { subject } of facts) {
      const known = about(subject);
      if (!known.some(({ trouble }) => trouble)) continue;
      const learning = {
        scope,
        facts: known,
        episodes: about(failureBehind(known)),
        active: true,
        at: run.at,
      };
      for (const event of learn({ ...learning, lessons: [...this.lessons.values()] }))
        evolve(this.lessons, event);
    }
  }
}

/** Each lesson speaks once in a run at most, the first time that it can. */
function saidIn(run: BenchRun, all: Lesson[]): Said[] {
  const scope = { owner: null, labels: run.labels, agentKind: agentKindOf(run) };
  const unsaid = new Set(all.filter((lesson) => lesson.state === "active" && reaches(lesson, scope)));
  const history: Outcome[] = [];
  const said: Said[] = [];
  for (const [index, { outcomes }] of run.steps.entries()) {
    for (const outcome of outcomes) {
      for (const lesson of unsaid) {
        const { when, remedy, content } = lesson;
        const warns =
          when.tool !== null && outcome.commands.some((command) => warnsOf(lesson, command, history));
        if (!warns && !bearsOnFailure(lesson, outcome)) continue;
        unsaid.delete(lesson);
        const error = setbacksOf(outcome).find(({ id }) => id === when.failure)?.error;
        said.push(
          warns
            ? { kind: "warning", index, failed: error !== undefined, lesson: content }
            : { kind: "remedy", index, error: error ?? "", remedy, lesson: content },
        );
      }
    }
    history.push(...outcomes);
  }
  return said;
}

/** Each task has a fleet of its own, which learns from every run but that task's. `lessons` are what all the runs teach. */
export function saidByOnbook(runs: BenchRun[]): { said: Said[][]; lessons: Lesson[] } {
  const whole = new Fleet();
  const fleets = new Map(runs.map(({ task }) => [task, new Fleet()]));
  const said = runs.map((run) => {
    const inRun = saidIn(run, [...(fleets.get(run.task)?.lessons.values() ?? [])]);
    const facts = factsOf(run);
    whole.learnFrom(run, facts);
    for (const [task, fleet] of fleets) if (task !== run.task) fleet.learnFrom(run, facts);
    return inRun;
  });
  return { said, lessons: [...whole.lessons.values()] };
}
