import { setTimeout as sleep } from "node:timers/promises";
import type { Batch, Subscription } from "@onbook/log";
import { isLessonEvent, type OnbookEvent, TOPICS } from "@onbook/schemas";
import { batcher } from "@onbook/service";
import { forgottenAmong, type Offsets, readOffsets } from "@onbook/store";
import type { ConsoleContext } from "./api.ts";

type Listener = (event: OnbookEvent) => void;

const POLL_MS = 25;
const MOST_POLLS = 80;

/** Events from now on, through one subscription that exists only while someone listens. */
export class Feed {
  readonly #listeners = new Set<Listener>();
  readonly #offsets: (_: null) => Promise<Offsets>;
  #subscription: Promise<Subscription> | undefined;
  readonly #context: ConsoleContext;

  constructor(context: ConsoleContext) {
    this.#context = context;
    this.#offsets = batcher(() => readOffsets(context.database));
  }

  /** Resolves once all that is published afterwards will reach the listener. */
  async listen(listener: Listener, until: AbortSignal): Promise<void> {
    if (until.aborted) return;
    this.#listeners.add(listener);
    until.addEventListener("abort", () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      this.#subscription?.then((subscription) => subscription.stop()).catch(() => {});
      this.#subscription = undefined;
    });
    this.#subscription ??= this.#context.log.consume({
      topics: TOPICS.filter((topic) => topic !== "agent.reminders"),
      from: "latest",
      onBatch: (batch) => this.#pass(batch),
    });
    await this.#subscription;
  }

  /** An event is held briefly until it is projected, so that a reader who then asks the API finds it there. */
  async #pass({ topic, partition, records }: Batch): Promise<void> {
    const last = records.at(-1)?.offset;
    if (last === undefined) return;
    for (let poll = 0; poll < MOST_POLLS; poll++) {
      await sleep(POLL_MS);
      if (((await this.#offsets(null))[topic]?.[partition] ?? 0) > last) break;
    }
    const events = records.map((record) => record.event);
    const forgotten = await forgottenAmong(
      this.#context.database,
      events.map((event) => event.runId),
    );
    for (const event of events) {
      if (forgotten.has(event.runId) && event.type !== "RunForgotten" && !isLessonEvent(event)) continue;
      const shown = event.type === "RecordRefused" ? { ...event, key: null, value: null } : event;
      for (const listener of this.#listeners) listener(shown);
    }
  }
}
