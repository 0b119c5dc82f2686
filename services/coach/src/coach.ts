import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Log } from "@onbook/log";
import {
  createMemoryAgent,
  lessonsModeFor,
  type MemoryAgent,
  type MemorySettings,
  pricingOf,
  teamBudgetsOf,
} from "@onbook/memory";
import { type Context, messageOf, repeat, type Service, within } from "@onbook/service";
import { COACH_REPORTS_EVERY_MS, type Database, reportCoach, sumWaits, withdrawCoach } from "@onbook/store";
import { LRUCache } from "lru-cache";
import { limitedArchive } from "./archive.ts";
import type { CoachContext } from "./context.ts";
import { DrawingBacklog } from "./drawing/backlog.ts";
import { CoachLessons } from "./lessons.ts";
import { coachMetrics } from "./metrics.ts";
import { Partition } from "./partition.ts";
import type { CoachSettings } from "./settings.ts";
import { Slots } from "./slots.ts";
import { startSpanExport } from "./spans/export.ts";
import { DailySpending } from "./spending.ts";

/** How stale one coach's view of the others' spending can be, beyond the projector's lag. */
const SPENDING_EVERY_MS = 1000;
/** Under the ten seconds that Docker allows. Reviews that take longer are done again by the next owner. */
const GRACE_MS = 8000;

export interface CoachParts {
  log: Log;
  database: Database;
  /** For the memory model's key, and the `OTEL_*` variables. */
  env: Record<string, string | undefined>;
  /** Stands in for the agent that the settings describe. */
  agent?: MemoryAgent;
}

/** Reviews the steps of the partitions that it is given. `description` is for the start-up lines. */
export async function startCoach(
  settings: CoachSettings & MemorySettings,
  { log, database, env, ...parts }: CoachParts,
  context: Context,
): Promise<Service & { description: string[] }> {
  const { logger, now } = context;
  const spending = new DailySpending(database, now);
  const lessons = new CoachLessons(database, logger);
  const agent =
    parts.agent ??
    createMemoryAgent(settings, {
      now,
      env,
      spentToday: (team) => spending.today(team),
      archive: limitedArchive(database),
      lessons: lessons.index,
    });
  const replayers = new LRUCache<string, MemoryAgent>({
    max: 64,
    memoMethod: (json) => agent.with(JSON.parse(json)),
  });
  const slots = new Slots(settings.maxReviews);
  const partitions = new Map<number, Partition>();
  const stopping = new AbortController();
  const loaded = (): number => [...partitions.values()].reduce((sum, partition) => sum + partition.loaded, 0);

  const spans = await startSpanExport(env, logger);
  const shared: CoachContext = {
    ...context,
    ...{ settings, log, database, slots, spending, spans, lessons },
    stopping: stopping.signal,
    agentFor: (replay) => (replay === null ? agent : replayers.memo(replay)),
    count: coachMetrics(context.metrics, {
      onbook_reviews_in_flight: ["Reviews that hold a slot", () => slots.inFlight],
      onbook_reviews_waiting: ["Reviews that wait for a slot", () => slots.waiting],
      onbook_coach_partitions: ["Partitions that this coach owns", () => partitions.size],
      onbook_coach_runs: ["Runs in this coach's memory", loaded],
      onbook_coach_lessons: ["Lessons that this coach has read, in any state", () => lessons.all.size],
      onbook_daily_tokens: ["The fleet's memory tokens since midnight UTC", () => spending.today().tokens],
      onbook_daily_usd: ["Their cost, where the price is known", () => spending.today().usd],
      onbook_daily_tokens_limit: ["The daily budget in tokens", () => settings.dailyTokens],
      onbook_daily_usd_limit: ["The daily budget in dollars", () => settings.dailyUsd],
    }),
  };

  const id = randomUUID();
  const unlabelled = { id: "", task: "", policy: null, labels: {} };
  const report = (): Promise<void> =>
    reportCoach(database, id, {
      memory: agent.settingsFor(unlabelled),
      lessons: lessonsModeFor(settings, unlabelled),
      lessonsFault: log.lessonsFault,
      pricing: pricingOf(settings, env),
      description: agent.describe(),
      budget: { tokens: settings.dailyTokens, usd: settings.dailyUsd },
      teamBudgets: teamBudgetsOf(settings),
      partitions: [...partitions.keys()],
      inFlight: slots.inFlight,
      waiting: slots.waiting,
      backlogWaits: sumWaits([...partitions.values()].flatMap((partition) => partition.backlogWaits)),
    });
  await spending.refresh();
  await report();
  await lessons.start(log);

  let drawing: DrawingBacklog | undefined;
  const subscription = await log.lease("coach", (lease) => {
    setMaxListeners(0, lease.signal);
    const partition = new Partition(shared, lease);
    partitions.set(lease.partition, partition);
    lease.signal.addEventListener("abort", () => {
      if (partitions.get(lease.partition) === partition) partitions.delete(lease.partition);
    });
    return (batch) => {
      partition.receive(batch);
      drawing?.notice(batch.records);
    };
  });
  if (agent.drawer && !log.lessonsFault) drawing = new DrawingBacklog(shared, agent.drawer, partitions);
  const quietly = (error: unknown): void => logger.debug(`Cannot reach the tables: ${messageOf(error)}`);
  const periodic = [
    repeat(SPENDING_EVERY_MS, () => spending.refresh(), quietly),
    repeat(COACH_REPORTS_EVERY_MS, report, quietly),
  ];

  return {
    description: [...agent.describe(), ...(spans ? [spans.description] : [])],
    async stop() {
      stopping.abort();
      const flush = (): Promise<unknown> =>
        Promise.allSettled([...partitions.values()].map((each) => each.flush()));
      await within(GRACE_MS, slots.whenEmpty().then(flush), () => {});
      await Promise.all([subscription.stop(), spans?.stop(), lessons.stop()]);
      await Promise.all([...periodic, drawing].map((task) => task?.stop()));
      await withdrawCoach(database, id).catch(quietly);
    },
  };
}
