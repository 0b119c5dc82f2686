import type { Log } from "@onbook/log";
import { type OnbookEvent, TOPICS } from "@onbook/schemas";
import type { Offsets } from "@onbook/store";
import pRetry from "p-retry";
import { endsOf } from "../../../services/projector/src/ends.ts";
import { placeOf } from "../history.ts";
import { PATIENT_RETRIES } from "./until.ts";

/** A consumer on Onbook's own reader, which lives through every fault. It also tells the trial when to go on. */
export class Witness {
  readonly #unjudged = new Map<string, number>();
  /** Steps whose verdict has come. The topics are not ordered with each other, so it may precede its step. */
  readonly #judged = new Set<string>();
  /** For each partition, when the newest step with a verdict was taken. */
  readonly #judgedUpTo: number[];
  /** For each run, its steps, the number of the last that a review covers, and its proposals and commands. */
  readonly #work = new Map<string, { steps: Set<string>; covered: number; asked: string[] }>();
  readonly #answered = new Set<string>();
  readonly #forgotten = new Set<string>();
  readonly #positions = new Map<string, number>();
  readonly #log: Log;
  readonly #consumed: string[];

  constructor(log: Log, consumed: string[]) {
    this.#log = log;
    this.#consumed = consumed;
    this.#judgedUpTo = new Array(log.partitions).fill(0);
  }

  async start(): Promise<this> {
    await this.#log.consume({
      topics: TOPICS,
      from: "earliest",
      onBatch: ({ topic, partition, records, next }) => {
        for (const { offset, event } of records) {
          this.#consumed.push(placeOf({ topic, partition, offset }));
          this.#noteWork(event);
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
    return this;
  }

  judgesStepsAfter(time: number): boolean {
    return this.#judgedUpTo.every((at) => at > time);
  }

  /** Whether the coaches have nothing left to do. */
  async isAllAnswered(): Promise<boolean> {
    if (!(await this.hasReadAll())) return false;
    return [...this.#work].every(
      ([runId, { steps, covered, asked }]) =>
        this.#forgotten.has(runId) || (covered >= steps.size && asked.every((id) => this.#answered.has(id))),
    );
  }

  async hasReadAll(): Promise<boolean> {
    return Object.entries(await this.ends()).every(([topic, ends]) =>
      ends.every((end, partition) => (this.#positions.get(`${topic}/${partition}`) ?? 0) >= end),
    );
  }

  /** The first request after a broker's fault may meet a dead connection, or a partition with no leader yet. */
  ends(): Promise<Offsets> {
    return pRetry(() => endsOf(this.#log), PATIENT_RETRIES);
  }

  #noteWork(event: OnbookEvent): void {
    const work = this.#work.get(event.runId) ?? { steps: new Set(), covered: 0, asked: [] };
    this.#work.set(event.runId, work);
    if (event.type === "StepObserved") work.steps.add(event.stepId);
    if (event.type === "ReviewCompleted") work.covered = event.lastStep;
    if (event.type === "ActionProposed") work.asked.push(event.checkId);
    if (event.type === "EntryAddRequested") work.asked.push(event.commandId);
    if (event.type === "CheckCompleted") this.#answered.add(event.checkId);
    if (event.type === "KnowledgeSaved") this.#answered.add(event.causeId);
    if (event.type === "RunForgotten") this.#forgotten.add(event.runId);
  }

  #meet(partition: number, stepId: string, at: number): void {
    this.#unjudged.set(stepId, at);
    if (!this.#judged.has(stepId)) return;
    this.#unjudged.delete(stepId);
    this.#judgedUpTo[partition] = Math.max(this.#judgedUpTo[partition] ?? 0, at);
  }
}
