import { setTimeout as sleep } from "node:timers/promises";
import { UnfitEventError } from "@onbook/log";
import { applyPatterns } from "@onbook/memory/failure";
import { definitionOf, parseEvent, type TopicEvents } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import { readOffsets } from "@onbook/store";
import { fitEvent } from "@onbook/transcripts";
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { ApiError, type ConsoleContext } from "./api.ts";
import { offsets } from "./shapes/index.ts";

type StepsEvent = TopicEvents["agent.steps"];
/** The request. Its token's name goes into each event that has an `operator`. */
export type Signer = Pick<FastifyRequest, "operator">;

const POLL_MS = 40;
const MOST_POLLS = 75;

/** An event of `agent.steps` from a caller's JSON. `place` names it in the error. */
export function stepsEvent(json: unknown, place: string, status = 400): StepsEvent {
  const parsed = parseEvent(json);
  if ("flaw" in parsed) throw new ApiError(status, `${place}: ${parsed.flaw}.`);
  const { type } = parsed.event;
  if (definitionOf(type).topic === "agent.steps") return parsed.event as StepsEvent;
  throw new ApiError(status, `${place}: ${type} is not an event of agent.steps.`);
}

/** Masks, cuts and publishes. The offsets, one for each partition, are what `/api/progress` waits for. */
export async function publish(
  { log, secrets, failurePatterns }: ConsoleContext,
  events: StepsEvent[],
  { operator }: Signer,
): Promise<{ offsets: number[] }> {
  const signed = events.map((event) => ("operator" in event ? { ...event, operator } : event));
  try {
    await log.publish(applyPatterns(signed, failurePatterns).map((event) => fitEvent(event, secrets)));
    return { offsets: await log.ends("agent.steps") };
  } catch (error) {
    if (error instanceof ApiError) throw error;
    if (error instanceof UnfitEventError) throw new ApiError(400, error.message);
    throw new ApiError(503, `The log is out of reach (${messageOf(error)}). It is safe to try again.`);
  }
}

export const acted = z.object({
  offsets,
  projected: z
    .boolean()
    .describe("False if the event is in the log, but had not reached the tables after 3 s"),
});

/** Publishes an operator's event, and waits briefly for the tables, so that the operator's next read shows it. */
export async function act(
  context: ConsoleContext,
  event: StepsEvent,
  signer: Signer,
): Promise<z.output<typeof acted>> {
  const published = await publish(context, [event], signer);
  const partition = context.log.partitionOf(event.runId);
  for (let poll = 0; poll < MOST_POLLS; poll++) {
    await sleep(POLL_MS);
    const stored = await readOffsets(context.database).catch(() => null);
    if (!stored) break;
    const reached = stored["agent.steps"]?.[partition] ?? 0;
    if (reached >= (published.offsets[partition] ?? 0)) return { ...published, projected: true };
  }
  return { ...published, projected: false };
}
