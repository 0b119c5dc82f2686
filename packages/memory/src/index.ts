export * from "./agent.ts";
export { agentKindOf } from "./agent-kind.ts";
export { type Bank, type Edit, EMPTY_BANK, type Entry, evolve } from "./bank.ts";
export { parseScript, type SimpleCommand } from "./calls/shell-syntax.ts";
export { checkModel } from "./check.ts";
export { enforcedObjection, objectionAfterRelease } from "./checks/objection.ts";
export {
  type CheckRule,
  changedBy,
  checkRuleFor,
  type Proposal,
  proposalOf,
  writesIn,
} from "./checks/proposal.ts";
export { proposalAt } from "./checks/recorded.ts";
export { createMemoryAgent } from "./create.ts";
export {
  nextSection,
  type Section,
  type SectionPlan,
  SHOWN_WITHIN_STEPS,
  withSection,
} from "./digest/sections.ts";
export type { Digested } from "./digest/write.ts";
export { type Estimate, estimate } from "./estimate.ts";
export { type Example, examplesOf } from "./examples.ts";
export { MOST_LESSON_USES, withLessonUses } from "./lessons/choose.ts";
export type { Drawer, DrawRule } from "./lessons/draw.ts";
export type { Material } from "./lessons/draw-prompt.ts";
export type * from "./lessons/source.ts";
export { costOfUsage, dollarsFor, priceOf } from "./limits/prices.ts";
export { teamBudgetsOf } from "./limits/team-budgets.ts";
export type { StepArchive, StepMatch } from "./look-up/archive.ts";
export { lessonsModeFor } from "./method.ts";
export { onlyMemorySettings, pricingOf } from "./pricing.ts";
export { PASSING_CAUSES, type Reason, type ReasonCode, type Trouble, troubleOf } from "./reasons.ts";
export { type PastReview, Retracing } from "./retrace.ts";
export type * from "./run.ts";
export {
  type CheckMode,
  type CheckSettings,
  checkSettings,
  type LessonMode,
  type MemorySettings,
  memorySettings,
  type Overrides,
  overrides,
  replaySettings,
} from "./settings.ts";
export { type Command, callKey, commandOf, commandsOf, isPolling, spelled } from "./steps/commands.ts";
export { withCheck } from "./steps/cues.ts";
export { failureOf } from "./steps/failure.ts";
export { type Outcome, outcomesOf } from "./steps/outcome.ts";
export { extend, isLoop, type Streak } from "./steps/streaks.ts";
export { type Attempt, attemptsOf, messagesOf, type Turn, turnsOf } from "./steps/turn.ts";
