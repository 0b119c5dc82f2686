// Ranks steps, and then passages within them, by how rare the query's terms are in the run.
import type { StepMatch } from "./archive.ts";

const MOST_TERMS = 24;
const LONGEST_TERM = 100;
/** A step of this length scores in full. A much longer one holds many terms by chance. */
const USUAL_SIZE = 4000;
/** Terms count together if they stand within this many characters. */
const NEAR = 300;
const MOST_OCCURRENCES = 2000;
/** The worth of a term that is only part of a longer word, as "port" is of "import". */
const INSIDE_A_WORD = 0.4;

/** Output that is wrapped in JSON has escapes such as `\n` before its words. */
const WORD_BEFORE = /[a-z\d]$(?<!\\[nrt]|\\u[\da-f]{4})/i;

export interface Term {
  text: string;
  weight: number;
}

/** The query's words. A path or a dotted name counts whole, and its parts share the weight of one more word. */
export function termsOf(query: string): Term[] {
  const words = query.match(/[\p{L}\p{N}_]+(?:[./:@-][\p{L}\p{N}_]+)*/gu) ?? [];
  const parts = words.flatMap((word) => {
    const own = word.split(/[./:@_-]+/).filter((part) => part.length >= 3 && part !== word);
    return own.map((text) => ({ text, weight: 1 / Math.max(2, own.length) }));
  });
  const terms = new Map<string, Term>();
  for (const term of [...words.map((text) => ({ text, weight: 1 })), ...parts]) {
    const key = term.text.toLowerCase();
    const isUsable = key.length <= LONGEST_TERM && !/^\w$/.test(key);
    if (isUsable && !terms.has(key)) terms.set(key, term);
  }
  return [...terms.values()].slice(0, MOST_TERMS);
}

/** Each term's weight times its inverse document frequency, as in BM25. */
export function weighted(terms: Term[], steps: StepMatch[]): Term[] {
  return terms.map(({ text, weight }, index) => {
    const holding = steps.filter((step) => step.terms.includes(index)).length;
    return { text, weight: weight * Math.log(1 + (steps.length - holding + 0.5) / (holding + 0.5)) };
  });
}

/** The steps that hold any term, best first. Of equals, the newer goes first. */
export function rankSteps(terms: Term[], steps: StepMatch[]): StepMatch[] {
  const scoreOf = (step: StepMatch): number =>
    step.terms.reduce((sum, index) => sum + (terms[index]?.weight ?? 0), 0) /
    (1 + 0.1 * Math.log(Math.max(1, step.size / USUAL_SIZE)));
  return steps
    .filter((step) => step.terms.length > 0)
    .map((step) => ({ step, score: scoreOf(step) }))
    .sort((a, b) => b.score - a.score || b.step.number - a.step.number)
    .map(({ step }) => step);
}

interface Occurrence {
  term: number;
  start: number;
  end: number;
  worth: number;
}

/** A stretch of a text, with the worth of each term that stands in it. */
export interface Cluster {
  start: number;
  end: number;
  worths: Map<number, number>;
  score: number;
}

function occurrencesIn(text: string, terms: Term[]): Occurrence[] {
  const found: Occurrence[] = [];
  for (const [term, { text: word, weight }] of terms.entries()) {
    let left = MOST_OCCURRENCES;
    // Of the characters that a term can hold, only the dot means something in a pattern.
    // Bounded input: the pattern is a plain term of at most LONGEST_TERM characters.
    for (const { index: start, 0: match } of text.matchAll(new RegExp(word.replaceAll(".", "\\."), "giu"))) {
      if (--left < 0) break;
      const end = start + match.length;
      const isInside =
        WORD_BEFORE.test(text.slice(Math.max(0, start - 6), start)) || /[a-z\d]/i.test(text.charAt(end));
      found.push({ term, start, end, worth: weight * (isInside ? INSIDE_A_WORD : 1) });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

/** The stretches of a text in which terms stand close together, best first. They may overlap. */
export function clustersIn(text: string, terms: Term[]): Cluster[] {
  const all = occurrencesIn(text, terms);
  const clusters = all.map(({ start }, first) => {
    const cluster: Cluster = { start, end: start, worths: new Map(), score: 0 };
    for (let next = first; (all[next]?.start ?? Infinity) < start + NEAR; next += 1) {
      const { term, end, worth } = all[next] as Occurrence;
      const gain = worth - (cluster.worths.get(term) ?? 0);
      if (gain <= 0) continue;
      cluster.worths.set(term, worth);
      cluster.score += gain;
      cluster.end = Math.max(cluster.end, end);
    }
    return cluster;
  });
  // Sums of the same worths in another order differ in their last digits.
  const isTie = (a: Cluster, b: Cluster): boolean => Math.abs(a.score - b.score) < 1e-9;
  return clusters.sort((a, b) => (isTie(a, b) ? a.end - a.start - (b.end - b.start) : b.score - a.score));
}
