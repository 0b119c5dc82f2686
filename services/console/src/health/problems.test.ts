import { expect, test } from "vitest";
import { fixFor } from "./models.ts";
import { problemsIn } from "./problems.ts";

const REVIEWS = {
  waitingSteps: 4,
  seconds: 20,
  backlogSteps: 0,
  recentVerdicts: 9,
  reviewedRuns: 3,
  troubledRuns: 0,
  trouble: null,
};
const GATEWAY = {
  id: "g",
  spoolEvents: 3,
  spoolBytes: 9,
  droppedEvents: 0,
  seenAt: new Date(),
  running: true,
};
const WORKING = { model: "rules", reviewedAt: new Date(), failure: null };
const FAILING = {
  ...WORKING,
  model: "openai:a",
  failure: { reasonCode: "key-refused", reason: "401 bad key" },
};
const NO_CAPS = { daily: [], stoppedRuns: 0, latestRun: null };
const limit = { tokens: 100, usd: 1 };
const lag = (consumer, seconds) => [{ consumer, topic: "agent.steps", records: 5, seconds }];

function problems({ reviews = {}, ...more }) {
  return problemsIn({
    ...{
      liveRuns: 3,
      attentionRuns: 0,
      deadLetters: 0,
      lag: lag("projector", 1),
      gateways: [GATEWAY],
      labels: [],
    },
    coaches: [{ description: [], partitions: [0], inFlight: 4, waiting: 0 }],
    budget: { spent: { tokens: 10, usd: 0.1 }, limit },
    caps: NO_CAPS,
    models: [WORKING],
    backlogWaits: [],
    reviews: { ...REVIEWS, ...reviews },
    ...more,
  }).map(({ level, code, message }) => `${level} ${code}: ${message}`);
}

test.each([
  ["a busy fleet", {}],
  ["an idle fleet", { reviews: { waitingSteps: 0, seconds: 0, recentVerdicts: 0, reviewedRuns: 0 } }],
  ["one run whose review failed among others", { reviews: { troubledRuns: 1, trouble: "529" } }],
  [
    "a budget of nothing that nothing is spent from",
    { budget: { spent: { tokens: 0, usd: 0 }, limit: { tokens: 9, usd: 0 } } },
  ],
])("%s has no problem", (_name, readings) => {
  expect(problems(readings)).toEqual([]);
});

test.each([
  [{ coaches: [] }, /^error stalled: .*no coach is running/],
  [{ lag: lag("projector", 45), reviews: { recentVerdicts: 0 } }, /^error stalled: .*45 seconds behind/],
  [{ models: [FAILING] }, /^error stalled: .*nothing is being reviewed: for openai:a, 401 bad key/],
  [{ models: [FAILING, WORKING] }, /^error stalled: Some runs .* for openai:a, 401 bad key/],
  [{ reviews: { seconds: 600, recentVerdicts: 0 } }, /^error stalled: .*waited 10 minutes/],
  [{ coaches: [], reviews: { waitingSteps: 0 } }, /^warning no-coach/],
  [{ lag: lag("projector", 45) }, /^warning lag: The projector/],
  [{ lag: lag("analytics", 45), reviews: { recentVerdicts: 0 } }, /^warning lag: The analytics/],
  [{ reviews: { seconds: 600 } }, /^warning lag: A step/],
  [{ budget: { spent: { tokens: 10, usd: 0.85 }, limit } }, /^warning budget: 85% of today's --daily-usd/],
  [
    { budget: { spent: { tokens: 10, usd: 0.85 }, limit, fleetLimit: { tokens: 100, usd: 5 } } },
    /today's --team-daily-usd/,
  ],
  [
    { budget: { spent: { tokens: 90, usd: 0 }, limit, fleetLimit: { tokens: 100, usd: 5 } } },
    /today's --daily-tokens/,
  ],
  [{ caps: { ...NO_CAPS, daily: [{ name: "a=b", usd: 2 }] } }, /^warning cap: .* a=b .* cap of \$2/],
  [{ caps: { ...NO_CAPS, stoppedRuns: 3, latestRun: "r" } }, /^warning cap: 3 runs .* latest is r/],
  [{ gateways: [{ ...GATEWAY, spoolEvents: 5000 }] }, /^warning spool: .*5,000 events/],
  [{ gateways: [{ ...GATEWAY, diskFault: "ENOSPC" }] }, /^warning disk: .*cannot write its spool \(ENOSPC/],
  [{ gateways: [{ ...GATEWAY, running: false }] }, /^warning spool: .*3 events/],
  [{ gateways: [{ ...GATEWAY, droppedEvents: 1 }] }, /^warning dropped: .*1 event\./],
  [
    { backlogWaits: [{ generation: "g", runs: 2, ...FAILING.failure }] },
    /^warning backlog: The replay into g .*2 runs: 401/,
  ],
  [{ deadLetters: 2 }, /^warning dead-letters: 2 records/],
])("fault %# is reported once", (readings, expected) => {
  expect(problems(readings)).toEqual([expect.stringMatching(expected)]);
});

test.each(["--daily-usd", "--team-daily-usd"])("a review that %s refused is mended by raising it", (flag) => {
  expect(fixFor({ reasonCode: "daily-usd", reason: `the budget is spent (${flag})` })).toContain(
    `Raise ${flag},`,
  );
});
