import { randomUUID } from "node:crypto";
import { FLEET, LIVE, MAX_ID_LENGTH, makeEvent } from "@onbook/schemas";
import { label } from "@onbook/service";
import { hasReminder, readBank, readModes } from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, id, type Parts, runParams } from "../api.ts";
import { act, acted } from "../publish.ts";
import { mode, modes } from "../shapes/index.ts";
import { requireRun } from "./runs.ts";

const prose = z.string().trim().min(1).max(4000);
const response = { 200: acted };

/** What operators do. Each is an event on `agent.steps`, so it is ordered with the run's steps and outlives a rebuild. */
export function actionRoutes(api: Api, parts: Parts): void {
  const { database, now } = parts;

  api.get(
    "/modes",
    { schema: { summary: "The fleet's mode, and the labels that have their own", response: { 200: modes } } },
    async () => {
      const switches = await readModes(database);
      const labels = [...switches]
        .filter(([label]) => label !== "")
        .map(([label, mode]) => ({ label, mode }));
      return {
        fleet: switches.get("") ?? "on",
        labels: labels.sort((a, b) => a.label.localeCompare(b.label)),
      };
    },
  );

  api.post(
    "/modes",
    {
      schema: {
        summary: "Switch the fleet, or the runs with a label, to on, shadow or off",
        body: z.strictObject({
          mode: mode.nullable().describe("Null removes the switch"),
          label: label.max(MAX_ID_LENGTH).nullable().default(null).describe("KEY=VALUE; null for the fleet"),
        }),
        response,
      },
    },
    ({ body }) => act(parts, makeEvent("ModeSwitched", { runId: FLEET, at: now(), ...body })),
  );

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
    async ({ params, body }) => {
      await requireRun(database, params.id);
      return act(parts, makeEvent("RunMuted", { runId: params.id, at: now(), ...body }));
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
          commandId: id.optional().describe("Requests with the same one are applied once"),
        }),
        response,
      },
    },
    async ({ params, body: { commandId = randomUUID(), ...entry } }) => {
      await requireRun(database, params.id);
      return act(parts, makeEvent("EntryAddRequested", { runId: params.id, at: now(), commandId, ...entry }));
    },
  );

  api.delete(
    "/runs/:id/entries/:entryId",
    {
      schema: {
        summary: "Delete an entry from a run's live bank. The coach applies it between reviews",
        params: runParams.extend({ entryId: id }),
        response,
      },
    },
    async ({ params: { id: runId, entryId } }) => {
      await requireRun(database, runId);
      const { knowledge, procedural } = await readBank(database, runId, LIVE);
      if (![...knowledge, ...procedural].some((entry) => entry.id === entryId)) {
        throw new ApiError(404, `The bank of run "${runId}" has no entry "${entryId}".`);
      }
      return act(
        parts,
        makeEvent("EntryDeleteRequested", { runId, at: now(), commandId: randomUUID(), entryId }),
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
    async ({ params: { id: runId, reviewId }, body }) => {
      if (!(await hasReminder(database, runId, reviewId))) {
        throw new ApiError(404, `Run "${runId}" has no reminder from review "${reviewId}".`);
      }
      return act(parts, makeEvent("ReminderRated", { runId, at: now(), reviewId, ...body }));
    },
  );
}
