import {
  type Action,
  commandsOf,
  type FoundLesson,
  type LessonQuery,
  type LessonSource,
} from "@onbook/memory";
import { teamOfOwner } from "@onbook/service";
import { FEWEST_TASKS, speaksAfterFailure, warnsOf } from "../learn/index.ts";
import { type Lesson, tasksBehind, wasActiveAt } from "../lesson.ts";
import { reaches, type TeamOf } from "../scope.ts";
import { callsIn } from "../when/when.ts";
import type { Indexed } from "./group.ts";
import { type Reach, Scopes } from "./scopes.ts";
import { actionWords, factsOf } from "./step-facts.ts";
import { termsOf } from "./terms.ts";

/** More than a prompt shows, since some may have been said already. */
const MOST_BY_WORDS = 6;

/** Whether the lesson would exist without this run. One that needed it would give a replay the run's own future. */
function standsWithout({ source, evidence }: Lesson, runId: string): boolean {
  const others = evidence.filter((step) => step.runId !== runId);
  if (others.length === evidence.length) return true;
  return source === "learned" && tasksBehind({ evidence: others }) >= FEWEST_TASKS;
}

function isInForce(lesson: Lesson, { run, asOf }: LessonQuery): boolean {
  if (typeof asOf === "number") return wasActiveAt(lesson, asOf);
  return lesson.state === "active" && (asOf === undefined || standsWithout(lesson, run.id));
}

/** An operator's first, then the better founded. The id makes every coach choose alike. */
function byStanding({ lesson: a }: Indexed, { lesson: b }: Indexed): number {
  const written = Number(b.source === "written") - Number(a.source === "written");
  return written || b.evidence.length - a.evidence.length || (a.id < b.id ? -1 : 1);
}

function found({ lesson }: Indexed, by: FoundLesson["by"], firm: boolean): FoundLesson {
  const { id, content, source, enforce } = lesson;
  return { id, content, source, enforce: enforce && by === "call", by, firm };
}

/** Finds the lessons that bear on a step or a call, in a time that hardly grows with their number. */
export class LessonIndex implements LessonSource {
  readonly #scopes = new Scopes();
  #teamOf: TeamOf = teamOfOwner;

  constructor(lessons: Iterable<Lesson> = []) {
    for (const lesson of lessons) this.put(lesson);
  }

  /** Adds a lesson, or replaces it with its next state. */
  put(lesson: Lesson): void {
    this.#scopes.put(lesson);
  }

  /** Tells it which team has listed each plain token, by the token's fingerprint. */
  setTokenTeams(teams: ReadonlyMap<string, string>): void {
    this.#teamOf = (owner) => teamOfOwner(owner) ?? teams.get(owner ?? "") ?? null;
    this.#scopes.forgetReaches();
  }

  forStep(query: LessonQuery, index: number): FoundLesson[] {
    const reach = this.#scopes.reachOf(query.run, this.#teamOf);
    if (!reach?.groups.length) return [];
    const facts = factsOf(query.run, query.steps, index);
    const applies = this.#appliesTo(query, reach);
    const remedies = reach.groups
      .flatMap((group) => group.byFailure(facts.signatures))
      .filter((entry) => applies(entry) && speaksAfterFailure(entry.lesson));
    // A learned warning is of no use once the call has run. An operator's lesson is, if the call was not checked.
    const rules = reach.groups.flatMap((group) => group.writtenByCall(facts.calls, applies));
    return [
      ...[...new Set(remedies)].sort(byStanding).map((entry) => found(entry, "failure", true)),
      ...[...new Set(rules)].sort(byStanding).map((entry) => found(entry, "call", true)),
      ...this.#byWords(reach, facts.terms, applies),
    ];
  }

  forAction(query: LessonQuery, action: Action): FoundLesson[] {
    const { run, steps } = query;
    const reach = this.#scopes.reachOf(run, this.#teamOf);
    if (!reach?.groups.length) return [];
    const applies = this.#appliesTo(query, reach);
    const calls = callsIn(action);
    const matched = [...new Set(reach.groups.flatMap((group) => group.byCall(() => calls, applies)))];
    const history = matched.some(({ lesson }) => lesson.source !== "written")
      ? steps.flatMap((_, index) => factsOf(run, steps, index).outcomes())
      : [];
    const holds = ({ lesson }: Indexed): boolean =>
      lesson.source === "written" || commandsOf(action).some((command) => warnsOf(lesson, command, history));
    const terms = termsOf(actionWords(action));
    return [
      ...matched.sort(byStanding).map((entry) => found(entry, "call", holds(entry))),
      ...this.#byWords(reach, () => terms, applies),
    ];
  }

  #appliesTo(query: LessonQuery, reach: Reach): (entry: Indexed) => boolean {
    return ({ lesson }) => isInForce(lesson, query) && reaches(lesson, reach, this.#teamOf);
  }

  #byWords(reach: Reach, terms: () => Set<string>, applies: (entry: Indexed) => boolean): FoundLesson[] {
    return reach.groups
      .flatMap((group) => group.byWords(terms))
      .filter(({ item }) => applies(item))
      .sort((a, b) => b.score - a.score || byStanding(a.item, b.item))
      .slice(0, MOST_BY_WORDS)
      .map(({ item, firm }) => found(item, "words", firm));
  }
}
