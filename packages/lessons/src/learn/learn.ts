import type { LessonEvent, LessonEvidence } from "@onbook/schemas";
import { lessonEvent, lessonIdOf } from "../events.ts";
import { boundedEvidence } from "../evidence.ts";
import { evolveLesson, type Lesson, tasksBehind } from "../lesson.ts";
import { commonestFailure, type Draft, draftRemedy, draftWarning, NEEDED } from "./drafts.ts";
import type { Episode, Fact, FirstUse } from "./facts.ts";
import { covers, hasSameCue, isStanding, mergesInto } from "./merge.ts";
import { unsafeToShare } from "./safety.ts";
import { FEWEST_TASKS, type Known, supportOfRemedy, supportOfWarning } from "./tally.ts";
import { whenUsing } from "./when.ts";
import { adviceIn } from "./wording.ts";

/** A lesson is stale once fewer of the latest tasks than this bear it out. The gap to what made it keeps it from flapping. */
const KEPT = { named: 0.4, without: 0.6, warning: 0.6 };
/** New evidence is published until a lesson has this many tasks, and from then on once a day. */
const WELL_FOUNDED = 10;
const DAY_MS = 86_400_000;

/** Whose runs the facts are from. */
export type Scope = Pick<Lesson, "team" | "owner"> & { agentKind: string };

export interface Learning {
  scope: Scope;
  /** The latest facts about one subject, from runs of that scope. */
  facts: readonly Known[];
  /** For first uses: the episodes of `failureBehind(facts)`. */
  episodes: readonly Known[];
  /** The team's lessons in any state. Those about other subjects are passed over. */
  lessons: readonly Lesson[];
  /** Whether a new lesson is active at once. */
  active: boolean;
  at: number;
}

const usesIn = (facts: readonly Known[]): Known<FirstUse>[] => facts.filter((fact) => fact.type === "use");
const episodesIn = (facts: readonly Known[]): Known<Episode>[] =>
  facts.filter((fact) => fact.type === "failure");

/** The subjects to learn about after these facts have changed. Things come first, since a warning may cover a failure. */
export function subjectsOf(changed: readonly Fact[]): string[] {
  const things = changed.flatMap((fact) => (fact.type === "use" ? fact.subject : fact.things));
  return [...new Set([...things, ...changed.map(({ subject }) => subject)])];
}

/** The failure whose episodes `learn` needs besides these facts. */
export const failureBehind = (facts: readonly Known[]): string | null => commonestFailure(usesIn(facts));

/** What the facts about one subject change: a new lesson, more evidence, or the end of one that no longer holds. */
export function learn(learning: Learning): LessonEvent[] {
  const { scope, facts, active, at } = learning;
  const [first] = facts;
  if (!first) return [];
  const isUse = first.type === "use";
  const [uses, episodes] = [usesIn(facts), episodesIn(isUse ? learning.episodes : facts)];
  const when = isUse
    ? { ...whenUsing(first.thing), failure: null }
    : { tool: null, arguments: null, failure: first.subject };
  const lessons = learning.lessons.filter((lesson) => isOf(scope, lesson));
  const standing = lessons.filter(
    (lesson) => isStanding(lesson) && (hasSameCue(lesson, { when }) || covers(lesson, { when })),
  );

  const events: LessonEvent[] = [];
  // A warning that stands may get better advice for as long as it holds.
  const needed = (standing.length > 0 ? KEPT : NEEDED).warning;
  const draft = isUse ? draftWarning(uses, episodes, needed) : draftRemedy(episodes);
  const isNews =
    draft && !isSettledBy(lessons, draft) && !standing.some((one) => isAsGood(one, draft, episodes));
  // Even a program's name may hold an id or an address.
  if (isNews && unsafeToShare(draft.content, { untrusted: [] }) === null) {
    const lessonId = idOf(scope, draft);
    const proposal = lessonEvent("LessonProposed", {
      ...{ lessonId, source: "learned", ...scope, ...draft, active },
      // The later of two near-duplicates is the successor, whatever the clocks of two processes say.
      at: Math.max(at, ...standing.map(({ proposedAt }) => proposedAt + 1)),
      evidence: boundedEvidence(draft.evidence),
    });
    const before = lessons.find(({ id }) => id === lessonId);
    const after = evolveLesson(before, proposal);
    if (after && after !== before) events.push(proposal, ...mergesInto(after, lessons, proposal.at));
  }
  for (const lesson of standing.filter(({ id }) => !events.some(({ lessonId }) => lessonId === id))) {
    // A widened lesson is judged by the kind of agent that taught it. To others it can only prove harmful.
    if (lesson.agentKind === null && lesson.id !== idOf(scope, lesson)) continue;
    const advice = adviceIn(lesson);
    const { tasks, share, evidence } = isUse
      ? supportOfWarning(uses, lesson.when.failure)
      : supportOfRemedy(episodes, lesson.remedy);
    if (tasks >= FEWEST_TASKS && share < KEPT[isUse || advice === null ? "warning" : advice]) {
      const detail = `${isUse ? "It" : "Its advice"} held for ${Math.round(share * 100)}% of the latest ${tasks} tasks.`;
      events.push(lessonEvent("LessonRetired", { lessonId: lesson.id, at, reason: "stale", detail }));
    } else if (!isUse || advice === null) events.push(...moreEvidence(lesson, evidence, at));
  }
  if (!isUse || !events.some((event) => event.type === "LessonRetired" && event.reason === "stale"))
    return events;
  // The failure is no longer usual, but the advice for those who meet it may hold as before.
  const after = lessons.map((lesson) =>
    events.reduce(
      (one, event) => (event.lessonId === one.id ? (evolveLesson(one, event) ?? one) : one),
      lesson,
    ),
  );
  return [...events, ...learn({ ...learning, facts: episodes, lessons: after })];
}

