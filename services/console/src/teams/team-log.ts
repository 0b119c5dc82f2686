import { setTimeout as sleep } from "node:timers/promises";
import type { Batch, Log } from "@onbook/log";
import { FLEET, isLessonEvent, LESSONS_TOPIC, type OnbookEvent, type Topic } from "@onbook/schemas";
import { ownerOfTeam } from "@onbook/service";
import { type RunOwnership, readOffsets, readOwnership, type Sql, shortfall } from "@onbook/store";
import { LRUCache } from "lru-cache";
import { ApiError } from "../api.ts";
import { asOwnLessonEvent, ownLessonsIn } from "./team-lessons.ts";

const POLL_MS = 25;
const MOST_POLLS = 80;
const MOST_REMEMBERED_RUNS = 100_000;

/** The log as one team may use it: it reads only the events of the team's runs, and publishes for no others. */
export function teamLog(log: Log, tables: Sql, team: string): Log {
  /** The team's runs that the tables may lack: those just published here, and those about to be forgotten. */
  const remembered = new LRUCache<string, true>({ max: MOST_REMEMBERED_RUNS });

  /** The owners of the runs. If the tables lack one, they are first given a moment to reach `offsets`. */
  async function lookUp(
    events: readonly OnbookEvent[],
    offsets: () => Promise<number[]>,
  ): Promise<Map<string, RunOwnership>> {
    const runIds = new Set(events.map(({ runId }) => runId).filter((id) => id !== FLEET));
    const read = async (): Promise<Map<string, RunOwnership>> =>
      new Map((await readOwnership(tables, runIds)).map((run) => [run.id, run]));
    const found = await read();
    if ([...runIds].every((id) => found.has(id) || remembered.has(id))) return found;
    const wanted = { "agent.steps": await offsets() };
    for (let poll = 0; poll < MOST_POLLS && shortfall(await readOffsets(tables), wanted) > 0; poll++) {
      await sleep(POLL_MS);
    }
    return read();
  }

  async function ownRecords<T extends Topic>(batch: Batch<T>): Promise<Batch<T>> {
    if (batch.topic === LESSONS_TOPIC) {
      const own = await ownLessonsIn(tables, team, batch);
      return { ...batch, records: batch.records.filter(({ event }) => own.has(event.runId)), refused: [] };
    }
    const events = batch.records.map(({ event }): OnbookEvent => event);
    const runs = await lookUp(events, async () => {
      const reached = batch.topic === "agent.steps" ? batch.next : 0;
      return Array.from({ length: log.partitions }, (_, at) => (at === batch.partition ? reached : 0));
    });
    const isOwn = (event: OnbookEvent): boolean => {
      if (event.type === "ModeSwitched") return event.team === team;
      const run = runs.get(event.runId);
      if (!run) return event.type === "RunForgotten" && remembered.has(event.runId);
      if (run.team === team) remembered.set(run.id, true);
      return run.team === team;
    };
    return { ...batch, records: batch.records.filter(({ event }) => isOwn(event)), refused: [] };
  }

  async function publish(events: readonly OnbookEvent[]): Promise<void> {
    if (events.every(isLessonEvent))
      return log.publish(await Promise.all(events.map((event) => asOwnLessonEvent(tables, team, event))));
    const runs = await lookUp(events, () => log.ends("agent.steps"));
    const started = new Set<string>();
    const own = events.map((event): OnbookEvent => {
      if (event.type === "ModeSwitched" && event.runId === FLEET) return { ...event, team };
      refuseFleetMatter(event);
      const run = runs.get(event.runId);
      if (event.type === "RunStarted") {
        if (run && run.team !== team)
          throw new ApiError(409, `The run id "${run.id}" is taken. Choose another.`);
        started.add(event.runId);
        return { ...event, owner: run?.owner ?? ownerOfTeam(team) };
      }
      if (run ? run.team === team : started.has(event.runId) || remembered.has(event.runId)) return event;
      throw new ApiError(404, `There is no run "${event.runId}". A new run begins with RunStarted.`);
    });
    await log.publish(own);
    for (const { runId } of own) remembered.set(runId, true);
  }

  const refuse = (): never => {
    throw new ApiError(403, FLEET_ONLY);
  };
  return {
    partitions: log.partitions,
    partitionOf: (runId) => log.partitionOf(runId),
    ends: (topic) => log.ends(topic),
    keptFor: () => log.keptFor(),
    lessonsFault: log.lessonsFault,
    diskFault: () => log.diskFault?.() ?? null,
    decode: (value) => log.decode(value),
    publish,
    consume: (options) =>
      log.consume({
        ...options,
        onBatch: async (batch, progress) => options.onBatch(await ownRecords(batch), progress),
      }),
    lease: refuse,
    close: refuse,
  };
}

export const FLEET_ONLY = "This concerns every team, so it needs a --console-token.";

function refuseFleetMatter(event: OnbookEvent): void {
  if (
    event.runId === FLEET ||
    isLessonEvent(event) ||
    event.type === "TokenAssigned" ||
    event.type === "ModeSwitched"
  ) {
    throw new ApiError(403, FLEET_ONLY);
  }
  if (event.type === "ReplayRequested" && namesServer(event.settings)) {
    throw new ApiError(
      403,
      "A team's replay cannot set memoryUrl, which would have the coach call that address.",
    );
  }
}

function namesServer(settings: string): boolean {
  try {
    return JSON.parse(settings).memoryUrl !== undefined;
  } catch {
    // The coach cannot use such settings either.
    return false;
  }
}
