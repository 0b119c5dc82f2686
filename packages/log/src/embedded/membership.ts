import { messageOf } from "@onbook/service";
import { childOf } from "../subscriptions.ts";
import { sleep } from "../waiting.ts";
import type { Embedded } from "./readers.ts";

const STANDBY_POLL_MS = 100;

/** Reads for as long as the signal lasts. `isOwner` is exact when it is asked inside a write. */
type Term = (signal: AbortSignal, isOwner: () => boolean) => Promise<unknown>;

/** The newest member of a group has every partition. Older ones stand by until it leaves or its process dies. */
export async function asMember(
  { file, writer, changed, logger }: Embedded,
  group: string,
  stopped: AbortSignal,
  term: Term,
): Promise<void> {
  const me = await writer.write(() => file.join(group));
  const isOwner = (): boolean => file.newestMember(group)?.id === me;
  const warn = (error: unknown): void => logger.warn({ group }, `Cannot use the log: ${messageOf(error)}`);

  const serve = async (): Promise<void> => {
    const owning = childOf(stopped);
    const reading = term(owning.signal, isOwner);
    try {
      while (!stopped.aborted && isOwner()) await changed.next(stopped);
    } finally {
      owning.abort();
      await reading;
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
