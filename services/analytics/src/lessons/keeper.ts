import { followLessons, type Lesson } from "@onbook/lessons";
import { mergesInto, withdrawalsFrom } from "@onbook/lessons/learn";
import { type Log, UnfitEventError } from "@onbook/log";
import { lessonsModeFor } from "@onbook/memory";
import { type Logger, messageOf, repeat, type Service } from "@onbook/service";
import type { Database } from "@onbook/store";
import type { LearningSettings } from "../settings.ts";
import { forgottenAmong } from "../tables/forget.ts";
import type { Teaches } from "./facts.ts";
import type { Keeping } from "./keeping.ts";
import { proposeLessons } from "./propose.ts";
import { judgeUses, retireLessons } from "./uses.ts";

const LOOK_EVERY_MS = 500;
/** With no new events, there is a round only this often. */
const IDLE_MS = 5000;
/** After a round, it rests for this many times as long as the round took, so that a busy fleet is learned from in batches. */
const REST = 5;
const LONGEST_REST_MS = 30_000;
/** Ratings, outcomes and age are weighed this often. */
const SWEEP_EVERY_MS = 60_000;

/** The log that lessons are read from and published to, and the settings that say which runs teach them. */
export interface Learning {
  log: Log;
  settings: LearningSettings;
}

export interface Keeper extends Service {
  teaches: Teaches;
  /** Says that the tables have changed. */
  wake(): void;
  /** Takes these runs out of every lesson. It resolves once that is in the log. */
  withdraw(runIds: readonly string[]): Promise<void>;
}

/** Proposes lessons from what analytics has noted, counts what came of them, and retires them. */
export function keepLessons({ log, settings }: Learning, database: Database, logger: Logger): Keeper {
  /** The lessons that have changed since `checkChanged` last looked. */
  const unchecked = new Set<string>();
  const followed = followLessons(log, logger, ({ id }) => unchecked.add(id));
  let isStopping = false;
  const keeping: Keeping = {
    ...{ database, lessons: followed.lessons },
    modeOf: (run) => (log.lessonsFault ? "off" : lessonsModeFor(settings, run)),
    async caughtUp() {
      await followed.caughtUp();
      if (isStopping) throw new Error("analytics is stopping");
    },
    async publish(events) {
      if (events.length === 0) return;
      await log.publish(events);
      for (const event of events) {
        // A lesson's text stays out, since forgetting cannot reach a process's output.
        const shown = `See onbook lessons show ${event.lessonId}.`;
        if (event.type === "LessonProposed")
          logger.info(`A lesson is ${event.active ? "learned" : "proposed"}. ${shown}`);
        if (event.type === "LessonRetired") logger.info(`A lesson is retired as ${event.reason}. ${shown}`);
      }
      await keeping.caughtUp();
    },
  };
  const withdraw = (forgotten: ReadonlySet<string>): Promise<void> =>
    keeping.publish(
      [...followed.lessons.values()].flatMap((lesson) => withdrawalsFrom(lesson, forgotten, Date.now())),
    );

  /** A lesson may be proposed from a run just as that run is forgotten, and an approval may leave two that say the same. */
  async function checkChanged(): Promise<void> {
    if (unchecked.size === 0) return;
    // A lesson whose later events are still unread would be judged as it once was.
    await keeping.caughtUp();
    const ids = [...unchecked];
    unchecked.clear();
    const changed = (): Lesson[] => ids.flatMap((id) => followed.lessons.get(id) ?? []);
    try {
      const runIds = changed().flatMap(({ evidence }) => evidence.map(({ runId }) => runId));
      const forgotten = await forgottenAmong(database, runIds);
      if (forgotten.size > 0) await withdraw(forgotten);
      const learned = [...followed.lessons.values()].filter(({ source }) => source === "learned");
      await keeping.publish(changed().flatMap((lesson) => mergesInto(lesson, learned, Date.now())));
    } catch (error) {
      for (const id of ids) unchecked.add(id);
      throw error;
    }
  }

  const differsByRun = settings.byLabel !== undefined || settings.split !== undefined;
  const isOn = differsByRun || keeping.modeOf({ id: "", labels: {} }) !== "off";
  let [wokenAt, lastRoundAt] = [Date.now(), 0];
  let restsUntil = 0;
  let sweepsAt = Date.now() + SWEEP_EVERY_MS;
  async function round(): Promise<void> {
    const start = Date.now();
    const isIdle = start - wokenAt > IDLE_MS && start - lastRoundAt < IDLE_MS && unchecked.size === 0;
    if (start < restsUntil || isIdle) return;
    lastRoundAt = start;
    await checkChanged();
    if (!isOn) return;
    const hasMoreFacts = await proposeLessons(keeping);
    const { failing, hasMore } = await judgeUses(keeping);
    // While a backlog is being judged, as after a refill of the tables, the uses judged so far are no fair sample.
    if (!hasMore) {
      const sweeps = start >= sweepsAt;
      await retireLessons(keeping, sweeps ? followed.lessons.keys() : failing);
      if (sweeps) sweepsAt = Date.now() + SWEEP_EVERY_MS;
    }
    if (hasMoreFacts || hasMore) wokenAt = Date.now();
    else restsUntil = Date.now() + Math.min(REST * (Date.now() - start), LONGEST_REST_MS);
  }
  const rounds = repeat(LOOK_EVERY_MS, round, (error) => {
    restsUntil = Date.now() + (error instanceof UnfitEventError ? LONGEST_REST_MS : 4 * LOOK_EVERY_MS);
    if (!isStopping) logger.warn(`Cannot bring the lessons up to date: ${messageOf(error)}`);
  });

  return {
    teaches: (run) => keeping.modeOf(run) !== "off",
    wake() {
      wokenAt = Date.now();
    },
    async withdraw(runIds) {
      if (runIds.length === 0) return;
      await keeping.caughtUp();
      await withdraw(new Set(runIds)).catch((error) => {
        // An outage is tried again. A refusal would stop all of analytics for ever.
        if (!(error instanceof UnfitEventError)) throw error;
        logger.warn(`Cannot take forgotten runs out of the lessons: ${messageOf(error)}`);
      });
    },
    async stop() {
      isStopping = true;
      await Promise.all([followed.stop(), rounds.stop()]);
    },
  };
}
