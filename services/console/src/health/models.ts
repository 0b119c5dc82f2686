import { type ReasonCode, troubleOf } from "@onbook/memory";
import type { ReviewOutcome } from "@onbook/store";
import type { ModelHealth } from "../shapes/index.ts";

/** In a busy fleet a review succeeds within this time of a stray failure, which therefore raises no alarm. */
const GRACE_MS = 10_000;

/** These are one run's own trouble. They count against the model only if it reviews no other run. */
const OF_ONE_RUN: readonly (string | null)[] = [
  "run-tokens",
  "run-usd",
  "prompt-too-long",
  "request-refused",
] satisfies ReasonCode[];

/** Each memory model, and why its reviews fail if they do. `outcomes` has the latest first. */
export function modelHealth(outcomes: ReviewOutcome[], now: number): ModelHealth[] {
  const models = [...new Set(outcomes.map(({ model }) => model))].sort();
  return models.map((model) => {
    const own = outcomes.filter((outcome) => outcome.model === model);
    const reviewedAt = own.find(({ reasonCode }) => reasonCode === null)?.at ?? null;
    const counts = ({ at, reasonCode }: ReviewOutcome): boolean =>
      reviewedAt === null ||
      (at > reviewedAt && now - reviewedAt.getTime() > GRACE_MS && !OF_ONE_RUN.includes(reasonCode));
    const failures = own.filter((outcome) => troubleOf(outcome.reasonCode) !== null && counts(outcome));
    // An open breaker is only the effect of another failure, which says better what to do.
    const cause = failures.find(({ reasonCode }) => reasonCode !== "breaker-open") ?? failures[0];
    return {
      model,
      reviewedAt,
      failure: cause
        ? {
            reasonCode: cause.reasonCode ?? "other",
            reason: cause.reason ?? "no reason was given",
            at: cause.at,
          }
        : null,
    };
  });
}

const FIXES: Partial<Record<string, string>> = {
  "run-tokens": "Raise --run-tokens.",
  "run-usd": "Raise --run-usd.",
  "daily-tokens": "Raise --daily-tokens, or reviews stop until midnight UTC.",
  "daily-usd": "Raise --daily-usd, or reviews stop until midnight UTC.",
  "tokens-per-minute": "Raise --tokens-per-minute, or add a coach.",
  overloaded: "Raise --max-reviews, or add a coach.",
  "key-refused": "The provider refuses the key. Start the coach with a valid one.",
  "quota-spent": "The account's quota or credit is spent. Add to it at the provider.",
  "rate-limited":
    "The provider limits the rate. Set --tokens-per-minute below its limit, or have the limit raised.",
  "model-not-found": "Check --memory-model and --memory-url.",
  "provider-error": "The provider is failing. Reviews go on by themselves once it recovers.",
  unreachable: "Check --memory-url, and the network between it and the coach.",
  timeout: "Raise --review-deadline, or choose a faster model.",
  "prompt-too-long": "Check --context-tokens.",
} satisfies Partial<Record<ReasonCode, string>>;

export function fixFor({ reasonCode, reason }: { reasonCode: string; reason: string }): string {
  // A team's budget has the same code as the fleet's, so only the reason tells them apart.
  if (reason.includes(`(--team-${reasonCode})`))
    return `Raise --team-${reasonCode}, or the team's reviews stop until midnight UTC.`;
  return FIXES[reasonCode] ?? "Run onbook doctor with the coach's settings.";
}
