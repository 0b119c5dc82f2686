import { z } from "zod";
import { count, labels, next, text, time } from "./fields.ts";

export const lessonState = z.enum(["proposed", "active", "retired"]);

export const lessonCounts = z.object({
  delivered: count.describe("Live reminders and objections that cite it, and reached their agent"),
  followed: count.describe("Those after which the agent did as it says"),
  notFollowed: count,
  worked: count.describe("Of those followed, the ones that went well"),
  failedAgain: count,
  passedRuns: count.describe("Of the runs that followed it and have an outcome"),
  failedRuns: count,
  helpful: count.describe("By operators' ratings"),
  unhelpful: count,
  refused: count.describe("The replies that it has withheld by `enforce`"),
});

export const lesson = z.object({
  id: text,
  content: text,
  state: lessonState,
  source: z.enum(["written", "learned", "drawn"]),
  team: text.nullable().describe("Null if it is for runs that belong to no team"),
  when: z.object({
    tool: text.nullable(),
    arguments: text.nullable(),
    failure: text.nullable().describe("An id of /api/failures"),
  }),
  labels,
  agentKind: text.nullable().describe("Null for any kind of agent"),
  remedy: text.nullable(),
  enforce: z.boolean(),
  tasks: count.describe("How many distinct tasks its evidence has"),
  proposedAt: time,
  author: text.nullable().describe("The name of the token that wrote it"),
  activatedAt: time.nullable().describe("When it last became active"),
  approvedBy: text.nullable(),
  retirement: z
    .object({
      at: time,
      reason: z.enum(["operator", "harmful", "stale", "withdrawn", "merged"]),
      detail: text.nullable(),
      mergedInto: text.nullable(),
      operator: text.nullable(),
    })
    .nullable(),
  erased: z.boolean().describe("Whether forgetting has taken its text back"),
  counts: lessonCounts,
});

export type ShownLesson = z.output<typeof lesson>;

export const lessonPage = z.object({
  lessons: z.array(lesson),
  next,
  totals: z.object({ proposed: count, active: count, retired: count }).describe("Over all pages and states"),
  mode: z.enum(["propose", "auto", "off"]).nullable().describe("The coaches' --lessons; null if none runs"),
});

export const lessonDetails = lesson.extend({
  evidence: z.array(
    z.object({
      runId: text,
      at: time,
      title: text.nullable().describe("Null once the run has expired"),
      step: count.nullable(),
    }),
  ),
  uses: z
    .array(
      z.object({
        kind: z.enum(["reminder", "objection", "refusal"]),
        runId: text,
        id: text,
        step: count,
        at: time,
        text,
        delivered: z.boolean(),
        followed: z.boolean().nullable().describe("Null where that is not known"),
        worked: z.boolean().nullable(),
      }),
    )
    .describe("The latest 50 live reminders, objections and refusals that cite it"),
});

export type LessonDetails = z.output<typeof lessonDetails>;

export const lessonChange = lesson.extend({
  projected: z
    .boolean()
    .describe("False if the change is in the log, but had not reached the tables after 10 s"),
  notes: z.array(text).describe("What the operator may not expect, such as a secret that was masked"),
});

const outcomes = { runs: count, passed: count.describe("With a reward of 1 or more"), failed: count };

export const lessonTrial = z.object({
  read: z.object({ ...outcomes, steps: count }).describe("The newest runs in the lesson's scope"),
  complete: z.boolean().describe("False if a limit left runs or steps of its scope unread"),
  spoke: z
    .object({
      ...outcomes,
      times: count,
      evidenceRuns: count.describe("Of the runs, those that taught it"),
      calls: count.describe("Of the times, those before a call whose result is known"),
      failedCalls: count.describe("Of those calls, the ones that failed"),
    })
    .describe("Where it bears on a step. The memory agent could still have stayed silent there"),
  places: z
    .array(z.object({ runId: text, title: text, reward: z.number().nullable(), step: count, call: text }))
    .describe("Its first place in each of up to 20 runs, those that passed first"),
});
export type LessonTrial = z.output<typeof lessonTrial>;
