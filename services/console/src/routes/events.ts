import { isLessonEvent, type OnbookEvent } from "@onbook/schemas";
import { backlogWaitsOf, readCoaches, readOffsets, readProgress, shortfall } from "@onbook/store";
import { z } from "zod";
import { type Api, type ConsoleContext, generation, id, streamOf } from "../api.ts";
import { openEventStream } from "../event-stream.ts";
import { Feed } from "../feed.ts";
import { publish, stepsEvent } from "../publish.ts";
import { backlogWaits, count, offsets, text } from "../shapes/index.ts";

const progress = z.object({
  id: text,
  observed: count.describe("How many steps are to be reviewed in the generation"),
  covered: count,
  settled: z.boolean().describe("Every one of them has its verdict"),
  reminders: count,
  failed: count,
  missed: count.describe(
    "Steps that were given up for a spent budget or a failing model. Replay them with `missed`",
  ),
});

export function eventRoutes(api: Api, context: ConsoleContext): void {
  const { database } = context;
  api.post(
    "/events",
    {
      bodyLimit: 16 * 2 ** 20,
      schema: {
        summary: "Publish events of agent.steps, in order",
        body: z.object({ events: z.array(z.unknown()) }),
        response: { 200: z.object({ offsets }) },
      },
    },
    ({ operator, body }) =>
      publish(
        context,
        body.events.map((json, index) => stepsEvent(json, `events[${index}]`)),
        { operator },
      ),
  );

  api.post(
    "/progress",
    {
      config: { readsOnly: true },
      bodyLimit: 16 * 2 ** 20,
      schema: {
        summary: "How far published events are projected, and their runs reviewed",
        body: z.object({
          runs: z.array(id).default([]),
          offsets: z.array(z.number()).default([]),
          generation,
        }),
        response: {
          200: z.object({
            projected: z.boolean(),
            runs: z.array(progress),
            coachRunning: z.boolean(),
            backlogWaits,
          }),
        },
      },
    },
    async ({ body }) => {
      const coaches = await readCoaches(database);
      return {
        projected: shortfall(await readOffsets(database), { "agent.steps": body.offsets }) === 0,
        runs: await readProgress(database, body.runs, body.generation),
        coachRunning: coaches.length > 0,
        backlogWaits: backlogWaitsOf(coaches).filter((wait) => wait.generation === body.generation),
      };
    },
  );

  const feed = new Feed(context);
  api.get(
    "/stream",
    {
      exposeHeadRoute: false,
      schema: {
        summary: "Server-sent events: Ready, then every event from now on",
        querystring: z.object({
          run: id.optional(),
          lessons: z.stringbool().default(false).describe("The events of lessons too"),
        }),
        ...streamOf("text/event-stream", "Each message is an event as JSON, with its `type`"),
      },
    },
    async ({ query }, reply) => {
      const stream = openEventStream(reply);
      const isWanted = (event: OnbookEvent): boolean =>
        isLessonEvent(event) ? query.lessons : (query.run ?? event.runId) === event.runId;
      await feed
        .listen((event) => isWanted(event) && stream.send(event), stream.signal)
        .then(() => stream.send({ type: "Ready" }), stream.end);
    },
  );
}
