import { setTimeout as sleep } from "node:timers/promises";
import type { ModelCall } from "@onbook/schemas";
import { LRUCache } from "lru-cache";
import type { MemoryContext, View } from "../agent.ts";
import type { Proposal } from "../checks/proposal.ts";
import { type Ask, reviewByModel } from "../converse.ts";
import { type Finding, unread } from "../finding.ts";
import { lookUp } from "../look-up/look-up.ts";
import type { Method } from "../method.ts";
import { callModel, type Exchange, withReviewDeadline } from "../models/call.ts";
import type { Endpoint, Reply } from "../models/model.ts";
import { phasesOf } from "../prompt/instructions.ts";
import { type Prompt, promptFor } from "../prompt/prompt.ts";
import { tokensIn } from "../prompt/tokens.ts";
import type { Reason } from "../reasons.ts";
import type { MemorySettings, Phase } from "../settings.ts";
import { Breaker } from "./breaker.ts";
import { Budget, spending } from "./budget.ts";
import { costOfUsage, priceOf } from "./prices.ts";
import { RateLimit } from "./rate.ts";

const RECHECK_MS = 200;
const LOOK_UP_PATIENCE_MS = 10_000;

export type Priced = Finding & { costUsd: number | null };

/** What came of one call. If it was refused beforehand, `calls` is empty. */
export type Answered = { calls: ModelCall[]; costUsd: number | null } & (
  | { reply: Reply; refusal: null }
  | { reply: null; refusal: Reason }
);

type Payer = Pick<View, "run" | "spent" | "backlog">;

/** Some calls to one model, of which the first `planned` are allowed for beforehand. */
interface Order {
  method: Method;
  payer: Payer;
  endpoint: Endpoint;
  planned: number;
  firstPrompt(): Prompt;
}

/** What an order's work is given once it may start. */
interface Admitted {
  first: Prompt;
  ask: Ask;
  /** Whether the budgets and the deadline leave room for another call like the first. If so, it is set aside. */
  reserveCall(): boolean;
}

/** Every call to a model passes through here: the budgets, the rate limit, the breaker and the deadline. */
export class Meter {
  readonly #settings: MemorySettings;
  readonly #context: MemoryContext;
  readonly #budget: Budget;
  readonly #rate: RateLimit;
  readonly #breakers = new LRUCache<string, Breaker>({ max: 4096, memoMethod: () => new Breaker() });

