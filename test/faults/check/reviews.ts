import type { Mutation, ReviewCompleted, VerdictIssued } from "@onbook/schemas";
import type { History } from "../history.ts";
import { committed, type Finding, grouped, MUTATIONS, type Step, stepsByRun } from "./evidence.ts";

function byRun<T extends { runId: string }>(records: { event: T }[]): (runId: string) => T[] {
  const groups = grouped(records, ({ event }) => event.runId);
  return (runId) => groups.get(runId)?.map(({ event }) => event) ?? [];
}

/** Each step has one verdict, and each review is in the log whole, once and in its turn. */
export function* checkReviews(history: History): Generator<Finding> {
  const steps = stepsByRun(history);
  const reviews = byRun(committed(history, "ReviewCompleted"));
  const verdicts = byRun(committed(history, "VerdictIssued"));
  const mutations = byRun(committed(history, ...MUTATIONS));
  for (const runId of new Set(history.log.map(({ event }) => event.runId))) {
    const own = steps.get(runId) ?? [];
    const findings = [
      ...checkCover(own, reviews(runId)),
      ...checkVerdicts(own, reviews(runId), verdicts(runId)),
      ...checkMutations(reviews(runId), mutations(runId)),
    ];
    for (const [kind, detail] of findings) yield { kind, detail: `${runId}: ${detail}` };
  }

  const applied = grouped(committed(history, ...MUTATIONS), ({ event }) => event.causeId);
  for (const id of history.commands) {
    const times = applied.get(id)?.length ?? 0;
    if (times !== 1) yield { kind: times ? "command doubled" : "command lost", detail: id };
  }
}

type Flaws = Generator<[kind: string, detail: string]>;

function* checkCover(steps: Step[], reviews: ReviewCompleted[]): Flaws {
  for (let number = 1; number <= steps.length; number++) {
    const times = reviews.filter(
      ({ firstStep, lastStep }) => firstStep <= number && number <= lastStep,
    ).length;
    if (times !== 1) yield [times ? "step judged twice" : "step not judged", `step ${number}`];
  }
  for (const [index, { reviewId, firstStep, lastStep }] of reviews.entries()) {
    const earlier = reviews.slice(0, index);
    if (earlier.some((review) => review.reviewId === reviewId)) yield ["review doubled", reviewId];
    else if (earlier.some((review) => review.lastStep >= firstStep)) yield ["review out of order", reviewId];
    if (lastStep > steps.length) yield ["review of no step", reviewId];
  }
}

/** Imported steps have no gateway to tell. Every other review has its verdict, written at the same moment. */
function* checkVerdicts(steps: Step[], reviews: ReviewCompleted[], verdicts: VerdictIssued[]): Flaws {
  const expected = reviews
    .filter(({ lastStep }) => !steps[lastStep - 1]?.imported)
    .map(({ reviewId, at, verdict, reminder, firstStep, lastStep }) => {
      const stepIds = steps.slice(firstStep - 1, lastStep).map((step) => step.stepId);
      return JSON.stringify([reviewId, at, verdict, verdict === "reminded" ? reminder : null, stepIds]);
    });
  const found = verdicts.map((it) =>
    JSON.stringify([it.reviewId, it.at, it.verdict, it.reminder, it.stepIds]),
  );
  const unmatched = [...expected, ...found].filter((it) => !expected.includes(it) || !found.includes(it));
  for (const half of unmatched) yield ["review torn", `a review or a verdict without the other: ${half}`];
  if (new Set(found).size < found.length) yield ["review doubled", "a verdict is issued twice"];
  else if (unmatched.length === 0 && `${found}` !== `${expected}`)
    yield ["review out of order", "its verdicts are"];
}

function* checkMutations(reviews: ReviewCompleted[], mutations: Mutation[]): Flaws {
  const sequences = mutations.map(({ sequence }) => sequence);
  if (new Set(sequences).size < sequences.length) yield ["review doubled", `mutations ${sequences}`];
  else if (Math.max(0, ...sequences) > sequences.length) yield ["review torn", `mutations ${sequences}`];
  else if (sequences.some((it, index) => it !== index + 1))
    yield ["review out of order", `mutations ${sequences}`];

  for (const { actor, causeId, at, sequence } of mutations) {
    if (actor === "agent" && !reviews.some((review) => review.reviewId === causeId && review.at === at)) {
      yield ["review torn", `mutation ${sequence} has no review`];
    }
  }
  for (const { reviewId, verdict, sequence } of reviews) {
    const own = mutations.filter(({ causeId }) => causeId === reviewId);
    // The scripted model makes two edits with every sound answer, and none with any other.
    const isSound = verdict !== "failed" && verdict !== "skipped";
    if (verdict === "silent" && own.length === 0) yield ["failure taken for silence", reviewId];
    else if (own.length !== (isSound ? 2 : 0) || (isSound && own.at(-1)?.sequence !== sequence)) {
      yield ["review torn", `${reviewId} is ${verdict} with mutations [${own.map((it) => it.sequence)}]`];
    }
  }
}
