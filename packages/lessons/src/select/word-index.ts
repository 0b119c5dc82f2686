import { termsOf } from "./terms.ts";

/** A match this good is a cue: two rare words of a lesson's eight, or three of its eighteen. */
const FIRM = 0.7;
/** Among this few lessons, one shared word is reason enough to let a model see it. */
const FEW = 20;
/** A word in more lessons than this tells none of them apart, and would take the longest to look up. */
const MOST_LESSONS_OF_A_TERM = 250;

export interface WordMatch<Item> {
  item: Item;
  score: number;
  firm: boolean;
}

/**
 * Finds short texts by the words that they share with a longer one. A word counts for more the fewer texts have it.
 * MiniSearch, which ranks a bank's entries, builds an object for every text that shares any word, so it is too slow here.
 */
export class WordIndex<Item extends { content: string }> {
  readonly #items: Item[] = [];
  /** The square root of each item's number of terms. */
  readonly #norms: number[] = [];
  readonly #postings = new Map<string, number[]>();
  /** All zero between searches. */
  #sums = new Float32Array(16);

  add(item: Item): void {
    const position = this.#items.push(item) - 1;
    const terms = termsOf(item.content);
    this.#norms.push(Math.sqrt(terms.size));
    for (const term of terms)
      if (!this.#postings.get(term)?.push(position)) this.#postings.set(term, [position]);
    if (position === this.#sums.length) this.#sums = new Float32Array(2 * position);
  }

  get size(): number {
    return this.#items.length;
  }

  /** In no order. */
  search(terms: ReadonlySet<string>): WordMatch<Item>[] {
    const [count, sums] = [this.#items.length, this.#sums];
    const touched: number[] = [];
    for (const term of terms) {
      const positions = this.#postings.get(term);
      if (!positions || positions.length > MOST_LESSONS_OF_A_TERM) continue;
      const weight = Math.log1p(count / positions.length) / Math.log1p(count);
      for (const position of positions) {
        if (sums[position] === 0) touched.push(position);
        sums[position] = (sums[position] as number) + weight;
      }
    }
    const matches: WordMatch<Item>[] = [];
    for (const position of touched) {
      const score = (sums[position] as number) / (this.#norms[position] as number);
      sums[position] = 0;
      if (score >= FIRM || count <= FEW)
        matches.push({ item: this.#items[position] as Item, score, firm: score >= FIRM });
    }
    return matches;
  }
}
