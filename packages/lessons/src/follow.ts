import type { Log } from "@onbook/log";
import { LESSONS_TOPIC } from "@onbook/schemas";
import { childController, keepTrying, type Logger, type Service } from "@onbook/service";
import { evolve, type Lesson } from "./lesson.ts";

export interface FollowedLessons extends Service {
  /** Every lesson read so far, in any state, by id. */
  readonly lessons: ReadonlyMap<string, Lesson>;
  /**
   * Resolves once `lessons` has all that the log holds at the time of the call, or on `stop`. It never rejects, and
   * waits out an outage or a missing right to read the topic, so put `within` around it wherever an agent waits.
   */
  caughtUp(): Promise<void>;
}

/** Reads the lessons' topic whole, and keeps following it. `onChange` gets each lesson after an event has changed it. */
export function followLessons(
  log: Pick<Log, "consume" | "ends">,
  logger: Logger,
  onChange: (lesson: Lesson) => void = () => {},
): FollowedLessons {
  const lessons = new Map<string, Lesson>();
  const reached: number[] = [];
  const waiting = new Set<() => void>();
  const stopped = childController();
  const { signal } = stopped;

  const subscribing = keepTrying(logger, "Cannot read the lessons", signal, () =>
    log.consume({
      topics: [LESSONS_TOPIC],
      from: "earliest",
      onBatch({ partition, records, next }) {
        for (const { event } of records) {
          const changed = evolve(lessons, event);
          if (changed) onChange(changed);
        }
        reached[partition] = next;
        for (const look of waiting) look();
      },
    }),
  );

  return {
    lessons,
    async caughtUp() {
      const ends = await keepTrying(logger, "Cannot read the lessons", signal, () => log.ends(LESSONS_TOPIC));
      await new Promise<void>((resolve) => {
        const look = (): void => {
          if (!signal.aborted && ends?.some((end, partition) => (reached[partition] ?? 0) < end)) return;
          waiting.delete(look);
          resolve();
        };
        waiting.add(look);
        look();
      });
    },
    async stop() {
      stopped.abort();
      for (const look of waiting) look();
      await (await subscribing)?.stop();
    },
  };
}
