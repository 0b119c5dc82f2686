import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { memorySettings } from "@onbook/memory";
import { setting } from "@onbook/service";
import { z } from "zod";
import { decimal } from "../decimal.ts";
import { counted } from "../output.ts";

const SPLITS = ["train", "test"] as const;
type Split = (typeof SPLITS)[number];

const shaping = memorySettings.pick({
  preset: true,
  window: true,
  contextTokens: true,
  bankLimit: true,
  reminderLimit: true,
  prompts: true,
});

export const chatSettings = z.object({
  minReward: setting(decimal.optional(), { value: "N", help: "chat: only runs with at least this reward" }),
  rating: setting(z.enum(["helpful", "rated"], "must be helpful or rated").optional(), {
    value: "WHICH",
    help: "chat: only reminders that operators found helpful, or rated either way",
  }),
  holdout: setting(decimal.refine((share) => share >= 0 && share <= 1, "must be from 0 to 1").prefault(0.2), {
    value: "FRACTION",
    help: "chat: the share of tasks that go to the test split",
  }),
  holdoutTask: setting(z.array(z.string().min(1)).prefault([]), {
    value: "KEY",
    repeat: true,
    help: "chat: a task that goes there in any case",
  }),
  ...shaping.shape,
});

/** The part of the request that only this format has. */
export function chatRequest(settings: z.output<typeof chatSettings>): object {
  const { minReward, rating, holdout, holdoutTask: holdoutTasks } = settings;
  return { minReward, rating, holdout, holdoutTasks, settings: shaping.parse(settings) };
}

/** Writes `train.jsonl` and `test.jsonl`, and says what they hold. An export that fails leaves earlier ones be. */
export async function writeSplits(lines: AsyncIterable<string>, folder: string): Promise<string> {
  const pathOf = (split: Split): string => join(folder, `${split}.jsonl`);
  const draftOf = (split: Split): string => `${pathOf(split)}.${process.pid}.part`;
  const counts = { train: 0, test: 0 };
  const files = new Map<Split, FileHandle>();
  await mkdir(folder, { recursive: true });
  try {
    try {
      for (const split of SPLITS) files.set(split, await open(draftOf(split), "w"));
      for await (const line of lines) {
        const split: Split = JSON.parse(line).metadata.split;
        counts[split] += 1;
        await files.get(split)?.appendFile(line);
      }
    } finally {
      for (const file of files.values()) await file.close();
    }
    for (const split of SPLITS) await rename(draftOf(split), pathOf(split));
  } finally {
    for (const split of SPLITS) await rm(draftOf(split), { force: true });
  }
  const wrote = `Wrote ${counted(counts.train, "example")} to ${pathOf("train")} and ${counts.test} to ${pathOf("test")}.`;
  if (counts.train + counts.test === 0) return `${wrote} No reminder or silence passes the filters.`;
  const lopsided = counts.train === 0 || counts.test === 0;
  return lopsided ? `${wrote} Every task fell on one side: see --holdout and --holdout-task.` : wrote;
}
