import { UnfitEventError } from "@onbook/log";
import type { TopicEvents } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import { fitEvent } from "@onbook/transcripts";
import { ApiError, type Parts } from "./api.ts";

/** Masks, cuts and publishes. The offsets, one for each partition, are what `/api/progress` waits for. */
export async function publish(
  { log, secrets }: Parts,
  events: TopicEvents["agent.steps"][],
): Promise<{ offsets: number[] }> {
  try {
    await log.publish(events.map((event) => fitEvent(event, secrets)));
    return { offsets: await log.ends("agent.steps") };
  } catch (error) {
    if (error instanceof UnfitEventError) throw new ApiError(400, error.message);
    throw new ApiError(503, `The log is out of reach (${messageOf(error)}). It is safe to try again.`);
  }
}
