import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "@onbook/log";
import { TOPICS } from "@onbook/schemas";
import { placeOf } from "./history.ts";

/** Whether the condition came true in time. */
export async function until(limitMs: number, condition: () => boolean | Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + limitMs; !(await condition()); await sleep(100)) {
    if (Date.now() > deadline) return false;
  }
  return true;
}

/** A consumer on Onbook's own reader, which lives through every fault. It also tells the trial when to go on. */
export class Witness {
  readonly #unjudged = new Map<string, number>();
  /** Steps whose verdict has come. The topics are not ordered with each other, so it may precede its step. */
  readonly #judged = new Set<string>();
  /** For each partition, when the newest step with a verdict was taken. */
  readonly #judgedUpTo: number[];
  readonly #positions = new Map<string, number>();
  readonly #log: Log;
  readonly #consumed: string[];

  constructor(log: Log, consumed: string[]) {
    this.#log = log;
    this.#consumed = consumed;
    this.#judgedUpTo = new Array(log.partitions).fill(0);
  }

  async start(): Promise<void> {
    await this.#log.consume({
      topics: TOPICS,
      from: "earliest",
      onBatch: ({ topic, partition, records, next }) => {
        for (const { offset, event } of records) {
          this.#consumed.push(placeOf({ topic, partition, offset }));
          if (event.type === "StepObserved" && !event.imported) this.#meet(partition, event.stepId, event.at);
          if (event.type !== "VerdictIssued") continue;
          for (const stepId of event.stepIds) {
            this.#judged.add(stepId);
            this.#meet(partition, stepId, this.#unjudged.get(stepId) ?? 0);
          }
        }
        this.#positions.set(`${topic}/${partition}`, next);
      },
    });
  }

  judgesStepsAfter(time: number): boolean {
    return this.#judgedUpTo.every((at) => at > time);
  }

  async hasReadAll(): Promise<boolean> {
    for (const topic of TOPICS) {
      const ends = await this.#log.ends(topic);
      if (ends.some((end, partition) => (this.#positions.get(`${topic}/${partition}`) ?? 0) < end))
        return false;
    }
    return true;
  }

  #meet(partition: number, stepId: string, at: number): void {
    this.#unjudged.set(stepId, at);
    if (!this.#judged.has(stepId)) return;
    this.#unjudged.delete(stepId);
    this.#judgedUpTo[partition] = Math.max(this.#judgedUpTo[partition] ?? 0, at);
  }
}
