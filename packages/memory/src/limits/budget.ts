import type { MemoryContext, Spending } from "../agent.ts";
import type { Reason, ReasonCode } from "../reasons.ts";
import type { MemorySettings, Price } from "../settings.ts";

const DAY_MS = 86_400_000;

export const NOTHING: Spending = { tokens: 0, usd: 0 };

/** Tokens at their plain prices. Without a price, only the tokens count. */
export function spending(price: Price | undefined, input: number, output: number): Spending {
  return { tokens: input + output, usd: price ? (input * price.input + output * price.output) / 1e6 : 0 };
}

function sum(...amounts: Spending[]): Spending {
  return amounts.reduce((a, b) => ({ tokens: a.tokens + b.tokens, usd: a.usd + b.usd }), NOTHING);
}

/** A budget's code is also the name of its flag. */
function spent(budget: string, reasonCode: ReasonCode): Reason {
  return { reason: `the ${budget} is spent (--${reasonCode})`, reasonCode };
}

/** The budgets of a run and of the fleet's day, as far as one coach can know them. */
export class Budget {
  readonly #settings: MemorySettings;
  readonly #context: MemoryContext;
  #held = NOTHING;
  #holds = 0;
  #unreported = { day: 0, amount: NOTHING };

  constructor(settings: MemorySettings, context: MemoryContext) {
    this.#settings = settings;
    this.#context = context;
  }

  /** Which budget has no room for `need`, or null. */
  refusal(runSpent: Spending, need: Spending): Reason | null {
    return this.#exceeded(runSpent, need, NOTHING);
  }

  /** The same, if the reviews in flight were to cost all that they may. */
  crowding(runSpent: Spending, need: Spending): Reason | null {
    const exceeded = this.#exceeded(runSpent, need, this.#held);
    return exceeded && { ...exceeded, reason: `${exceeded.reason}, counting the reviews in flight` };
  }

  #exceeded(runSpent: Spending, need: Spending, held: Spending): Reason | null {
    const { runTokens = Infinity, runUsd = Infinity, dailyTokens, dailyUsd } = this.#settings;
    const run = sum(runSpent, need);
    const day = sum(this.#context.spentToday(), this.#unreportedToday(), need, held);
    if (run.tokens > runTokens) return spent(`run's budget of ${runTokens} tokens`, "run-tokens");
    if (run.usd > runUsd) return spent(`run's budget of $${runUsd}`, "run-usd");
    if (day.tokens > dailyTokens) return spent(`daily budget of ${dailyTokens} tokens`, "daily-tokens");
    return day.usd > dailyUsd ? spent(`daily budget of $${dailyUsd}`, "daily-usd") : null;
  }

  /** Counts a review in flight until the returned function is called, so that many at once cannot overshoot. */
  hold(amount: Spending): () => void {
    this.#holds++;
    this.#held = sum(this.#held, amount);
    return () => {
      // Starting afresh at zero keeps rounding errors from adding up.
      this.#held =
        --this.#holds === 0 ? NOTHING : sum(this.#held, { tokens: -amount.tokens, usd: -amount.usd });
    };
  }

  /** Counts a call that may have been billed but reported no usage, and so is in no review's record. */
  charge(amount: Spending): void {
    this.#unreported = { day: this.#today(), amount: sum(this.#unreportedToday(), amount) };
  }

  #today(): number {
    return Math.floor(this.#context.now() / DAY_MS);
  }

  #unreportedToday(): Spending {
    return this.#unreported.day === this.#today() ? this.#unreported.amount : NOTHING;
  }
}
