import { findForkFamilies, type HeldStep, readHeld, readHeldSteps, readLastSteps } from "@onbook/store";
import { actionGrew, digestObservation, withAction } from "@onbook/transcripts";
import { z } from "zod";
import { type Api, type ConsoleContext, id } from "../api.ts";
import { forkFamilies, held, type stepDigest } from "../shapes/index.ts";

const manyIds = z.array(id).max(20_000);

function digestOf({
  runId,
  id: stepId,
  imported,
  observation,
  attempts,
}: HeldStep): z.infer<typeof stepDigest> {
  const observed = digestObservation(observation, true);
  // Onbook 0.1.0 gave a run the last action of another that differed only there. The run's own is its first.
  const digest = attempts
    .map((attempt) => withAction(observed, attempt, true))
    .reduce((kept, next) => (!imported || actionGrew(kept, next) ? next : kept), observed);
  return { runId, stepId, digest };
}

/** What `onbook import` asks in order to publish only what the log lacks. */
export function heldRoutes(api: Api, { database }: ConsoleContext): void {
  api.post(
    "/import/held",
    {
      config: { readsOnly: true },
      schema: {
        summary: "The ids of the steps that the log holds of these runs",
        body: z.object({
          runs: z.array(id).max(1000),
          stepIds: manyIds.optional().describe("Asks for the digests of these steps and of each run's last"),
        }),
        response: { 200: held },
      },
    },
    async ({ body: { runs, stepIds } }) => ({
      ...(await readHeld(database, runs)),
      ...(stepIds && { digests: (await readLastSteps(database, runs, stepIds)).map(digestOf) }),
    }),
  );

  api.post(
    "/import/origins",
    {
      schema: {
        summary:
          "Digests of the steps that a fork of these runs, or one with these first replies, may have copied",
        body: z.object({ runs: manyIds, firstReplyIds: manyIds }),
        response: { 200: forkFamilies },
      },
    },
    async ({ body }) => {
      const families = [];
      for (const members of await findForkFamilies(database, body.runs, body.firstReplyIds)) {
        const digests = [];
        for (const runId of members) digests.push((await readHeldSteps(database, runId)).map(digestOf));
        families.push(digests.flat());
      }
      return { families };
    },
  );
}
