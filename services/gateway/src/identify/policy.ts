import { hashOf } from "@onbook/transcripts";
import { type Call, policyOf } from "../read/call.ts";

/** What changes in a system prompt from call to call and is no instruction: the time, and Claude Code's billing line. */
const VOLATILE = /^x-anthropic-billing-header:.*|\d{1,2}:\d\d:\d\d(?:\.\d{1,9})?/gm;

/** Follows the instructions of one run. They seldom change, and are often the longest part of a call that is read. */
export class PolicyChanges {
  #hashed: { opening: symbol; hash: string | null } | null = null;

  /**
   * Compares a call's instructions with those of the run's last answered step. `changed` is null if they are the same,
   * and at a run's first step. A call that continues a stored history need not repeat them.
   */
  compare(
    call: Call,
    last: { policyHash: string | null } | null,
  ): { hash: string | null; changed: string | null } {
    const hash = this.#hashOf(call);
    if (hash === null) return { hash: last?.policyHash ?? null, changed: null };
    return { hash, changed: last?.policyHash && last.policyHash !== hash ? (policyOf(call) ?? "") : null };
  }

  #hashOf(call: Call): string | null {
    const { opening, instructions, isDelta } = call;
    // Instructions that stand outside the messages are no part of the opening.
    if (!instructions && this.#hashed?.opening === opening) return this.#hashed.hash;
    const policy = policyOf(call);
    const hash = policy === null && isDelta ? null : hashOf((policy ?? "").replace(VOLATILE, ""));
    this.#hashed = instructions || isDelta ? null : { opening, hash };
    return hash;
  }
}
