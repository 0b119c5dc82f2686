import type { Log } from "@onbook/log";
import type { MemoryAgent } from "@onbook/memory";
import type { TopicEvents } from "@onbook/schemas";
import type { Context } from "@onbook/service";
import type { Database } from "@onbook/store";
import type { CoachLessons } from "./lessons.ts";
import type { CoachSettings } from "./settings.ts";
import type { Slots } from "./slots.ts";
import type { SpanExport } from "./spans/export.ts";
import type { DailySpending } from "./spending.ts";

/** What all of one coach's partitions share. */
export interface CoachContext extends Context {
  settings: CoachSettings;
  log: Log;
  database: Database;
  slots: Slots;
  spending: DailySpending;
  lessons: CoachLessons;
  /** The memory agent for live runs, or under a replay's settings. Throws if those are bad. */
  agentFor(replaySettings: string | null): MemoryAgent;
  /** Adds a committed review, check, section of a digest or drawing to the metrics. */
  count(record: TopicEvents["memory.reviews"], backlog: boolean): void;
  /** Null unless spans are exported. */
  spans: SpanExport | null;
  /** Aborted when the coach begins to stop. No review starts after that. */
  stopping: AbortSignal;
}
