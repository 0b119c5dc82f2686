import type { OnbookEvent } from "@onbook/schemas";
import { fitEvent, type MaskSettings, type Secret, secretsOf } from "@onbook/transcripts";
import { sizeOf } from "../load/size.ts";
import type { Workers } from "../load/workers.ts";
import type { Outbox } from "./outbox.ts";

/** An event with more characters is masked on another thread. This many take a few milliseconds. */
const LARGE_EVENT = 256_000;
/** The same under `--mask`, whose patterns run far slower than those that are built in. */
export const LEAST_LARGE_EVENT = 16_000;

/** Masks events and cuts them to fit, and hands them to the outbox in the order of their run. */
export class Publisher {
  readonly #outbox: Outbox;
  readonly #workers: Workers;
  readonly #tokens: ReadonlySet<string>;
  readonly #masks: Secret[];
  readonly #largeFrom: number;

  /** `tokens` are the gateway's own, which may change. */
  constructor(outbox: Outbox, workers: Workers, tokens: ReadonlySet<string>, settings: MaskSettings) {
    this.#outbox = outbox;
    this.#workers = workers;
    this.#tokens = tokens;
    this.#masks = secretsOf(settings);
    this.#largeFrom = settings.mask.length > 0 ? LEAST_LARGE_EVENT : LARGE_EVENT;
  }

  /** `keys` are the caller's provider keys, which are masked wherever they appear. */
  publish(event: OnbookEvent, owner: string | null, keys: readonly string[]): void {
    const [known, size] = [[...this.#tokens, ...keys], sizeOf(event)];
    if (size <= this.#largeFrom) this.#outbox.send(fitEvent(event, [...known, ...this.#masks]));
    else {
      const job = { caller: `${owner} ${keys}`, size };
      this.#outbox.sendWhenReady(event.runId, this.#workers.run(job, "fit", event, known));
    }
  }

  spooled(runId?: string): Promise<unknown> | undefined {
    return this.#outbox.spooled(runId);
  }
}
