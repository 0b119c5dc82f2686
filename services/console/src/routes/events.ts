import { definitionOf, parseEvent, type TopicEvents } from "@onbook/schemas";
import { readOffsets, readProgress, shortfall } from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, generation, id, type Parts } from "../api.ts";
import { openEventStream } from "../event-stream.ts";
import { Feed } from "../feed.ts";
import { publish } from "../publish.ts";

function stepsEvent(json: unknown, index: number): TopicEvents["agent.steps"] {
  const parsed = parseEvent(json);
  if ("flaw" in parsed) throw new ApiError(400, `events[${index}]: ${parsed.flaw}.`);
  const { type } = parsed.event;
  if (definitionOf(type).topic === "agent.steps") return parsed.event as TopicEvents["agent.steps"];
  throw new ApiError(400, `events[${index}]: ${type} is not an event of agent.steps.`);
}

export function eventRoutes(api: Api, parts: Parts): void {
  const { database } = parts;
  api.post(
    "/events",
    {
      bodyLimit: 16 * 2 ** 20,
      schema: {
        summary: "Publish events of agent.steps, in order",
        body: z.object({ events: z.array(z.unknown()) }),
      },
    },
    ({ body }) => publish(parts, body.events.map(stepsEvent)),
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
      },
    },
    async ({ body }) => ({
      projected: shortfall(await readOffsets(database), { "agent.steps": body.offsets }) === 0,
      runs: await readProgress(database, body.runs, body.generation),
    }),
  );

  const feed = new Feed(parts);
  api.get(
    "/stream",
    {
      exposeHeadRoute: false,
      schema: {
        summary: "Server-sent events: Ready, then every event from now on",
        querystring: z.object({ run: id.optional() }),
      },
    },
    async ({ query }, reply) => {
      const stream = openEventStream(reply);
      await feed
        .listen((event) => (query.run ?? event.runId) === event.runId && stream.send(event), stream.signal)
        .then(() => stream.send({ type: "Ready" }), stream.end);
    },
  );
}
