const BITS = 1 << 14;
const WORD = /[a-z][a-z\d]{1,39}/g;

/** The words of a text, in lower case. `refreshToken` and `refresh_token` both have two. */
export function wordsOf(text: string): string[] {
  const spaced = text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/([a-z])(?=[A-Z])/g, "$1 ");
  return spaced.toLowerCase().match(WORD) ?? [];
}

/**
 * The words that a run has been shown, in a Bloom filter of 2 KB. It never misses a word. Its false alarms only cost a
 * lesson some evidence: 1% after 900 distinct words, and 20% after 5,000.
 */
export class SeenWords {
  readonly #bits: Buffer;

  constructor(saved: string) {
    this.#bits = saved === "" ? Buffer.alloc(BITS / 8) : Buffer.from(saved, "base64");
  }

  add(word: string): void {
    for (const bit of placesOf(word)) this.#bits[bit >> 3] = (this.#bits[bit >> 3] ?? 0) | (1 << (bit & 7));
  }

  has(word: string): boolean {
    return placesOf(word).every((bit) => (this.#bits[bit >> 3] ?? 0) & (1 << (bit & 7)));
  }

  save(): string {
    return this.#bits.toString("base64");
  }
}

/** FNV-1a, with a last mixing step so that both halves of the hash can be used. */
function placesOf(word: string): [number, number] {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++)
    hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  hash ^= hash >>> 13;
  return [hash & (BITS - 1), (hash >>> 16) & (BITS - 1)];
}
