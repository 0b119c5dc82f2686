export * from "./caps.ts";
export * from "./check.ts";
export * from "./coaches.ts";
export { type Database, quoted, type Sql, schemaFor } from "./database.ts";
export * from "./digest.ts";
export * from "./expiry.ts";
export * from "./ledger.ts";
export * from "./mcp.ts";
export { migrate, migrateAgain } from "./migrate.ts";
export * from "./pglite.ts";
export * from "./pglite-scrub.ts";
export * from "./postgres.ts";
export type { Measure } from "./project/activity.ts";
export { isBilled } from "./project/costs.ts";
export { copiesOf, forgottenAmong, forgottenHashOf } from "./project/forget.ts";
export * from "./project/project.ts";
export { tokensSpent } from "./project/reviews.ts";
export { foldRun, newRun, type StepsRecord } from "./project/run-row.ts";
export * from "./read/archive.ts";
export * from "./read/arms.ts";
export * from "./read/bank.ts";
export * from "./read/checks.ts";
export * from "./read/claimed.ts";
export * from "./read/clients.ts";
export * from "./read/coached-runs.ts";
export * from "./read/coaching.ts";
export { type Amount, type CostReport, type CostSums, readCosts } from "./read/costs.ts";
export * from "./read/dead-letters.ts";
export * from "./read/differences.ts";
export { readSections, type StoredSection } from "./read/digests.ts";
export * from "./read/drawing.ts";
export * from "./read/edits.ts";
export * from "./read/enforced-lessons.ts";
export * from "./read/export.ts";
export * from "./read/failures.ts";
export * from "./read/filter.ts";
export * from "./read/fleet.ts";
export * from "./read/forgetting.ts";
export * from "./read/generations.ts";
export * from "./read/health.ts";
export * from "./read/held.ts";
export * from "./read/held-steps.ts";
export * from "./read/lesson-runs.ts";
export * from "./read/lesson-uses.ts";
export * from "./read/lessons.ts";
export * from "./read/modes.ts";
export * from "./read/offsets.ts";
export * from "./read/operator-actions.ts";
export * from "./read/outline.ts";
export * from "./read/place.ts";
export * from "./read/ranking.ts";
export * from "./read/reminders.ts";
export * from "./read/review-outcomes.ts";
export * from "./read/reviews.ts";
export * from "./read/runs.ts";
export * from "./read/scope.ts";
export * from "./read/scoring.ts";
export * from "./read/steps.ts";
export {
  type FamilyUsage,
  readDailySpending,
  readFamilyUsage,
  readStoppedRuns,
  readStops,
  type Spenders,
  type StoppedRun,
  withStops,
} from "./read/stops.ts";
export * from "./read/teams.ts";
export * from "./read/traced.ts";
export * from "./read/training.ts";
export * from "./read/trials.ts";
export * from "./read/withholding.ts";
export * from "./replace.ts";
export { insert, instant, json, replacing, select } from "./values.ts";
