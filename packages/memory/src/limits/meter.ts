import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { MemoryContext, View } from "../agent.ts";
import type { Proposal } from "../checks/proposal.ts";
import { type Ask, reviewByModel } from "../converse.ts";
import { type Finding, unread } from "../finding.ts";
import type { Method } from "../method.ts";
import { callModel, withReviewDeadline } from "../models/call.ts";
import type { Endpoint } from "../models/model.ts";
import { phasesOf } from "../prompt/instructions.ts";
import { type Prompt, promptFor } from "../prompt/prompt.ts";
import { tokensIn } from "../prompt/tokens.ts";
import type { Reason } from "../reasons.ts";
import type { MemorySettings, Phase, Price } from "../settings.ts";
import { Breaker } from "./breaker.ts";
import { Budget, spending } from "./budget.ts";
import { costOfUsage, priceOf } from "./prices.ts";
import { RateLimit } from "./rate.ts";

const RECHECK_MS = 200;

export type Priced = Finding & { costUsd: number | null };

/** Every review and check by a model passes through here: the budgets, the rate limit, the breaker and the deadline. */
export class Meter {
  readonly #settings: MemorySettings;
  readonly #now: () => number;
  readonly #budget: Budget;
  readonly #rate: RateLimit;
  readonly #breakers = new LRUCache<string, Breaker>({ max: 4096, memoMethod: () => new Breaker() });

  constructor(settings: MemorySettings, context: MemoryContext) {
    this.#settings = settings;
    this.#now = () => context.now();
    this.#budget = new Budget(settings, context);
    this.#rate = new RateLimit(settings.tokensPerMinute);
  }

  /** With a proposal, this is the check of it. */
  async review(
    method: Method,
    view: View,
    endpoint: Endpoint,
    signal: AbortSignal,
    proposal?: Proposal,
  ): Promise<Priced> {
    const skip = (reason: Reason): Priced => ({ ...unread("skipped", reason), costUsd: 0 });
    const phases: Phase[] = proposal ? ["check"] : phasesOf(method);
    const price = priceOf(this.#settings, endpoint.model, { url: endpoint.url });
    // An open breaker quotes its last error, which must not be that of another team's call.
    const breaker = this.#breakers.memo(
      `${endpoint.provider} ${endpoint.model} ${endpoint.url} ${view.run.team}`,
    );
    const refusal = (input: number): Reason | null =>
      this.#budget.refusal(view, spending(price, input, 0)) ?? breaker.refusal(this.#now());

    // A spent budget can last all day, so it is checked before the work of writing a prompt.
    const early = refusal(1);
    if (early) return skip(early);
    const prompt = promptFor(method, view, phases[0] as Phase, proposal);
    if (prompt.tokens + prompt.replyTokens > method.contextTokens) {
      const reason = `the prompt does not fit in ${method.contextTokens} tokens (--context-tokens)`;
      return { ...unread("failed", { reason, reasonCode: "prompt-too-long" }), costUsd: 0 };
    }
    const input = prompt.tokens * phases.length;
    for (;;) {
      const reason = refusal(input);
      if (reason) return skip(reason);
      const crowding = this.#budget.crowding(view, spending(price, input, 0));
      const delay = crowding ? RECHECK_MS : this.#rate.delay(input, view.backlog, this.#now());
      if (delay === 0) break;
      if (!view.backlog) {
        const limit = this.#settings.tokensPerMinute;
        const reason = `the rate limit of ${limit} tokens a minute is reached (--tokens-per-minute)`;
        return skip(crowding ?? { reason, reasonCode: "tokens-per-minute" });
      }
      await sleep(Math.min(delay, 60_000), undefined, { signal });
    }

    this.#rate.take(input);
    breaker.admit(this.#now());
    const release = this.#budget.hold(view, spending(price, input, prompt.replyTokens * phases.length));
    try {
      return await this.#converse(method, view, prompt, { endpoint, breaker, price }, signal);
    } finally {
      release();
    }
  }

  async #converse(
    method: Method,
    view: View,
    first: Prompt,
    { endpoint, breaker, price }: { endpoint: Endpoint; breaker: Breaker; price: Price | undefined },
    stopping: AbortSignal,
  ): Promise<Priced> {
    let costUsd: number | null = price ? 0 : null;
    const finding = await withReviewDeadline(this.#settings.reviewDeadline, stopping, (signal) => {
      const ask: Ask = async (prompt) => {
        // Only the calls that were planned have been taken from the rate limit.
        if (prompt !== first && !phasesOf(method).some((phase) => phase === prompt.phase))
          this.#rate.take(prompt.tokens);
        const exchange = await callModel(endpoint, prompt, signal, this.#now);
        const { reply, record, reasonCode } = exchange;
        if (reply) breaker.succeeded();
        // These say that the request was wrong, not that the provider is failing.
        else if (!stopping.aborted && reasonCode !== "request-refused" && reasonCode !== "model-not-found")
          breaker.failed(record.error ?? "", this.#now());

        if (record.usage && costUsd !== null)
          costUsd += costOfUsage(this.#settings, endpoint.model, record.usage, { url: endpoint.url }) ?? 0;
        // A call that was answered or abandoned may have been billed, and nobody said for how much.
        if (!record.usage && (reply || signal.aborted)) {
          this.#budget.charge(view, spending(price, prompt.tokens, tokensIn(record.reply)));
          if (costUsd === 0) costUsd = null;
        }
        return exchange;
      };
      return reviewByModel(method, view, first, ask);
    });
    return { ...finding, costUsd };
  }
}