function isOf({ team, owner, agentKind }: Scope, lesson: Lesson): boolean {
  return lesson.team === team && lesson.owner === owner && (lesson.agentKind ?? agentKind) === agentKind;
}

function idOf({ team, owner, agentKind }: Scope, draft: Draft): string {
  const { tool, arguments: args, failure } = draft.when;
  const parts = [team, owner, agentKind, tool, args, failure, adviceIn(draft), draft.remedy];
  return lessonIdOf("learned", JSON.stringify(parts));
}

/** Whether a standing lesson's advice still holds, and the draft's is no more exact. */
function isAsGood(lesson: Lesson, draft: Draft, episodes: readonly Known<Episode>[]): boolean {
  const [had, offered] = [adviceIn(lesson), adviceIn(draft)];
  if (lesson.when.failure !== draft.when.failure) return false;
  if (had === null) return offered === null;
  if (had === "without" && offered === "named") return false;
  const { share, tasks } = supportOfRemedy(episodes, lesson.remedy);
  return tasks < FEWEST_TASKS || share >= (had === offered ? NEEDED : KEPT)[had];
}

/** Whether the draft would only repeat another lesson, or bring back in other words what was turned down. */
function isSettledBy(lessons: readonly Lesson[], draft: Draft): boolean {
  const { when, remedy, evidence } = draft;
  const steps = new Set(evidence.map(({ runId, stepId }) => `${runId} ${stepId}`));
  return lessons.some((other) => {
    const reason = other.retirement?.reason;
    const wasTurnedDown = reason === "operator" || reason === "harmful";
    const isSameCue = hasSameCue(other, draft);
    if (other.source === "written")
      return isSameCue && other.state === "active" && Object.keys(other.labels).length === 0;
    if (other.source !== "learned") return false;
    if (isSameCue && when.tool !== null) return wasTurnedDown;
    if (other.when.failure !== when.failure) return false;
    if (wasTurnedDown && adviceIn(other) === adviceIn(draft) && other.remedy === remedy) return true;
    if (when.tool === null) return isStanding(other) && covers(other, draft);
    // A tool that always fails does so with each of its arguments. One warning of those same calls is enough.
    const isOfSameCalls =
      other.when.arguments === null ||
      other.evidence.every(({ runId, stepId }) => steps.has(`${runId} ${stepId}`));
    return (wasTurnedDown || isStanding(other)) && other.when.tool === when.tool && isOfSameCalls;
  });
}

function moreEvidence(lesson: Lesson, steps: LessonEvidence[], at: number): LessonEvent[] {
  const known = new Set(lesson.evidence.map(({ runId }) => runId));
  const newest = Math.max(0, ...lesson.evidence.map((step) => step.at));
  // A second run of each task lets the lesson outlive the forgetting of one.
  const fillsGap = ({ runId, taskHash }: LessonEvidence): boolean =>
    !known.has(runId) && lesson.evidence.filter((step) => step.taskHash === taskHash).length < 2;
  const isNews = (step: LessonEvidence): boolean =>
    (tasksBehind(lesson) < WELL_FOUNDED && fillsGap(step)) || step.at > newest + DAY_MS;
  if (!steps.some(isNews)) return [];
  const event = lessonEvent("LessonEvidenceAdded", {
    lessonId: lesson.id,
    at,
    evidence: boundedEvidence(steps),
  });
  return evolveLesson(lesson, event) === lesson ? [] : [event];
}
