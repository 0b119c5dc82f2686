import {
  type LessonEvent,
  type LessonEvidence,
  type LessonProposed,
  type LessonRetired,
  type LessonSource,
  type LessonWhen,
  type RetirementReason,
  withoutLessonText,
} from "@onbook/schemas";
import { hashOf } from "@onbook/service";
import { boundedEvidence } from "./evidence.ts";

export const LESSON_STATES = ["proposed", "active", "retired"] as const;
export type LessonState = (typeof LESSON_STATES)[number];

const MOST_WITHDRAWN_RUNS = 200;
const MOST_PERIODS = 100;

export interface Retirement {
  at: number;
  reason: RetirementReason;
  detail: string | null;
  mergedInto: string | null;
  operator: string | null;
}

/** A memory that belongs to a team and not to a run. `LessonProposed` describes the fields that come from it. */
export interface Lesson {
  id: string;
  team: string | null;
  owner: string | null;
  content: string;
  source: LessonSource;
  when: LessonWhen;
  labels: Record<string, string>;
  agentKind: string | null;
  remedy: string | null;
  enforce: boolean;
  /** The newest 50 steps at most, oldest first. */
  evidence: LessonEvidence[];
  /** Forgotten runs that it once rested on, which no repeated event brings back. An id may be personal, so these are hashes. */
  withdrawnRuns: string[];
  state: LessonState;
  proposedAt: number;
  /** The names of the console tokens that wrote it, and that last approved it. */
  author: string | null;
  approvedBy: string | null;
  /** When it was active. The last period has no end while it is. */
  activePeriods: { from: number; until: number | null }[];
  /** Null unless it is retired. */
  retirement: Retirement | null;
  /** When it last came back from retirement. An approval or a retirement from before then is a repeat. */
  revivedAt: number | null;
  /** Whether its text is gone, because the runs that it came from were forgotten. */
  erased: boolean;
}

/** Folds an event into the lessons, in place. Returns the lesson if that changed it, and otherwise null. */
export function evolve(lessons: Map<string, Lesson>, event: LessonEvent): Lesson | null {
  const before = lessons.get(event.lessonId);
  const after = evolveLesson(before, event);
  if (!after || after === before) return null;
  lessons.set(after.id, after);
  return after;
}

/** One lesson after one of its events. It is the same object if the event changes nothing, as a repeat does. */
export function evolveLesson(lesson: Lesson | undefined, event: LessonEvent): Lesson | undefined {
  if (!lesson) return event.type === "LessonProposed" ? proposed(event) : undefined;
  switch (event.type) {
    case "LessonProposed":
      return isLearnedAgain(lesson, event) ? proposed(event, lesson) : lesson;
    case "LessonApproved":
      return mayBeApproved(lesson, event.at) ? activated(lesson, event.at, event.operator) : lesson;
    case "LessonRetired":
      return retired(lesson, event);
    case "LessonWidened":
      return lesson.agentKind === null ? lesson : { ...lesson, agentKind: null };
    case "LessonEvidenceAdded":
      return withEvidence(lesson, event.evidence);
    case "LessonEvidenceWithdrawn":
      return withoutRuns(lesson, event.runIds);
  }
}

/** Whether the lesson was active at that time. One whose text is erased never counts. */
export function wasActiveAt({ activePeriods, erased }: Lesson, at: number): boolean {
  return !erased && activePeriods.some(({ from, until }) => from <= at && (until === null || at < until));
}

/** How many distinct tasks bear the lesson out. */
export function tasksBehind({ evidence }: Pick<Lesson, "evidence">): number {
  return new Set(evidence.map(({ taskHash }) => taskHash)).size;
}

/** Whether the run's evidence has been taken back from the lesson. */
export function wasWithdrawn({ withdrawnRuns }: Lesson, runId: string): boolean {
  return withdrawnRuns.length > 0 && withdrawnRuns.includes(hashOf(runId));
}

