import type { Decoded } from "@onbook/schemas";
import { messageOf, repeat } from "@onbook/service";
import { markResent, readDeadLetters, readDeadLetterValue } from "@onbook/store";
import { mask } from "@onbook/transcripts";
import { z } from "zod";
import {
  type Api,
  ApiError,
  type ConsoleContext,
  cursorOf,
  id,
  nextAfter,
  pageSize,
  stepNumber,
} from "../api.ts";
import { healthMetrics } from "../health/metrics.ts";
import { Monitor } from "../health/monitor.ts";
import { act, acted, stepsEvent } from "../publish.ts";
import { deadLetter, health, next } from "../shapes/index.ts";

const TICK_MS = 3000;
const PREVIEW_CHARACTERS = 4000;
/** Well past the preview, so that a secret which begins in it is whole when it is masked. */
const READ_BYTES = 8 * PREVIEW_CHARACTERS;

export function healthRoutes(api: Api, context: ConsoleContext): void {
  const monitor = new Monitor(context);
  healthMetrics(context.metrics, () => monitor.look());
  const ticker = repeat(
    TICK_MS,
    () => monitor.tick(),
    (error) => context.logger.debug(`Cannot measure lag: ${messageOf(error)}`),
  );
  api.addHook("onClose", async () => void ticker.stop());
  api.get(
    "/health",
    { schema: { summary: "Problems, lag, coaches, spools and budget use", response: { 200: health } } },
    () => monitor.look(),
  );
}

/** The event in a refused value. A producer that skipped Avro has usually sent JSON. */
async function recover({ log }: ConsoleContext, value: Buffer): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(value));
  } catch {
    const decoded: Decoded = await log.decode(value);
    if (decoded && "event" in decoded) return decoded.event;
    const flaw = decoded?.flaw ?? "its type is unknown";
    throw new ApiError(422, `The record still cannot be read: ${flaw}. Send a corrected event in its place.`);
  }
}

export function deadLetterRoutes(api: Api, context: ConsoleContext): void {
  const { database, secrets } = context;
  const offset = z.coerce.number().int().min(0);
  api.get(
    "/dead-letters",
    {
      schema: {
        summary: "Records that were refused, the newest first",
        querystring: z.object({
          limit: pageSize,
          cursor: cursorOf(z.tuple([z.iso.datetime(), z.string(), stepNumber, offset, z.string()])),
        }),
        response: { 200: z.object({ deadLetters: z.array(deadLetter), next }) },
      },
    },
    async ({ query }) => {
      const letters = await readDeadLetters(database, READ_BYTES, query.limit + 1, query.cursor);
      const next = nextAfter(letters, query.limit, (l) => [l.at, l.topic, l.partition, l.offset, l.consumer]);
      const deadLetters = letters.map(({ value, ...letter }) => {
        const text = mask(new TextDecoder().decode(value ?? undefined), secrets);
        return { ...letter, preview: text.slice(0, PREVIEW_CHARACTERS).toWellFormed() };
      });
      return { deadLetters, next };
    },
  );

  api.post(
    "/dead-letters/:topic/:partition/:offset/resend",
    {
      config: { fleetOnly: true },
      schema: {
        summary:
          "Publish a refused record again, properly encoded and keyed, or a corrected event in its place",
        params: z.object({ topic: id, partition: stepNumber, offset }),
        body: z.object({ event: z.unknown().optional() }).nullish(),
        response: { 200: acted },
      },
    },
    async ({ operator, params, body }) => {
      const letter = await readDeadLetterValue(database, params);
      if (!letter) throw new ApiError(404, "There is no dead letter for that topic, partition and offset.");
      const json = body?.event ?? (await recover(context, Buffer.from(letter.value ?? [])));
      const result = await act(context, stepsEvent(json, "The event", 422), { operator });
      await markResent(database, params);
      return result;
    },
  );
}
