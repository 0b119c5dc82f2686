import { setTimeout as sleep } from "node:timers/promises";
import { LESSONS_TOPIC, makeEvent } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import {
  type ForgetPlan,
  forgottenAmong,
  matching,
  planForgetting,
  readAnalyticsOffsets,
  readOffsets,
  shortfall,
} from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, runParams } from "../api.ts";
import { lessonsRestingOn, lostAmong, lostLessons } from "../lessons/forgetting.ts";
import { publish, type Signer } from "../publish.ts";
import { offsets } from "../shapes/index.ts";
import { requireRun } from "./runs.ts";

const MOST_RUNS = 100_000;
const WAIT_MS = 30_000;

const options = z.strictObject({
  dryRun: z.boolean().default(false).describe("Only say what would be forgotten"),
  wait: z.boolean().default(false).describe("Answer once it is done, and say how far it went"),
});

const forgotten = z.object({
  runs: z.array(z.string()),
  forks: z.array(z.string()).describe("These stay, and lose what they copied"),
  steps: z.number(),
  lessons: z.array(z.string()).describe("The lessons that rest on these runs, and lose that evidence"),
  offsets,
  erasure: z
    .object({
      waitingFor: z.array(z.string()).describe("The services that had not cleared their tables after 30 s"),
      erased: z.boolean().describe("Whether the text has left the log too, as it does when embedded"),
      removedBy: z.iso
        .datetime()
        .nullable()
        .describe("When Kafka will have removed the records; null for never"),
      lessons: lostLessons,
    })
    .nullable()
    .describe("Null without `wait`"),
});
type Forgotten = z.output<typeof forgotten>;

export function forgetRoutes(api: Api, context: ConsoleContext): void {
  const { database } = context;
  api.post(
    "/runs/:id/forget",
    {
      schema: {
        summary: "Erase a run and its sub-agents, for good",
        params: runParams,
        body: options.nullish(),
        response: { 200: forgotten },
      },
    },
    async ({ params: { id }, body, operator }) => {
      // Asking again is no error, since it is how a caller learns that an interrupted erasure has ended.
      const isGone = (await forgottenAmong(database, [id])).size > 0;
      if (!isGone) await requireRun(database, id);
      const plan = isGone ? { runs: [id], forks: [], steps: 0 } : await planForgetting(database, [id]);
      return forget(context, plan, { ...options.parse(body ?? {}), operator });
    },
  );

  api.post(
    "/forget",
    {
      schema: {
        summary: "Erase the runs that have these labels, and their sub-agents, for good",
        body: options.extend({
          labels: z
            .record(z.string(), z.union([z.string().transform((value) => [value]), z.array(z.string())]))
            .refine((labels) => Object.keys(labels).length > 0, "must name at least one label")
            .describe("For each key, a value or a list of which any will do"),
        }),
        response: { 200: forgotten },
      },
    },
    async ({ body, operator }) => {
      const parameters: unknown[] = [];
      const condition = matching({ labels: body.labels }, parameters);
      const found = await database.query<{ id: string }>(
        `select id from run_summaries where ${condition} limit ${MOST_RUNS + 1}`,
        parameters,
      );
      if (found.length > MOST_RUNS)
        throw new ApiError(400, `One request forgets at most ${MOST_RUNS} runs. Add a label.`);
      const ids = found.map(({ id }) => id);
      return forget(context, await planForgetting(database, ids), { ...body, operator });
    },
  );
}

async function forget(
  context: ConsoleContext,
  plan: ForgetPlan,
  { dryRun, wait, operator }: z.output<typeof options> & Signer,
): Promise<Forgotten> {
  const lessons = await lessonsRestingOn(context.database, plan.runs);
  if (dryRun) return { ...plan, lessons, offsets: [], erasure: null };
  const at = context.now();
  const published = await publish(
    context,
    [
      ...plan.forks.map((runId) => makeEvent("CopiesForgotten", { runId, at })),
      ...plan.runs.toReversed().map((runId) => makeEvent("RunForgotten", { runId, at })),
    ],
    { operator },
  );
  if (!wait) return { ...plan, lessons, ...published, erasure: null };
  const erasure = await awaitErasure(context, plan.runs, published.offsets);
  return {
    ...plan,
    lessons,
    ...published,
    erasure: { ...erasure, lessons: await lostAmong(context.database, lessons) },
  };
}

async function awaitErasure(
  { database, log, erase, now }: ConsoleContext,
  runIds: string[],
  ends: number[],
): Promise<Omit<NonNullable<Forgotten["erasure"]>, "lessons">> {
  if (erase) {
    await erase().catch((error) => {
      const cause = `The runs are forgotten, but their text is still on disk (${messageOf(error)}).`;
      throw new ApiError(503, `${cause} Onbook keeps trying.`);
    });
    return { waitingFor: [], erased: true, removedBy: null };
  }
  const readers = Object.entries({ projector: readOffsets, analytics: readAnalyticsOffsets });
  for (const deadline = now() + WAIT_MS; ; await sleep(100)) {
    const waitingFor: string[] = [];
    for (const [service, read] of readers) {
      const reached = await read(database);
      const isUnused = service === "analytics" && !reached["agent.steps"];
      if (!isUnused && shortfall(reached, { "agent.steps": ends }) > 0) waitingFor.push(service);
    }
    // Once the analytics have read this far, they have withdrawn the runs' evidence from the lessons.
    if (waitingFor.length === 0) {
      const withdrawals = { [LESSONS_TOPIC]: await log.ends(LESSONS_TOPIC) };
      if (shortfall(await readOffsets(database), withdrawals) > 0) waitingFor.push("projector");
      else if ((await lessonsRestingOn(database, runIds)).length > 0) waitingFor.push("analytics");
    }
    if (waitingFor.length > 0 && now() < deadline) continue;
    const keptFor = await log.keptFor();
    const removedBy = keptFor === null ? null : new Date(now() + keptFor).toISOString();
    return { waitingFor, erased: false, removedBy };
  }
}