function proposed(event: LessonProposed, earlier?: Lesson): Lesson {
  const { team, owner, content, source, when, labels, agentKind, remedy, enforce } = event;
  const lesson: Lesson = {
    ...{ id: event.lessonId, team, owner, content, source, when, labels, agentKind, remedy, enforce },
    evidence: boundedEvidence([...(earlier?.evidence ?? []), ...event.evidence]),
    withdrawnRuns: earlier?.withdrawnRuns ?? [],
    state: "proposed",
    proposedAt: event.at,
    author: event.operator,
    approvedBy: null,
    activePeriods: earlier?.activePeriods ?? [],
    retirement: null,
    revivedAt: earlier ? event.at : null,
    erased: false,
  };
  return event.active ? activated(lesson, event.at, event.operator) : lesson;
}

/** Nothing was found wrong with such a lesson. It stopped holding, or another said it better for a while. */
const hasLapsed = (reason: RetirementReason): boolean => reason === "stale" || reason === "merged";

/** Only a lesson that lapsed comes back by itself, and only on evidence from after that. */
function isLearnedAgain(lesson: Lesson, { team, owner, evidence }: LessonProposed): boolean {
  const { retirement } = lesson;
  if (!retirement || !(hasLapsed(retirement.reason) || retirement.reason === "withdrawn")) return false;
  return (
    team === lesson.team &&
    owner === lesson.owner &&
    evidence.some(({ at }) => at > retirement.at) &&
    !evidence.some(({ runId }) => wasWithdrawn(lesson, runId))
  );
}

function mayBeApproved({ state, retirement, erased, revivedAt }: Lesson, at: number): boolean {
  return state !== "active" && !erased && at > (retirement?.at ?? revivedAt ?? -1);
}

function activated(lesson: Lesson, at: number, approvedBy: string | null): Lesson {
  return {
    ...lesson,
    state: "active",
    approvedBy,
    activePeriods: [...lesson.activePeriods, { from: at, until: null }].slice(-MOST_PERIODS),
    retirement: null,
    revivedAt: lesson.retirement ? at : lesson.revivedAt,
  };
}

function retired(lesson: Lesson, { at, reason, detail, mergedInto, operator }: LessonRetired): Lesson {
  // An erasure is never taken for a repeat, because the embedded log erases the text whatever the fold makes of it.
  const erases = reason === "withdrawn" && !lesson.erased;
  const earlier = lesson.retirement?.reason;
  const replaces = earlier === undefined || (hasLapsed(earlier) && (reason === "operator" || erases));
  if (!erases && (!replaces || at <= (lesson.revivedAt ?? -1))) return lesson;
  const after: Lesson = {
    ...lesson,
    state: "retired",
    activePeriods: lesson.activePeriods.map(({ from, until }) => ({
      from,
      until: until ?? Math.max(at, from),
    })),
    retirement: replaces ? { at, reason, detail, mergedInto, operator } : lesson.retirement,
  };
  return erases ? { ...withoutLessonText(after), erased: true } : after;
}

function withEvidence(lesson: Lesson, steps: readonly LessonEvidence[]): Lesson {
  const allowed = steps.filter(({ runId }) => !wasWithdrawn(lesson, runId));
  const evidence = boundedEvidence([...lesson.evidence, ...allowed]);
  return JSON.stringify(evidence) === JSON.stringify(lesson.evidence) ? lesson : { ...lesson, evidence };
}

function withoutRuns(lesson: Lesson, runIds: readonly string[]): Lesson {
  const gone = new Set(runIds);
  const withdrawn = new Set([...lesson.withdrawnRuns, ...runIds.map((runId) => hashOf(runId))]);
  if (withdrawn.size === lesson.withdrawnRuns.length) return lesson;
  return {
    ...lesson,
    evidence: lesson.evidence.filter(({ runId }) => !gone.has(runId)),
    withdrawnRuns: [...withdrawn].slice(-MOST_WITHDRAWN_RUNS),
  };
}
