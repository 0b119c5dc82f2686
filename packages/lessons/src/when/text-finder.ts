/** Up to this many texts, looking for each in turn is quicker than a table. */
const FEW = 16;
/** A text is filed under this many consecutive characters of it. */
const PIECE = 4;
const SLOT_BITS = 16;

/** The key of the last `PIECE` characters, after one more. Older ones are shifted out. */
const nextKey = (key: number, code: number): number => (key << 8) | (code & 0xff);
const slotOf = (key: number): number => Math.imul(key, 0x9e3779b1) >>> (32 - SLOT_BITS);

function keysOf(text: string): number[] {
  const keys: number[] = [];
  for (let [at, key] = [0, 0]; at < text.length; at++) {
    key = nextKey(key, text.charCodeAt(at));
    if (at >= PIECE - 1) keys.push(key);
  }
  return keys;
}

/** Finds which of many short texts stand in a longer one, in one pass over that. */
export class TextFinder {
  readonly #texts: readonly string[];
  /** The positions of the texts that are looked for one by one. */
  readonly #unfiled: number[] = [];
  readonly #filed = new Map<number, number[]>();
  /** Whether `#filed` may have a key, by its slot. For most characters of a search, this is the only look-up. */
  readonly #hasKey: Uint8Array;

  constructor(texts: readonly string[]) {
    this.#texts = texts;
    this.#hasKey = new Uint8Array(texts.length > FEW ? 1 << SLOT_BITS : 0);
    const keys = texts.map((text) => (texts.length > FEW ? keysOf(text) : []));
    const counts = new Map<number, number>();
    for (const key of keys.flat()) counts.set(key, (counts.get(key) ?? 0) + 1);
    const rarer = (a: number, b: number): number => ((counts.get(b) ?? 0) < (counts.get(a) ?? 0) ? b : a);
    for (const [position, own] of keys.entries()) {
      if (own.length === 0) {
        this.#unfiled.push(position);
        continue;
      }
      const key = own.reduce(rarer);
      this.#hasKey[slotOf(key)] = 1;
      if (!this.#filed.get(key)?.push(position)) this.#filed.set(key, [position]);
    }
  }

  /** The positions of the texts that stand in this one, in order. */
  foundIn(text: string): number[] {
    const hasKey = this.#hasKey;
    const met = new Set<number>();
    if (this.#filed.size > 0) {
      let key = 0;
      for (let at = 0; at < text.length; at++) {
        key = nextKey(key, text.charCodeAt(at));
        if (hasKey[slotOf(key)] === 1 && this.#filed.has(key)) met.add(key);
      }
    }
    const candidates = this.#unfiled.concat([...met].flatMap((key) => this.#filed.get(key) ?? []));
    return candidates
      .filter((position) => text.includes(this.#texts[position] as string))
      .sort((a, b) => a - b);
  }
}
