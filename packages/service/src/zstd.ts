import { Decompress } from "fzstd";

/** The `zstd` command refuses a larger window too, unless it is told otherwise. */
export const MAX_ZSTD_WINDOW = 128 * 2 ** 20;
/** fzstd decodes all that it is given at once, and four bytes can stand for a block. */
const INPUT_BYTES = 64;
/** RFC 8878, section 3.1.1.2.4. */
const MAX_BLOCK_BYTES = 128 * 1024;
/** Moving this many bytes of the window takes about as long as decoding one. */
const MOVED_PER_DECODED = 64;

export class ZstdWindowError extends Error {}

/** One decoded block. `cost` is its length, or more if a large window made it as slow as a longer block. */
export interface ZstdBlock {
  bytes: Buffer;
  cost: number;
}

/** Decodes zstd a few blocks at a time, so that its caller can stop at a limit or let other work run. */
export class ZstdDecoder {
  readonly #blocks: ZstdBlock[] = [];
  readonly #zstd: Decompress;

  constructor(maxWindow: number = MAX_ZSTD_WINDOW) {
    this.#zstd = new Decompress((block) => {
      // fzstd has no option to limit the window, all of which it moves after each block, however small.
      const window = (this.#zstd as unknown as { s?: { e?: number } }).s?.e ?? 0;
      if (window > maxWindow) throw new ZstdWindowError(`its zstd window is over ${maxWindow / 2 ** 20} MB`);
      if (block.length > MAX_BLOCK_BYTES) throw new Error("a zstd block is too long");
      this.#blocks.push({
        bytes: Buffer.from(block),
        cost: Math.max(block.length, window / MOVED_PER_DECODED),
      });
    });
  }

  /** The blocks that this input completes. On damaged data it throws, after the blocks that came before the damage. */
  *read(input: Uint8Array): Generator<ZstdBlock> {
    for (let start = 0; start < input.length; start += INPUT_BYTES)
      yield* this.#push(input.subarray(start, start + INPUT_BYTES), false);
  }

  /** Throws if the data stops in the middle of a frame. */
  end(): Generator<ZstdBlock> {
    return this.#push(new Uint8Array(), true);
  }

  *#push(input: Uint8Array, isLast: boolean): Generator<ZstdBlock> {
    try {
      this.#zstd.push(input, isLast);
    } catch (error) {
      yield* this.#blocks.splice(0);
      throw error;
    }
    if (this.#blocks.length > 0) yield* this.#blocks.splice(0);
  }
}
