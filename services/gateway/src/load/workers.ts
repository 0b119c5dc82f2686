import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { MaskSettings } from "@onbook/transcripts";
import { joinInSlices } from "../read/body.ts";
import { MB } from "../settings.ts";
import { answerTo, type JobAnswer, type JobRequest, resultOf } from "./job-message.ts";
import { createJobs, type Jobs } from "./jobs.ts";

/** A larger body is read on another thread. */
export const LARGE_BODY_BYTES = MB;
/** Larger jobs have a thread of their own, so that a long conversation never waits for a huge one. */
const HUGE_BYTES = 8 * MB;
const IDLE_MS = 60_000;
/** There is none beside the source, where tests run the jobs on their own thread. */
const SCRIPT = import.meta.url.endsWith(".ts") ? null : new URL("./gateway-worker.js", import.meta.url);

/** Runs jobs off the thread that relays calls. A thread is started when it is first needed, and ends when idle. */
export class Workers {
  readonly #large: JobThread;
  readonly #huge: JobThread;

  constructor({ mask, maskPersonal, maskKey, data }: MaskSettings) {
    const settings = { mask, maskPersonal, maskKey, data };
    [this.#large, this.#huge] = [new JobThread(settings), new JobThread(settings)];
  }

  /** Bytes among the arguments are copied, and stay the caller's. */
  run<Name extends keyof Jobs>(
    { caller, size }: { caller: string; size: number },
    name: Name,
    ...args: Parameters<Jobs[Name]>
  ): Promise<ReturnType<Jobs[Name]>> {
    const thread = size > HUGE_BYTES ? this.#huge : this.#large;
    return thread.run(caller, { name, args }).then(resultOf) as Promise<ReturnType<Jobs[Name]>>;
  }

  async stop(): Promise<void> {
    await Promise.all([this.#large.stop(), this.#huge.stop()]);
  }
}

/** One job at a time, with callers taking turns. */
class JobThread {
  /** In the order of their next turns. */
  readonly #queues = new Map<string, { request: JobRequest; answer(answer: JobAnswer): void }[]>();
  readonly #settings: MaskSettings;
  #worker: Worker | null = null;
  #localJobs: Jobs | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(settings: MaskSettings) {
    this.#settings = settings;
  }

  run(caller: string, request: JobRequest): Promise<JobAnswer> {
    return new Promise((answer) => {
      const isBusy = this.#queues.size > 0;
      const queue = this.#queues.get(caller) ?? [];
      this.#queues.set(caller, queue);
      queue.push({ request, answer });
      if (!isBusy) void this.#work();
    });
  }

  async stop(): Promise<void> {
    clearTimeout(this.#idle);
    const worker = this.#worker;
    this.#worker = null;
    await worker?.terminate();
  }

  async #work(): Promise<void> {
    clearTimeout(this.#idle);
    // The loop also visits the callers that are added to the map, or added again, while it runs.
    for (const [caller, queue] of this.#queues) {
      const job = queue.shift();
      job?.answer(await this.#ask(job.request).catch((error: unknown) => ({ error })));
      this.#queues.delete(caller);
      if (queue.length > 0) this.#queues.set(caller, queue);
    }
    this.#idle = setTimeout(() => void this.stop(), IDLE_MS).unref();
  }

  async #ask({ name, args }: JobRequest): Promise<JobAnswer> {
    const [first, ...rest] = args;
    // The thread gets a copy, so that the call can still be relayed if the thread dies.
    const copy = first instanceof Uint8Array ? await joinInSlices([first]) : null;
    const request = { name, args: [copy ?? first, ...rest] };
    if (!SCRIPT) {
      this.#localJobs ??= createJobs(this.#settings);
      return structuredClone(answerTo(this.#localJobs, structuredClone(request)));
    }
    this.#worker ??= this.#start(SCRIPT);
    this.#worker.postMessage(request, copy ? [copy.buffer as ArrayBuffer] : []);
    // It rejects if the thread fails, as when it runs out of memory.
    return (await once(this.#worker, "message"))[0];
  }

  #start(script: URL): Worker {
    const worker = new Worker(script, { workerData: this.#settings });
    return worker.on("error", () => {
      if (this.#worker === worker) this.#worker = null;
    });
  }
}
