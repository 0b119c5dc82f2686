import type { MemoryContext, Spending, View } from "../agent.ts";
import type { Reason, ReasonCode } from "../reasons.ts";
import type { MemorySettings, Price } from "../settings.ts";
import { budgetOfTeam } from "./team-budgets.ts";

const DAY_MS = 86_400_000;

export const NOTHING: Spending = { tokens: 0, usd: 0 };

/** Tokens at their plain prices. Without a price, only the tokens count. */
export function spending(price: Price | undefined, input: number, output: number): Spending {
  return { tokens: input + output, usd: price ? (input * price.input + output * price.output) / 1e6 : 0 };
}

function sum(...amounts: Spending[]): Spending {
  return amounts.reduce((a, b) => ({ tokens: a.tokens + b.tokens, usd: a.usd + b.usd }), NOTHING);
}

/** A budget's code is also the name of its flag, which for a team's has `team-` before it. */
function spent(budget: string, reasonCode: ReasonCode, flag: string = reasonCode): Reason {
  return { reason: `the ${budget} is spent (--${flag})`, reasonCode };
}

/** What counts against a daily budget, but is in no review's record. */
class Unrecorded {
  /** The most that the reviews in flight may cost. */
  held = NOTHING;
  #holds = 0;
  #unreported = { day: 0, amount: NOTHING };

  hold(amount: Spending): () => void {
    this.#holds++;
    this.held = sum(this.held, amount);
    return () => {
      // Starting afresh at zero keeps rounding errors from adding up.
      this.held =
        --this.#holds === 0 ? NOTHING : sum(this.held, { tokens: -amount.tokens, usd: -amount.usd });
    };
  }

  charge(day: number, amount: Spending): void {
    this.#unreported = { day, amount: sum(this.unreportedOn(day), amount) };
  }

  unreportedOn(day: number): Spending {
    return this.#unreported.day === day ? this.#unreported.amount : NOTHING;
  }
}

type Spender = Pick<View, "run" | "spent">;

/** The budgets of a run, of its team's day and of the fleet's day, as far as one coach can know them. */
export class Budget {
  readonly #settings: MemorySettings;
  readonly #context: MemoryContext;
  /** By team. The fleet's is under undefined. */
  readonly #unrecorded = new Map<string | undefined, Unrecorded>();

  constructor(settings: MemorySettings, context: MemoryContext) {
    this.#settings = settings;
    this.#context = context;
  }

  /** Which budget has no room for `need`, or null. */
  refusal(spender: Spender, need: Spending): Reason | null {
    return this.#exceeded(spender, need, false);
  }

  /** The same, if the reviews in flight were to cost all that they may. */
  crowding(spender: Spender, need: Spending): Reason | null {
    const exceeded = this.#exceeded(spender, need, true);
    return exceeded && { ...exceeded, reason: `${exceeded.reason}, counting the reviews in flight` };
  }

  #exceeded({ run: { team }, spent: runSpent }: Spender, need: Spending, countsHeld: boolean): Reason | null {
    const { runTokens = Infinity, runUsd = Infinity, dailyTokens, dailyUsd } = this.#settings;
    const dayOf = (who?: string): Spending => {
      const own = this.#unrecordedOf(who);
      return sum(
        this.#context.spentToday(who),
        own.unreportedOn(this.#today()),
        need,
        countsHeld ? own.held : NOTHING,
      );
    };
    const [run, day] = [sum(runSpent, need), dayOf()];
    if (run.tokens > runTokens) return spent(`run's budget of ${runTokens} tokens`, "run-tokens");
    if (run.usd > runUsd) return spent(`run's budget of $${runUsd}`, "run-usd");
    if (day.tokens > dailyTokens) return spent(`daily budget of ${dailyTokens} tokens`, "daily-tokens");
    if (day.usd > dailyUsd) return spent(`daily budget of $${dailyUsd}`, "daily-usd");
    if (!team) return null;

    const [teamsDay, { tokens, usd }] = [dayOf(team), budgetOfTeam(this.#settings, team)];
    if (teamsDay.tokens > tokens)
      return spent(`team's daily budget of ${tokens} tokens`, "daily-tokens", "team-daily-tokens");
    return teamsDay.usd > usd ? spent(`team's daily budget of $${usd}`, "daily-usd", "team-daily-usd") : null;
  }

  /** Counts a review in flight until the returned function is called, so that many at once cannot overshoot. */
  hold(spender: Spender, amount: Spending): () => void {
    const releases = this.#chargedFor(spender).map((own) => own.hold(amount));
    return () => {
      for (const release of releases) release();
    };
  }

  /** Counts a call that may have been billed but reported no usage, and so is in no review's record. */
  charge(spender: Spender, amount: Spending): void {
    for (const own of this.#chargedFor(spender)) own.charge(this.#today(), amount);
  }

  #chargedFor({ run: { team } }: Spender): Unrecorded[] {
    return [this.#unrecordedOf(undefined), ...(team ? [this.#unrecordedOf(team)] : [])];
  }

  #unrecordedOf(team: string | undefined): Unrecorded {
    const own = this.#unrecorded.get(team) ?? new Unrecorded();
    this.#unrecorded.set(team, own);
    return own;
  }

  #today(): number {
    return Math.floor(this.#context.now() / DAY_MS);
  }
}
