import { createHash } from "node:crypto";

/** A stream of choices that depends only on its name, so that one part of a trial never shifts another's. */
export class Random {
  #drawn = 0;
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  between(least: number, most: number): number {
    const bits = createHash("sha256")
      .update(`${this.#name} ${this.#drawn++}`)
      .digest()
      .readUInt32BE();
    return least + Math.floor((bits / 2 ** 32) * (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length - 1), 1));
  }
}
