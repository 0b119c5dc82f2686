import type { Readable } from "node:stream";

/** If this returns a promise, no further chunk is handed on until that has resolved. */
type Take = (chunk: Buffer) => Promise<void> | void;

/**
 * Reads a stream no faster than its chunks are taken. A stream's own async iterator does that too, but makes several
 * promises and a turn of the tick queue for each chunk, and a model sends a chunk for every token.
 */
export class Chunks {
  readonly #stream: Readable;
  readonly #queue: Buffer[] = [];
  #outcome: "ended" | { error: unknown } | null = null;
  /** Set while somebody waits for a chunk or for the outcome. */
  #onChange: (() => void) | null = null;

  constructor(stream: Readable) {
    this.#stream = stream;
    const settle = (outcome: "ended" | { error: unknown }): void => {
      this.#outcome ??= outcome;
      this.#onChange?.();
    };
    stream.on("data", (chunk: Buffer) => {
      this.#queue.push(chunk);
      if (this.#onChange) this.#onChange();
      else stream.pause();
    });
    stream.on("end", () => settle("ended")).on("error", (error) => settle({ error }));
    stream.on("close", () => this.#outcome ?? settle({ error: new Error("the reply was given up") }));
  }

  /** Whether a chunk has arrived and has not been taken. */
  get hasArrived(): boolean {
    return this.#queue.length > 0 || this.#stream.readableLength > 0;
  }

  /** Null at the end. Rejects if the stream has failed, once the chunks before that have been taken. */
  async next(): Promise<Buffer | null> {
    await this.#waitUntil(() => this.#queue.length > 0 || this.#outcome !== null);
    const chunk = this.#queue.shift();
    if (!chunk) this.#throwIfFailed();
    return chunk ?? null;
  }

  /** Hands on each chunk as it arrives. Rejects if the stream fails or `take` does. */
  async handTo(take: Take): Promise<void> {
    for (;;) {
      let busy: Promise<void> | undefined;
      await this.#waitUntil(() => {
        try {
          while (!busy && this.#queue.length > 0) busy = take(this.#queue.shift() as Buffer) ?? undefined;
        } catch (error) {
          busy = Promise.reject(error);
        }
        return busy !== undefined || this.#outcome !== null;
      });
      if (!busy) return this.#throwIfFailed();
      await busy;
    }
  }

  #waitUntil(isDone: () => boolean): Promise<void> | undefined {
    if (isDone()) return;
    return new Promise((resolve) => {
      this.#onChange = () => {
        if (!isDone()) return;
        this.#onChange = null;
        resolve();
      };
      this.#stream.resume();
    });
  }

  #throwIfFailed(): void {
    if (this.#outcome && this.#outcome !== "ended") throw this.#outcome.error;
  }
}
