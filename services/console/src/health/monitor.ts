import { setTimeout as sleep } from "node:timers/promises";
import { TOPICS, type Topic } from "@onbook/schemas";
import { batcher, messageOf, oneLine } from "@onbook/service";
import {
  backlogWaitsOf,
  type Offsets,
  readAnalyticsOffsets,
  readCoaches,
  readGateways,
  readLabelCalls,
  readLoopingRuns,
  readOffsets,
  readReachedCaps,
  readReviewing,
  readReviewOutcomes,
  readSpending,
} from "@onbook/store";
import type { ConsoleContext } from "../api.ts";
import type { Health, Problem, Readings } from "../shapes/index.ts";
import { LagClock } from "./lag.ts";
import { lessonProblems } from "./lessons.ts";
import { modelHealth } from "./models.ts";
import { problemsIn } from "./problems.ts";

const DAY_MS = 86_400_000;
const TIMEOUT_MS = 5000;
const STALE_TOKENS: Problem = {
  level: "warning",
  code: "config",
  message:
    "The newest edit of the config file cannot be used, so the tokens from before it are still in force.",
  fix: "The console's log says what is wrong with the file.",
};

/** Clients of Kafka and Postgres wait long in an outage, and health is most wanted then. */
async function withTimeout<T>(work: Promise<T>): Promise<T> {
  const settled = new AbortController();
  const late = sleep(TIMEOUT_MS, undefined, { signal: settled.signal }).then(() =>
    Promise.reject(new Error(`no answer in ${TIMEOUT_MS / 1000} s`)),
  );
  return Promise.race([work, late]).finally(() => settled.abort());
}

function outage(code: "log" | "database", error: unknown): Problem {
  const message = `The ${code} is out of reach (${oneLine(messageOf(error), 200)}).`;
  return { level: "error", code, message, fix: "Agents' calls still go through. Run onbook doctor." };
}

/** The tables are on the same disk, so this cannot be learned from them. */
function diskProblems(log: ConsoleContext["log"]): Problem[] {
  const fault = log.diskFault?.();
  if (!fault) return [];
  const message = `The log cannot be written (${oneLine(fault, 200)}), so nothing is being reviewed.`;
  const fix =
    "Agents' calls still go through. Free some space under --data, and Onbook catches up without a restart.";
  return [{ level: "error", code: "disk", message, fix }];
}

/** Looks at the log and the tables. However many ask at once, one check runs at a time. */
export class Monitor {
  readonly look = batcher<void, Health>(() => this.#look());
  readonly #clocks = new Map<string, LagClock>();
  #ends: Offsets = {};
  #asking: Promise<void> | undefined;
  readonly #context: ConsoleContext;

  constructor(context: ConsoleContext) {
    this.#context = context;
  }

  /** Keeps the clocks of lag running while nobody asks. */
  async tick(): Promise<void> {
    await this.#readEnds();
    await this.#lag();
  }

  async #look(): Promise<Health> {
    const problems = await this.#readEnds().then(
      () => diskProblems(this.#context.log),
      (error) => [outage("log", error)],
    );
    const warnings = this.#context.hasStaleTokens() ? [STALE_TOKENS] : [];
    return withTimeout(Promise.all([this.#read(), lessonProblems(this.#context)])).then(
      ([readings, lessons]) => ({
        problems: [...problems, ...problemsIn(readings), ...lessons, ...warnings],
        readings,
      }),
      (error) => ({ problems: [...problems, outage("database", error), ...warnings], readings: null }),
    );
  }

  /** A request that has timed out is waited for again, so that none pile up. */
  #readEnds(): Promise<void> {
    this.#asking ??= Promise.all(TOPICS.map(async (topic) => [topic, await this.#context.log.ends(topic)]))
      .then((ends) => {
        this.#ends = Object.fromEntries(ends);
      })
      .finally(() => {
        this.#asking = undefined;
      });
    return withTimeout(this.#asking);
  }

  async #lag(): Promise<Readings["lag"]> {
    const { database, now } = this.#context;
    const [projected, analysed] = await Promise.all([readOffsets(database), readAnalyticsOffsets(database)]);
    const of = (
      consumer: "projector" | "analytics",
      topics: readonly Topic[],
      positions: Offsets,
    ): Readings["lag"] =>
      topics.map((topic) => {
        const clock = this.#clocks.get(consumer + topic) ?? new LagClock();
        this.#clocks.set(consumer + topic, clock);
        return { consumer, topic, ...clock.look(this.#ends[topic] ?? [], positions[topic] ?? [], now()) };
      });
    // Analytics stores its place in other topics only now and then, so that would show a lag which is none.
    const followed = "agent.steps" in analysed ? of("analytics", ["agent.steps"], analysed) : [];
    return [...of("projector", TOPICS, projected), ...followed];
  }

  async #read(): Promise<Readings> {
    const { database } = this.#context;
    const now = this.#context.now();
    const [lag, reviewing, outcomes, coaches, gateways, labels, caps, { tokens, usd }] = await Promise.all([
      this.#lag(),
      readLoopingRuns(database).then((looping) => readReviewing(database, now, looping)),
      readReviewOutcomes(database, now),
      readCoaches(database),
      readGateways(database),
      readLabelCalls(database, now),
      readReachedCaps(database, now),
      readSpending(database, now - (now % DAY_MS)),
    ]);
    const { liveRuns, attentionRuns, deadLetters, waitingSince, ...reviews } = reviewing;
    return {
      ...{ liveRuns, attentionRuns, deadLetters, lag, gateways, labels, caps },
      reviews: { ...reviews, seconds: Math.max(0, now - (waitingSince?.getTime() ?? now)) / 1000 },
      models: modelHealth(outcomes, now),
      coaches: coaches.map(({ description, partitions, inFlight, waiting }) => ({
        description,
        partitions,
        inFlight,
        waiting,
      })),
      backlogWaits: backlogWaitsOf(coaches),
      budget: {
        spent: { tokens, usd },
        limit: coaches[0]?.budget ?? null,
        fleetLimit: coaches[0]?.fleetBudget,
      },
    };
  }
}
