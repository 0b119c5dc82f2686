import type { Topic } from "@onbook/schemas";
import { childController, type Logger, messageOf, sleep } from "@onbook/service";
import { type Assignment, allPartitions, type GroupHandlers } from "../consume.ts";
import type { Transact } from "../lease.ts";
import type { Notifier } from "../notifier.ts";
import type { EmbeddedEraser } from "./eraser.ts";
import type { LogFile } from "./file.ts";
import type { GroupCommitter } from "./writer.ts";

const STANDBY_POLL_MS = 100;

export interface Embedded {
  file: LogFile;
  writer: GroupCommitter;
  /** Every record is appended through it. */
  eraser: EmbeddedEraser;
  /** Notifies after every write, from this process or another. */
  changed: Notifier;
  logger: Logger;
}

interface EmbeddedAssignment<T extends Topic> extends Assignment<T> {
  transact: Transact;
}

/** The newest member of a group has every partition. Older ones stand by until it leaves or its process dies. */
export async function asMember<T extends Topic>(
  { file, writer, eraser, changed, logger }: Embedded,
  group: string,
  topics: readonly T[],
  stopped: AbortSignal,
  { onJoined, onAssigned }: GroupHandlers<EmbeddedAssignment<T>>,
): Promise<void> {
  const me = await writer.write(() => file.join(group));
  const isOwner = (): boolean => file.newestMember(group)?.id === me;
  const warn = (error: unknown): void => logger.warn({ group }, `Cannot use the log: ${messageOf(error)}`);

  /** Joining is the fence: each write checks, inside its transaction, that nobody has joined since. */
  const transactOn =
    (partition: number): Transact =>
    async (records, resumeAt) => {
      const ends = await writer.write(() => {
        if (!isOwner()) return null;
        if (resumeAt !== undefined) file.setPosition(group, "agent.steps", partition, resumeAt);
        return Object.fromEntries(records.map((record) => [record.topic, eraser.append(record)]));
      });
      if (!ends) throw new Error(`The lease on partition ${partition} is lost.`);
      return ends;
    };

  const serve = async (): Promise<void> => {
    const owning = childController(stopped);
    const reading = allPartitions(topics, file.partitions).map(({ topic, partition }) =>
      onAssigned({
        ...{ topic, partition, signal: owning.signal, transact: transactOn(partition) },
        committedOffset: async () => file.position(group, topic, partition),
        commitOffset: (next) => writer.write(() => file.setPosition(group, topic, partition, next)),
      }),
    );
    onJoined();
    try {
      while (!stopped.aborted && isOwner()) await changed.next(stopped);
    } finally {
      owning.abort();
      await Promise.all(reading);
    }
  };

  while (!stopped.aborted) {
    try {
      const newest = file.newestMember(group);
      if (newest?.id === me) await serve();
      else if (newest && !isAlive(newest.pid)) await writer.write(() => file.leave(newest.id));
    } catch (error) {
      warn(error);
    }
    await sleep(STANDBY_POLL_MS, stopped);
  }
  await writer.write(() => file.leave(me)).catch(warn);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
