import { createHash, type Hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Span } from "../adapters/splice.ts";
import type { HashedStep } from "./history.ts";

/** What was worked out from the first bytes of a request. It holds only places and hashes. */
export interface Prefix {
  seed: string;
  /** As in a `ParsedRequest`. */
  opening: symbol;
  /** Where the list of messages opens. */
  listStart: number;
  /** The prefix ends with the last of these. */
  spans: Span[];
  steps: Pick<HashedStep, "before" | "key" | "signed" | "end">[];
}

export interface Lookup {
  known: Prefix | null;
  /** Keeps a longer prefix of the same request in place of the known one. */
  keep(prefix: Prefix): void;
}

/** A prefix is filed under the bytes before its last multiple of this, so a request is looked up at few places. */
export const STRIDE_BYTES = 8192;
const SAMPLE_BYTES = 96;
/** About 100 MB. */
const MAX_MESSAGES = 400_000;

export const endOf = ({ spans }: Prefix): number => spans.at(-1)?.end ?? 0;

/** Recognises the part of a request that an earlier one began with too. Hashing it is far cheaper than parsing it. */
export class Prefixes {
  readonly #kept: LRUCache<string, { prefix: Prefix; digest: string }>;

  constructor(keptFor: number) {
    this.#kept = new LRUCache({
      maxSize: MAX_MESSAGES,
      sizeCalculation: ({ prefix }) => prefix.spans.length,
      ttl: keptFor,
    });
  }

  /** Requests of different scopes share nothing. */
  find(scope: string, bytes: Buffer): Lookup {
    const keyAt = (end: number): string => {
      const place = end - (end % STRIDE_BYTES);
      return `${place} ${bytes.toString("latin1", place - SAMPLE_BYTES, place)}${scope}`;
    };
    let candidate: { prefix: Prefix; digest: string } | undefined;
    for (let end = bytes.length; end >= STRIDE_BYTES && !candidate; end -= STRIDE_BYTES) {
      candidate = this.#kept.get(keyAt(end));
    }

    const hashed = candidate ? endOf(candidate.prefix) : 0;
    const hash = createHash("sha256").update(bytes.subarray(0, hashed));
    const known = candidate && digestOf(hash.copy()) === candidate.digest ? candidate.prefix : null;
    const keep = (prefix: Prefix): void => {
      const end = endOf(prefix);
      if (end < STRIDE_BYTES || (known && end <= hashed)) return;
      if (known) this.#kept.delete(keyAt(hashed));
      const whole = known
        ? hash.update(bytes.subarray(hashed, end))
        : createHash("sha256").update(bytes.subarray(0, end));
      this.#kept.set(keyAt(end), { prefix, digest: digestOf(whole) });
    };
    return { known, keep };
  }

  sweep(): void {
    this.#kept.purgeStale();
  }
}

const digestOf = (hash: Hash): string => hash.digest("base64");
