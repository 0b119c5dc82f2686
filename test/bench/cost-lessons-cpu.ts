// What many lessons add to the CPU time of a review, as a ratio within one run.
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { LessonIndex } from "@onbook/lessons/select";
import { agentWith, drive, type Recorded } from "../memory/drive.ts";
import { manyLessons, TEAM } from "./cost-lessons.ts";

const ROUNDS = 20;
/** These let the compiler settle, and are not counted. */
const FIRST_ROUNDS = 4;

export interface CpuMeasure {
  /** Microseconds a review, over all rounds. */
  without: number;
  with: number;
  ratio: number;
  /** The share of reviews that were shown a lesson. */
  shown: number;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

async function compare(
  measured: Recorded[],
  lessons: LessonIndex,
  settings: object,
  laps: number,
): Promise<CpuMeasure> {
  const agents = [agentWith(settings), agentWith(settings, { lessons })];
  const times: [number[], number[]] = [[], []];
  let shown = 0;
  for (let round = 0; round < FIRST_ROUNDS + ROUNDS; round += 1) {
    for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) {
      // Fresh copies, so that nothing which was worked out for a step or a run is found again.
      const copies = Array.from({ length: laps }, () => structuredClone(measured)).flat();
      const before = process.cpuUsage();
      const reviews = [];
      for (const copy of copies) reviews.push(...(await drive(agents[side] as never, copy)).reviews);
      const { user, system } = process.cpuUsage(before);
      if (round >= FIRST_ROUNDS) times[side]?.push((user + system) / reviews.length);
      if (side === 1)
        shown = reviews.filter(({ lessonsSeen }) => lessonsSeen?.length).length / reviews.length;
    }
  }
  const [without, withThem] = [mean(times[0]), mean(times[1])];
  return { without, with: withThem, ratio: withThem / without, shown };
}

/** Every step is reviewed on both sides. The scripted model has a process of its own, so its time is not counted. */
export async function measureLessonsCpu(
  published: Recorded[],
  sentences: string[],
): Promise<Record<"model" | "rules", CpuMeasure>> {
  const measured = published.map(({ run, steps }) => ({ run: { ...run, team: TEAM }, steps }));
  const index = new LessonIndex(manyLessons(measured, sentences));
  const server = fork(join(import.meta.dirname, "silent-model.ts"), { env: {} });
  try {
    const [memoryUrl] = await once(server, "message");
    const served = { memoryModel: "anthropic:scripted", memoryUrl, every: 1, tokensPerMinute: 1e12 };
    return {
      model: await compare(measured, index, served, 1),
      rules: await compare(measured, index, { memoryModel: "rules" }, 3),
    };
  } finally {
    server.kill();
  }
}
