import { evolveLesson, type Lesson } from "@onbook/lessons";
import type { OwnedLesson } from "@onbook/store";
import type { FastifyReply } from "fastify";
import PQueue from "p-queue";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, id } from "../api.ts";
import { draft, proposalOf } from "../lessons/draft.ts";
import { requireLesson } from "../lessons/shown.ts";
import { MOST_TRIAL_RUNS, tryLesson } from "../lessons/trial.ts";
import { type LessonTrial, lessonTrial } from "../shapes/index.ts";

const MOST_WAITING = 20;
const runs = z.coerce
  .number()
  .int()
  .min(1)
  .max(MOST_TRIAL_RUNS)
  .default(200)
  .describe("The most runs to read");

export function lessonTrialRoutes(api: Api, context: ConsoleContext): void {
  // One at a time, so that a page full of proposed lessons leaves room for every other request.
  const turns = new PQueue({ concurrency: 1 });

  function inTurn(owned: OwnedLesson, mostRuns: number, reply: FastifyReply): Promise<LessonTrial> {
    if (turns.size >= MOST_WAITING)
      throw new ApiError(429, `${MOST_WAITING} trials are waiting. Try again shortly.`);
    const gone = new AbortController();
    reply.raw.once("close", () => gone.abort());
    return turns.add(() => tryLesson(context.database, owned, mostRuns, gone.signal));
  }

  api.get(
    "/lessons/:id/trial",
    {
      schema: {
        summary: "Where a lesson would have spoken in past runs",
        params: z.object({ id }),
        querystring: z.object({ runs }),
        response: { 200: lessonTrial },
      },
    },
    async ({ params, query }, reply) => {
      const owned = await requireLesson(context.database, params.id);
      if (owned.lesson.erased) throw new ApiError(409, `Lesson ${params.id} has no text left to try.`);
      return inTurn(owned, query.runs, reply);
    },
  );

  api.post(
    "/lessons/trial",
    {
      config: { readsOnly: true },
      schema: {
        summary: "The same for a lesson that is not written yet",
        body: draft.partial({ content: true }).extend({ runs }),
        response: { 200: lessonTrial },
      },
    },
    ({ body }, reply) => {
      const proposal = proposalOf({ ...body, content: body.content ?? "" }, context);
      if (!proposal.content && Object.values(proposal.when).every((part) => part === null))
        throw new ApiError(400, 'Give the lesson\'s text, or say in "when" which call or failure it is for.');
      const lesson = evolveLesson(undefined, proposal) as Lesson;
      return inTurn({ lesson, team: lesson.team }, body.runs, reply);
    },
  );
}
