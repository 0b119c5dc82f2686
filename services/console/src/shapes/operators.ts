import { z } from "zod";
import { mode, text, time } from "./fields.ts";

export const operatorAction = z.object({
  at: time,
  operator: text.describe("The name of the token"),
  action: z.enum([
    "muted",
    "unmuted",
    "stopped",
    "resumed",
    "added-entry",
    "deleted-entry",
    "rated-helpful",
    "rated-unhelpful",
    "replayed",
  ]),
  subject: text.nullable().describe("The id of the deleted entry or the rated review, or the generation"),
});

export const pastSwitch = z.object({
  at: time,
  operator: text.nullable(),
  team: text.nullable(),
  label: text.nullable(),
  mode: mode.nullable().describe("Null where the switch was removed"),
});
