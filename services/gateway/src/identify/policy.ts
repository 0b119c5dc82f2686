import { hashOf } from "@onbook/transcripts";

/** What changes in a system prompt from call to call and is no instruction: the time, and Claude Code's billing line. */
const VOLATILE = /^x-anthropic-billing-header:.*|\d{1,2}:\d\d:\d\d(?:\.\d{1,9})?/gm;

/**
 * Compares a call's instructions with those of the run's last answered step. `changed` is null if they are the same,
 * and at a run's first step. A call that continues a stored history need not repeat them.
 */
export function policyChange(
  policy: string | null,
  isDelta: boolean,
  last: { policyHash: string | null } | null,
): { hash: string | null; changed: string | null } {
  if (policy === null && isDelta) return { hash: last?.policyHash ?? null, changed: null };
  const hash = hashOf((policy ?? "").replace(VOLATILE, ""));
  return { hash, changed: last?.policyHash && last.policyHash !== hash ? (policy ?? "") : null };
}
