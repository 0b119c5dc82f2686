import { messageOf } from "@onbook/service";
import { readCoaches } from "@onbook/store";
import { z } from "zod";
import manifest from "../../../../package.json" with { type: "json" };
import { type Api, ApiError, type ConsoleContext, streamOf } from "../api.ts";
import { openEventStream } from "../event-stream.ts";
import { info } from "../shapes/index.ts";

export function systemRoutes(api: Api, { database, log, rebuild, gatewayUrl, team }: ConsoleContext): void {
  api.get(
    "/info",
    {
      schema: {
        summary: "The version, and a running coach's settings (null if none runs)",
        response: { 200: info },
      },
    },
    async ({ mayAct }) => {
      const [coach] = await readCoaches(database);
      return {
        version: manifest.version,
        partitions: log.partitions,
        memory: coach?.memory ?? null,
        gatewayUrl: gatewayUrl ?? null,
        mayAct,
        team,
      };
    },
  );

  let rebuilding = false;
  api.post(
    "/rebuild",
    {
      config: { fleetOnly: true },
      schema: {
        summary:
          "Rebuild the tables from the log, or verify them. Server-sent events: progress, then a report or an error",
        querystring: z.object({ verify: z.stringbool().default(false) }),
        ...streamOf("text/event-stream", "{done, total} as it goes, then {report} or {error}"),
      },
    },
    async ({ query }, reply) => {
      if (rebuilding) throw new ApiError(409, "A rebuild is already under way.");
      rebuilding = true;
      const { send, end, signal } = openEventStream(reply);
      await rebuild({
        verifyOnly: query.verify,
        signal,
        onProgress: (done, total) => send({ done, total }),
      }).then(
        (report) => send({ report }),
        (error) => send({ error: messageOf(error) }),
      );
      rebuilding = false;
      end();
    },
  );
}
