import { readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf, OnbookError } from "@onbook/service";
import { z } from "zod";
import { amount, detail, instant, name } from "./format.ts";
import type { Trial } from "./recording.ts";

/** The files in a trial's `agent` folder that Harbor writes as ATIF. */
export const TRIAL_TRAJECTORY = /^trajectory(\.cont-\d+)?\.json(\.gz|\.zst)?$/;

const Result = z.object({
  trial_name: name,
  task_name: name,
  source: name,
  reward: amount,
  verifier_result: detail(z.object({ rewards: z.record(z.string(), z.number()) })),
  exception_info: detail(z.object({ exception_type: name })),
  started_at: instant,
  ended_at: instant,
  finished_at: instant,
});

/** What Harbor's `result.json`, or a wrapper around a trajectory, says of a trial. */
export function trialOf(record: unknown): Trial {
  const result = Result.parse(record);
  const rewards = result.verifier_result?.rewards ?? {};
  const [only, ...others] = Object.values(rewards);
  return {
    head: {
      id: result.trial_name,
      taskKey: result.task_name ?? result.trial_name?.split("__")[0],
      labels: { dataset: result.source },
      at: result.started_at,
    },
    ending: {
      reward: result.reward ?? rewards.reward ?? (others.length === 0 ? only : null),
      reason: result.exception_info?.exception_type,
      at: result.ended_at ?? result.finished_at,
    },
  };
}

/** The trial that a file belongs to, if it is `agent/trajectory.json` in one of Harbor's result folders. */
export async function trialAround(path: string): Promise<Trial | null> {
  const folder = dirname(resolve(path));
  if (basename(folder) !== "agent" || !TRIAL_TRAJECTORY.test(basename(path))) return null;
  const result = join(dirname(folder), "result.json");
  try {
    return trialOf(JSON.parse(new TextDecoder().decode(await readFile(result))));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    const cause = error instanceof z.ZodError ? "it is not a JSON object" : messageOf(error);
    throw new OnbookError(`its trial's result, ${result}, cannot be read: ${cause}`);
  }
}
