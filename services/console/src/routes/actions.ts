import { randomUUID } from "node:crypto";
import { type EntryKind, LIVE, makeEvent } from "@onbook/schemas";
import { countRemovals, hasReminder, readBank } from "@onbook/store";
import { hashOf, mask } from "@onbook/transcripts";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, id, idInPath, runParams } from "../api.ts";
import { act, acted } from "../publish.ts";
import { requireRun } from "./runs.ts";

const prose = z.string().trim().min(1).max(4000);
const response = { 200: acted };

/** What operators do. Each is an event on `agent.steps`, so it is ordered with the run's steps and outlives a rebuild. */
export function actionRoutes(api: Api, context: ConsoleContext): void {
  const { database, now } = context;

  api.post(
    "/runs/:id/mute",
    {
      schema: {
        summary: "Stop or resume a run's reminders. Its bank is still kept",
        params: runParams,
        body: z.strictObject({ muted: z.boolean() }),
        response,
      },
    },
    async ({ operator, params, body }) => {
      await requireRun(database, params.id);
      return act(context, makeEvent("RunMuted", { runId: params.id, at: now(), ...body }), { operator });
    },
  );

  api.post(
    "/runs/:id/entries",
    {
      schema: {
        summary: "Add an entry to a run's live bank. The coach applies it between reviews",
        params: runParams,
        body: z.strictObject({
          kind: z.enum(["knowledge", "procedural"]),
          content: prose,
          commandId: id
            .optional()
            .describe(
              "Requests with the same one are applied once. By default, those with the same entry are",
            ),
        }),
        response,
      },
    },
    async ({ operator, params, body: { commandId: given, ...entry } }) => {
      await requireRun(database, params.id);
      const commandId = given ?? (await commandIdFor(context, params.id, entry));
      return act(
        context,
        makeEvent("EntryAddRequested", { runId: params.id, at: now(), commandId, ...entry }),
        { operator },
      );
    },
  );

  api.delete(
    "/runs/:id/entries/:entryId",
    {
      schema: {
        summary: "Delete an entry from a run's live bank. The coach applies it between reviews",
        params: runParams.extend({ entryId: idInPath }),
        response,
      },
    },
    async ({ operator, params: { id: runId, entryId } }) => {
      await requireRun(database, runId);
      const { knowledge, procedural } = await readBank(database, runId, LIVE);
      if (![...knowledge, ...procedural].some((entry) => entry.id === entryId)) {
        throw new ApiError(404, `The bank of run "${runId}" has no entry "${entryId}".`);
      }
      return act(
        context,
        makeEvent("EntryDeleteRequested", { runId, at: now(), commandId: randomUUID(), entryId }),
        { operator },
      );
    },
  );

  api.post(
    "/runs/:id/reviews/:reviewId/rating",
    {
      schema: {
        summary: "Rate a reminder. The last rating counts",
        params: runParams.extend({ reviewId: id }),
        body: z.strictObject({ helpful: z.boolean(), comment: prose.nullable().default(null) }),
        response,
      },
    },
    async ({ operator, params: { id: runId, reviewId }, body }) => {
      if (!(await hasReminder(database, runId, reviewId))) {
        throw new ApiError(404, `Run "${runId}" has no reminder from review "${reviewId}".`);
      }
      return act(context, makeEvent("ReminderRated", { runId, at: now(), reviewId, ...body }), { operator });
    },
  );
}

/** The same entry gets the same id, however quickly it is sent again, until it has left the bank. */
async function commandIdFor(
  { database, secrets }: ConsoleContext,
  runId: string,
  entry: { kind: EntryKind; content: string },
): Promise<string> {
  const stored = { kind: entry.kind, content: mask(entry.content, secrets, runId) };
  return hashOf(stored.kind, stored.content, String(await countRemovals(database, runId, stored)));
}
