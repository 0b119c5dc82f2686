import type { Lesson } from "../lesson.ts";
import { type NamedCall, WhenIndex, watchesCalls } from "../when/when.ts";
import { WordIndex, type WordMatch } from "./word-index.ts";

/** A lesson's place in the index. What it is found by never changes; its state and evidence do. */
export interface Indexed extends Pick<Lesson, "content" | "when"> {
  lesson: Lesson;
}

/** The lessons of one scope, by what finds them. */
export class Group {
  readonly #all = new Set<Indexed>();
  #byFailure = new Map<string, Indexed[]>();
  #byWords = new WordIndex<Indexed>();
  #watching: Indexed[] = [];
  /** These are made when they are next needed. */
  #byCall: WhenIndex<Indexed> | null = null;
  #writtenByCall: WhenIndex<Indexed> | null = null;
  #isStale = false;

  add(entry: Indexed): void {
    this.#all.add(entry);
    const { failure } = entry.when;
    if (watchesCalls(entry.when)) {
      this.#watching.push(entry);
      this.#byCall = this.#writtenByCall = null;
    } else if (failure === null) this.#byWords.add(entry);
    if (failure !== null && !this.#byFailure.get(failure)?.push(entry)) this.#byFailure.set(failure, [entry]);
  }

  /** Only erasing or widening a lesson takes it out, which is rare, so the group is indexed anew. */
  delete(entry: Indexed): void {
    this.#all.delete(entry);
    this.#isStale = true;
  }

  /** `signatures` is called only if some lesson has one, and so are the other searches' functions. */
  byFailure(signatures: () => string[]): Indexed[] {
    this.#refresh();
    if (this.#byFailure.size === 0) return [];
    return signatures().flatMap((signature) => this.#byFailure.get(signature) ?? []);
  }

  byCall(calls: () => NamedCall[], isWanted: (entry: Indexed) => boolean): Indexed[] {
    this.#refresh();
    if (this.#watching.length === 0) return [];
    const index = this.#byCall ?? new WhenIndex(this.#watching);
    this.#byCall = index;
    return calls().flatMap((call) => index.matching(call, isWanted));
  }

  /** For calls that have run. Every step has some, so those that are plainly no match are not read in full. */
  writtenByCall(calls: () => NamedCall[], isWanted: (entry: Indexed) => boolean): Indexed[] {
    this.#refresh();
    if (this.#watching.length === 0) return [];
    this.#writtenByCall ??= new WhenIndex(this.#watching.filter(({ lesson }) => lesson.source === "written"));
    const index = this.#writtenByCall;
    return calls().flatMap((call) => (index.seemsToMatch(call) ? index.matching(call, isWanted) : []));
  }

  byWords(terms: () => ReadonlySet<string>): WordMatch<Indexed>[] {
    this.#refresh();
    return this.#byWords.size === 0 ? [] : this.#byWords.search(terms());
  }

  #refresh(): void {
    if (!this.#isStale) return;
    this.#isStale = false;
    this.#byFailure = new Map();
    this.#byWords = new WordIndex();
    this.#watching = [];
    this.#byCall = this.#writtenByCall = null;
    for (const entry of this.#all) this.add(entry);
  }
}
