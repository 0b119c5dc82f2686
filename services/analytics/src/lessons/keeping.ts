import type { Lesson } from "@onbook/lessons";
import type { LessonMode, RunInfo } from "@onbook/memory";
import type { LessonEvent } from "@onbook/schemas";
import type { Database } from "@onbook/store";

/** What each part of the upkeep of lessons works with. */
export interface Keeping {
  database: Database;
  lessons: ReadonlyMap<string, Lesson>;
  modeOf(run: Pick<RunInfo, "id" | "labels">): LessonMode;
  /** Resolves once `lessons` has all that the log holds. It rejects if analytics is stopping. */
  caughtUp(): Promise<void>;
  /** Resolves once `lessons` shows the events. */
  publish(events: readonly LessonEvent[]): Promise<void>;
}
