import type { LessonEvent, LessonEvidence } from "@onbook/schemas";
import { lessonEvent, lessonIdOf } from "../events.ts";
import { boundedEvidence } from "../evidence.ts";
import { evolveLesson, type Lesson, tasksBehind } from "../lesson.ts";
import { type Draft, draftRemedy, draftWarning, usualFailure } from "./drafts.ts";
import type { Episode, FirstUse } from "./facts.ts";
import { FEWEST_TASKS, type Known, type Support, supportOfRemedy, supportOfWarning } from "./tally.ts";
import { whenUsing } from "./when.ts";

/** A lesson is stale once fewer of the latest tasks than this bear it out. The gap to what made it keeps it from flapping. */
const KEPT = { remedy: 0.4, without: 0.6, warning: 0.6 };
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

/** The failure whose episodes `learn` needs besides these facts. */
export const failureBehind = (facts: readonly Known[]): string | null => usualFailure(usesIn(facts));

/** What the facts about one subject change: a new lesson, more evidence, or the end of one that no longer holds. */
export function learn(learning: Learning): LessonEvent[] {
  const { scope, facts, lessons, active, at } = learning;
  const [first] = facts;
  if (!first) return [];
  const draft =
    first.type === "use"
      ? draftWarning(usesIn(facts), episodesIn(learning.episodes))
      : draftRemedy(episodesIn(facts));
  const { tool, arguments: args } =
    first.type === "use" ? whenUsing(first.thing) : { tool: null, arguments: null };
  const inScope = lessons.filter((lesson) => isOf(scope, lesson));
  const related = inScope.filter(
    ({ when }) =>
      when.tool === tool &&
      when.arguments === args &&
      (first.type === "use" || when.failure === first.subject),
  );
  const standing = related.filter(({ source, state }) => source === "learned" && state !== "retired");
  const supportFor = ({ when, remedy }: Lesson): Support =>
    first.type === "use"
      ? supportOfWarning(usesIn(facts), when.failure)
      : supportOfRemedy(episodesIn(facts), remedy);

  const events: LessonEvent[] = [];
  const lessonId = draft && idOf(scope, draft);
  let current = lessons.find(({ id }) => id === lessonId);
  if (draft && lessonId && !isSettledBy(related, inScope, draft)) {
    const proposal = lessonEvent("LessonProposed", {
      ...{ lessonId, at, source: "learned", ...scope, ...draft, active },
      evidence: boundedEvidence(draft.evidence),
    });
    const after = evolveLesson(current, proposal);
    if (after !== current) events.push(proposal);
    current = after;
  }
  for (const lesson of standing) {
    const support = supportFor(lesson);
    const kept = KEPT[first.type === "use" ? "warning" : lesson.remedy === null ? "without" : "remedy"];
    // An approved lesson stays until its successor is approved too.
    const isReplaced =
      current && current.id !== lesson.id && (current.state === "active" || current.state === lesson.state);
    if (isReplaced)
      events.push(
        lessonEvent("LessonRetired", { lessonId: lesson.id, at, reason: "merged", mergedInto: lessonId }),
      );
    else if (support.tasks >= FEWEST_TASKS && support.share < kept) {
      const detail = `It held for ${Math.round(support.share * 100)}% of the latest ${support.tasks} tasks.`;
      events.push(lessonEvent("LessonRetired", { lessonId: lesson.id, at, reason: "stale", detail }));
    } else events.push(...moreEvidence(lesson, support.evidence, at));
  }
  return events;
}

function isOf({ team, owner, agentKind }: Scope, lesson: Lesson): boolean {
  return lesson.team === team && lesson.owner === owner && (lesson.agentKind ?? agentKind) === agentKind;
}

function idOf({ team, owner, agentKind }: Scope, { when, remedy }: Draft): string {
  return lessonIdOf(
    "learned",
    JSON.stringify([team, owner, agentKind, when.tool, when.arguments, when.failure, remedy]),
  );
}

/** Whether the draft would only repeat a lesson that stands, or bring back in other words a warning that was turned down. */
function isSettledBy(related: Lesson[], inScope: Lesson[], { when, evidence }: Draft): boolean {
  if (
    related.some(
      ({ source, state, labels }) =>
        source === "written" && state === "active" && Object.keys(labels).length === 0,
    )
  )
    return true;
  if (when.tool === null) return false;
  if (related.some(({ retirement }) => retirement?.reason === "operator" || retirement?.reason === "harmful"))
    return true;
  // A tool that always fails does so with each of its arguments. One warning of those same calls is enough.
  const steps = new Set(evidence.map(({ runId, stepId }) => `${runId} ${stepId}`));
  return inScope.some(
    (other) =>
      !related.includes(other) &&
      other.retirement?.reason !== "stale" &&
      other.when.tool === when.tool &&
      other.when.failure === when.failure &&
      (other.when.arguments === null ||
        other.evidence.every(({ runId, stepId }) => steps.has(`${runId} ${stepId}`))),
  );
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
