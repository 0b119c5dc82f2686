import { z } from "zod";
import { count, text, time, usd } from "./fields.ts";

export const digestSection = z.object({
  layer: count.describe("1 if it was written from steps, and higher if from the sections of the layer below"),
  firstStep: count,
  lastStep: count,
  content: text.describe("Empty if its steps were no longer on record"),
  step: count.describe("The last step whose review had begun when it was written"),
  at: time,
  reason: text.nullable().describe("Why its text is an extract and not the model's"),
  tokens: count,
  costUsd: usd,
});

export const lookUp = z.object({
  call: count.describe("Which of the review's calls asked for it, from 0"),
  query: text,
  step: count.nullable().describe("The one step that was read or searched"),
  excerpts: z.array(
    z.object({ step: count, kind: text.describe("reasoning, agent, call, tool, user or system"), text }),
  ),
  note: text.nullable().describe("Why it found nothing, or which steps it could not search"),
});
