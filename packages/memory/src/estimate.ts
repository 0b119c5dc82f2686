import { HISTORY_STEPS, type MemoryContext, type View } from "./agent.ts";
import { EMPTY_BANK } from "./bank.ts";
import { checkRuleOf, proposalOf } from "./checks/proposal.ts";
import { withDefaultModel } from "./fleet.ts";
import { NOTHING, spending } from "./limits/budget.ts";
import { priceOf } from "./limits/prices.ts";
import { isServed, methodFor } from "./method.ts";
import { phasesOf } from "./prompt/instructions.ts";
import { promptFor } from "./prompt/prompt.ts";
import type { RunInfo, Step } from "./run.ts";
import type { MemorySettings } from "./settings.ts";
import { plan } from "./steps/cues.ts";

/** The bank and the replies cannot be known beforehand. These are about their sizes in the paper's published runs. */
const BANK_TOKENS = 1000;
const REPLY_TOKENS = 700;

export interface Estimate {
  /** Of those that call a model. */
  reviews: number;
  tokens: number;
  /** Null if the model's price is unknown. */
  usd: number | null;
}

/** What it would cost to review a run step by step, and to check its writes. It counts on no cache, so it errs high. */
export function estimate(
  settings: MemorySettings,
  env: MemoryContext["env"],
  run: RunInfo,
  steps: Step[],
): Estimate {
  const method = methodFor(withDefaultModel(settings, env), run);
  if (!isServed(method)) return { reviews: 0, tokens: 0, usd: 0 };
  const phases = phasesOf(method);
  const rule = checkRuleOf(method, true);
  let [reviews, checks, input, read] = [0, 0, 0, 0];
  for (const [index, { number, action }] of steps.entries()) {
    const view: View = {
      run,
      bank: EMPTY_BANK,
      steps: steps.slice(Math.max(0, index + 1 - HISTORY_STEPS), index + 1),
      covered: number - 1,
      read,
      reminders: [],
      spent: NOTHING,
      backlog: true,
    };
    const proposal = action && rule.check !== "never" && proposalOf(action, [], rule);
    if (proposal) {
      input += promptFor(method, view, "check", proposal).tokens + BANK_TOKENS;
      checks += 1;
    }
    if (!phases[0] || "skip" in plan(method, view)) continue;
    input += (promptFor(method, view, phases[0]).tokens + BANK_TOKENS) * phases.length;
    reviews += 1;
    read = number;
  }
  const price = priceOf(settings, method.model);
  const { tokens, usd } = spending(price, input, (reviews + checks) * REPLY_TOKENS);
  return { reviews, tokens, usd: price ? usd : null };
}
