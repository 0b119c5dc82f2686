// Onbook's own path: the notes and the learner that analytics runs, the fold of lesson events, and the coach's index
// and its choice of the lessons that a review or a check is shown.
import { evolve, type Lesson } from "@onbook/lessons";
import {
  failureBehind,
  type Known,
  learn,
  MOST_FACTS,
  NoteTaker,
  subjectsOf,
  taskHashOf,
} from "@onbook/lessons/learn";
import { LessonIndex } from "@onbook/lessons/select";
import { agentKindOf, EMPTY_BANK, type View } from "@onbook/memory";
import { setbacksOf } from "@onbook/memory/failure";
import { lessonsForAction, lessonsForReview } from "../../../packages/memory/src/lessons/choose.ts";
import { methodFor } from "../../../packages/memory/src/method.ts";
import type { BenchRun } from "./runs.ts";
import type { Said } from "./score.ts";

function factsOf(run: BenchRun): Known[] {
  const taker = new NoteTaker();
  taker.instructed(run.policy ?? "");
  for (const { text } of run.window[0].observation) taker.shown(text);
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
    for (const subject of subjectsOf(facts)) {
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

/** A coach holds this many of a run's steps. */
const HELD_STEPS = 200;

/** A lesson counts once in a run before a call and once after a failure, each the first time that it can. */
function saidIn(run: BenchRun, lessons: Map<string, Lesson>): Said[] {
  const source = new LessonIndex(lessons.values());
  const info = { id: run.id, task: "", policy: run.policy, labels: run.labels };
  const method = methodFor({}, info);
  const upTo = (step: number): View => ({
    ...{ run: info, bank: EMPTY_BANK, covered: step - 1, read: step - 1, reminders: [] },
    steps: run.window.slice(Math.max(0, step - HELD_STEPS), step),
  });
  const said = new Map<string, Said>();
  for (const [index, { step, outcomes }] of run.steps.entries()) {
    const { action } = run.window[step - 1];
    const found = [
      ...(action ? lessonsForAction(source, method, upTo(step), action).shown : []),
      ...lessonsForReview(source, method, upTo(step + 1)),
    ];
    for (const { id, by, firm } of found) {
      if (!firm || by === "words" || said.has(`${id} ${by}`)) continue;
      const { when, remedy, content: lesson } = lessons.get(id) as Lesson;
      const error = outcomes.flatMap(setbacksOf).find((setback) => setback.id === when.failure)?.error;
      if (by === "call")
        said.set(`${id} ${by}`, { kind: "warning", index, failed: error !== undefined, lesson });
      else said.set(`${id} ${by}`, { kind: "remedy", index, error: error ?? "", remedy, lesson });
    }
  }
  return [...said.values()];
}

/** Each task has a fleet of its own, which learns from every run but that task's. `lessons` are what all the runs teach. */
export function saidByOnbook(runs: BenchRun[]): { said: Said[][]; lessons: Lesson[] } {
  const whole = new Fleet();
  const fleets = new Map(runs.map(({ task }) => [task, new Fleet()]));
  const said = runs.map((run) => {
    const inRun = saidIn(run, (fleets.get(run.task) as Fleet).lessons);
    const facts = factsOf(run);
    whole.learnFrom(run, facts);
    for (const [task, fleet] of fleets) if (task !== run.task) fleet.learnFrom(run, facts);
    return inRun;
  });
  return { said, lessons: [...whole.lessons.values()] };
}