  constructor(settings: MemorySettings, context: MemoryContext) {
    this.#settings = settings;
    this.#context = context;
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
    const phases: Phase[] = proposal ? ["check"] : phasesOf(method);
    const firstPrompt = (): Prompt => promptFor(method, view, phases[0] as Phase, proposal);
    const order = { method, payer: view, endpoint, planned: phases.length, firstPrompt };
    const patienceMs = Math.min(LOOK_UP_PATIENCE_MS, this.#settings.reviewDeadline / 4);
    const done = await this.#carryOut(order, signal, ({ first, ask, reserveCall }) =>
      reviewByModel(method, view, first, ask, {
        reserveCall,
        lookUp: (request) => lookUp(this.#context.archive, method, view, request, patienceMs),
      }),
    );
    if ("result" in done) return { ...done.result, costUsd: done.costUsd };
    return { ...unread(done.reasonCode === "prompt-too-long" ? "failed" : "skipped", done), costUsd: 0 };
  }

  /** One call that is no part of a review. It rejects only if `signal` ends a backlog's wait for the rate limit. */
  async single(
    method: Method,
    payer: Payer,
    endpoint: Endpoint,
    prompt: Prompt,
    signal: AbortSignal,
  ): Promise<Answered> {
    const order = { method, payer, endpoint, planned: 1, firstPrompt: () => prompt };
    const done = await this.#carryOut<Exchange>(order, signal, ({ ask }) => ask(prompt));
    if (!("result" in done)) return { reply: null, refusal: done, calls: [], costUsd: 0 };
    const { reply, record, reasonCode } = done.result;
    const paid = { calls: [record], costUsd: done.costUsd };
    if (reply) return { ...paid, reply, refusal: null };
    return { ...paid, reply, refusal: { reason: record.error ?? "no reply came", reasonCode } };
  }

  /** The work's result and cost, or why it may not start. */
  async #carryOut<T>(
    { method, payer, endpoint, planned, firstPrompt }: Order,
    stopping: AbortSignal,
    work: (admitted: Admitted) => Promise<T>,
  ): Promise<{ result: T; costUsd: number | null } | Reason> {
    const now = (): number => this.#context.now();
    const price = priceOf(this.#settings, endpoint.model, { url: endpoint.url });
    // An open breaker quotes its last error, which must not be that of another team's call.
    const breaker = this.#breakers.memo(
      `${endpoint.provider} ${endpoint.model} ${endpoint.url} ${payer.run.team}`,
    );
    const refusal = (input: number): Reason | null =>
      this.#budget.refusal(payer, spending(price, input, 0)) ?? breaker.refusal(now());

    // A spent budget can last all day, so it is checked before the work of writing a prompt.
    const early = refusal(1);
    if (early) return early;
    const first = firstPrompt();
    if (first.tokens + first.replyTokens > method.contextTokens) {
      const reason = `the prompt does not fit in ${method.contextTokens} tokens (--context-tokens)`;
      return { reason, reasonCode: "prompt-too-long" };
    }
    const input = first.tokens * planned;
    for (;;) {
      const reason = refusal(input);
      if (reason) return reason;
      const crowding = this.#budget.crowding(payer, spending(price, input, 0));
      const delay = crowding ? RECHECK_MS : this.#rate.delay(input, payer.backlog, now());
      if (delay === 0) break;
      if (!payer.backlog) {
        const limit = this.#settings.tokensPerMinute;
        const reason = `the rate limit of ${limit} tokens a minute is reached (--tokens-per-minute)`;
        return crowding ?? { reason, reasonCode: "tokens-per-minute" };
      }
      await sleep(Math.min(delay, 60_000), undefined, { signal: stopping });
    }

    this.#rate.take(input);
    breaker.admit(now());
    const began = now();
    const releases = [this.#budget.hold(payer, spending(price, input, first.replyTokens * planned))];
    const reserveCall = (): boolean => {
      const inAll = spending(price, input + first.tokens * releases.length, 0);
      const spent =
        this.#budget.refusal(payer, inAll) ?? this.#budget.crowding(payer, spending(price, first.tokens, 0));
      if (spent || now() - began > this.#settings.reviewDeadline / 2) return false;
      releases.push(this.#budget.hold(payer, spending(price, first.tokens, first.replyTokens)));
      return true;
    };

    let costUsd: number | null = price ? 0 : null;
    let calls = 0;
    const askUntil =
      (signal: AbortSignal): Ask =>
      async (prompt) => {
        // Only the calls that were planned have been taken from the rate limit.
        if (++calls > planned) this.#rate.take(prompt.tokens);
        const exchange = await callModel(endpoint, prompt, signal, now);
        const { reply, record, reasonCode } = exchange;
        if (reply) breaker.succeeded();
        // These say that the request was wrong, not that the provider is failing.
        else if (!stopping.aborted && reasonCode !== "request-refused" && reasonCode !== "model-not-found")
          breaker.failed(record.error ?? "", now());

        if (record.usage && costUsd !== null)
          costUsd += costOfUsage(this.#settings, endpoint.model, record.usage, { url: endpoint.url }) ?? 0;
        // A call that was answered or abandoned may have been billed, and nobody said for how much.
        if (!record.usage && (reply || signal.aborted)) {
          this.#budget.charge(payer, spending(price, prompt.tokens, tokensIn(record.reply)));
          if (costUsd === 0) costUsd = null;
        }
        return exchange;
      };
    try {
      const result = await withReviewDeadline(this.#settings.reviewDeadline, stopping, (signal) =>
        work({ first, ask: askUntil(signal), reserveCall }),
      );
      return { result, costUsd };
    } finally {
      for (const release of releases) release();
    }
  }
}
