import type { LessonEvidence, LessonWhen } from "@onbook/schemas";
import type { Episode, FirstUse } from "./facts.ts";
import {
  commonTrouble,
  FEWEST_TASKS,
  type Known,
  remediesIn,
  type Support,
  supportOfRemedy,
  supportOfWarning,
} from "./tally.ts";
import { whenUsing } from "./when.ts";
import { type Advice, remedyText, warningText } from "./wording.ts";

/** The share of tasks that must bear a lesson out. A wrong warning costs a model call, and a wrong remedy only a line. */
export const NEEDED = { named: 0.6, without: 0.75, warning: 0.7 };

/** A lesson that the facts support. */
export interface Draft {
  content: string;
  when: LessonWhen;
  remedy: string | null;
  evidence: LessonEvidence[];
}

const isEnough = ({ share, tasksBehind }: Support, needed: number): boolean =>
  tasksBehind >= FEWEST_TASKS && share >= needed - 1e-9;

/** What most tasks did about one failure. Of equals, the more exact call wins. */
function adviceFrom(episodes: readonly Known<Episode>[]): { advice: Advice; evidence: LessonEvidence[] } {
  const [best] = remediesIn(episodes)
    .map((advice) => ({ advice, ...supportOfRemedy(episodes, advice.call) }))
    .filter((support) => isEnough(support, NEEDED.named))
    .sort(
      (a, b) =>
        b.share - a.share ||
        b.advice.call.length - a.advice.call.length ||
        (a.advice.call < b.advice.call ? -1 : 1),
    );
  if (best) return best;
  const without = supportOfRemedy(episodes, null);
  return isEnough(without, NEEDED.without)
    ? { advice: "without", evidence: without.evidence }
    : { advice: null, evidence: [] };
}

const callOf = (advice: Advice): string | null =>
  typeof advice === "object" ? (advice?.call ?? null) : null;

/** The lesson for a step that has failed, from the episodes of that failure. */
export function draftRemedy(episodes: readonly Known<Episode>[]): Draft | null {
  const failure = episodes[0]?.subject;
  const { advice, evidence } = adviceFrom(episodes);
  if (!failure || advice === null) return null;
  const content = remedyText(commonTrouble(episodes, failure), advice);
  return { content, when: { tool: null, arguments: null, failure }, remedy: callOf(advice), evidence };
}

/** The failure that the most tasks met at their first use of one thing. Null if none is shared by enough of them. */
export function commonestFailure(uses: readonly Known<FirstUse>[]): string | null {
  const signatures = new Set(uses.flatMap(({ trouble }) => trouble?.signature ?? []));
  const [best] = [...signatures]
    .sort()
    .map((signature) => ({ signature, ...supportOfWarning(uses, signature) }))
    .sort((a, b) => b.share - a.share);
  return best && isEnough(best, 0) ? best.signature : null;
}

/** The lesson for a call that is about to use the thing, if that share of tasks met its commonest failure, whose `episodes` these are. */
export function draftWarning(
  uses: readonly Known<FirstUse>[],
  episodes: readonly Known<Episode>[],
  needed: number,
): Draft | null {
  const failure = commonestFailure(uses);
  const thing = uses[0]?.thing;
  if (!failure || !thing) return null;
  const support = supportOfWarning(uses, failure);
  if (!isEnough(support, needed)) return null;
  const { advice, evidence } = adviceFrom(episodes);
  // Holding back a call that only needs a second try would help nobody.
  if (callOf(advice) === thing.name.split(" ", 1)[0]) return null;
  if (advice === null && support.tasksBehind === FEWEST_TASKS && mayYetAdvise(episodes)) return null;
  return {
    content: warningText(thing, commonTrouble(uses, failure), advice),
    when: { ...whenUsing(thing), failure },
    remedy: callOf(advice),
    // Advice rests on the runs that took it, so that forgetting those takes it back.
    evidence: advice === null ? support.evidence : evidence,
  };
}

/** Whether the next steps of a run may complete some advice. A warning without it would then be replaced within seconds. */
function mayYetAdvise(episodes: readonly Known<Episode>[]): boolean {
  const settled = new Set(episodes.flatMap(({ isSettled, taskHash }) => (isSettled ? taskHash : [])));
  return (
    settled.size < FEWEST_TASKS &&
    (remediesIn(episodes).length > 0 || episodes.some(({ didWithout }) => didWithout))
  );
}
