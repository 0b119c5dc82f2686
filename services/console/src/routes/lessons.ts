import { evolveLesson, type Lesson, lessonEvent } from "@onbook/lessons";
import type { LessonEvent } from "@onbook/schemas";
import { teamName } from "@onbook/service";
import { countLessons, listLessons, type OwnedLesson, readEvidencePlaces } from "@onbook/store";
import { mask } from "@onbook/transcripts";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, cursorOf, id, nextAfter, pageSize } from "../api.ts";
import { changeLesson } from "../lessons/change.ts";
import { draft, proposalOf } from "../lessons/draft.ts";
import { notesOn, readLessonsMode } from "../lessons/notes.ts";
import { readUses, requireLesson, shown, shownWithCounts } from "../lessons/shown.ts";
import type { Signer } from "../publish.ts";
import { lessonChange, lessonDetails, lessonPage, lessonState, type ShownLesson } from "../shapes/index.ts";

const LAST_INSTANT = Date.UTC(9999, 11, 31);
const params = z.object({ id });
const changed = { 200: lessonChange };

export function lessonRoutes(api: Api, context: ConsoleContext): void {
  const { database } = context;

  api.get(
    "/lessons",
    {
      schema: {
        summary: "Lessons, the newest first",
        querystring: z.object({
          state: lessonState.optional(),
          team: teamName.optional(),
          limit: pageSize,
          cursor: cursorOf(z.tuple([z.int().min(0).max(LAST_INSTANT), z.string()])),
        }),
        response: { 200: lessonPage },
      },
    },
    async ({ query }) => {
      const found = await listLessons(database, query, query.limit + 1, query.cursor);
      const next = nextAfter(found, query.limit, ({ lesson }) => [lesson.proposedAt, lesson.id]);
      const [lessons, totals, mode] = await Promise.all([
        shownWithCounts(database, found),
        countLessons(database, query.team),
        readLessonsMode(database),
      ]);
      return { lessons, next, totals, mode };
    },
  );

  api.get(
    "/lessons/:id",
    {
      schema: {
        summary: "A lesson, with its evidence and its uses",
        params,
        response: { 200: lessonDetails },
      },
    },
    async (request) => {
      const owned = await requireLesson(database, request.params.id);
      const [[lesson], evidence, uses] = await Promise.all([
        shownWithCounts(database, [owned]),
        readEvidencePlaces(database, owned.lesson),
        readUses(database, owned.lesson.id),
      ]);
      return { ...(lesson as ShownLesson), evidence, uses };
    },
  );

  api.post(
    "/lessons",
    { schema: { summary: "Write a lesson. It is active at once", body: draft, response: changed } },
    async (request) => {
      const proposal = proposalOf(request.body, context);
      const { lessonId, team } = proposal;
      // Coaches and gateways read the log, so a lesson can be written while the tables are out of reach.
      const [known] = await listLessons(database, { ids: [lessonId] }, 1).catch(() => []);
      const event = known?.lesson.retirement ? approvalOf(known.lesson, context) : proposal;
      const answer = await change(context, { lesson: known?.lesson, team }, event, request);
      const notes = await notesOn(proposal, context).catch((): string[] => []);
      if (proposal.content !== request.body.content) notes.unshift("A secret in its text was masked.");
      return { ...answer, notes };
    },
  );

  api.post(
    "/lessons/:id/approve",
    { schema: { summary: "Make a proposed or retired lesson active", params, response: changed } },
    async (request) => {
      const owned = await requireLesson(database, request.params.id);
      if (owned.lesson.erased)
        throw new ApiError(
          409,
          `Lesson ${owned.lesson.id} has no text: the runs that taught it were forgotten.`,
        );
      return change(context, owned, approvalOf(owned.lesson, context), request);
    },
  );

  api.post(
    "/lessons/:id/retire",
    {
      schema: {
        summary: "Retire a lesson, or decline a proposed one. It is not learned again",
        params,
        body: z.strictObject({ reason: z.string().trim().min(1).max(500).nullish() }).nullish(),
        response: changed,
      },
    },
    async (request) => {
      const owned = await requireLesson(database, request.params.id);
      const given = request.body?.reason;
      const detail = given ? mask(given, context.secrets) : null;
      const event = lessonEvent("LessonRetired", {
        ...next(owned.lesson, context),
        reason: "operator",
        detail,
      });
      return change(context, owned, event, request);
    },
  );

  api.post(
    "/lessons/:id/widen",
    { schema: { summary: "Let a lesson reach any kind of agent in its team", params, response: changed } },
    async (request) => {
      const owned = await requireLesson(database, request.params.id);
      return change(context, owned, lessonEvent("LessonWidened", next(owned.lesson, context)), request);
    },
  );
}

/** The id and time for a lesson's next event. The fold takes an older one for a repeat, and this clock may be behind. */
function next(
  { id, retirement, revivedAt }: Lesson,
  { now }: ConsoleContext,
): { lessonId: string; at: number } {
  return { lessonId: id, at: Math.max(now(), (retirement?.at ?? 0) + 1, (revivedAt ?? 0) + 1) };
}

function approvalOf(lesson: Lesson, context: ConsoleContext): LessonEvent {
  return lessonEvent("LessonApproved", next(lesson, context));
}

/** Publishes the event, and answers with the lesson as the tables have it, or else as they will. */
async function change(
  context: ConsoleContext,
  { lesson: before, team }: { lesson: Lesson | undefined; team: OwnedLesson["team"] },
  event: LessonEvent,
  { operator }: Signer,
): Promise<z.output<typeof lessonChange>> {
  const signed = { ...event, operator };
  const projected = await changeLesson(context, signed);
  const [stored] = projected
    ? await shownWithCounts(context.database, [await requireLesson(context.database, event.lessonId)])
    : [];
  return {
    ...(stored ?? shown({ lesson: evolveLesson(before, signed) as Lesson, team })),
    projected,
    notes: [],
  };
}
