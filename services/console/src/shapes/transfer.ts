import { z } from "zod";
import { text } from "./fields.ts";

export const stepDigest = z.object({
  runId: text,
  stepId: text,
  digest: text.describe("Hashes of what the step says, which only `onbook import` reads"),
});

export const forkFamilies = z.object({ families: z.array(z.array(stepDigest)) });

export const held = z.object({
  runs: z.array(
    z.object({
      id: text,
      started: z.boolean(),
      ended: z.boolean(),
      reward: z.number().nullable(),
      labelKeys: z.array(text),
      stepIds: z.array(text),
      open: z
        .array(z.object({ stepId: text, actionIds: z.array(text) }))
        .describe("Steps that may still get an action, with the attempts that they have"),
    }),
  ),
  forgotten: z.array(text),
  digests: z.array(stepDigest).optional(),
});

export const pricing = z.object({
  running: z.boolean(),
  pricing: z
    .record(text, z.unknown())
    .nullable()
    .describe("The coach's memory settings; null if reviews are free"),
});
