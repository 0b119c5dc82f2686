import type { Excerpt } from "@onbook/schemas";
import { oneLine } from "@onbook/service";
import { fitPieces, type Passage } from "../prompt/steps.ts";
import { type Cluster, clustersIn, type Term } from "./ranking.ts";

const MOST_HITS = 8;
const HITS_A_PIECE = 2;
const MOST_COMPARED = 100;
const EXCERPT_LIMIT = 700;
const CALL_LIMIT = 160;
/** For a step that is read whole. */
const STEP_LIMIT = 8000;
/** A term in the call that led to an output counts for the output, at this share of its worth. */
const IN_THE_CALL = 0.7;
/** What an agent wrote counts for less than what it was told, which is where facts come from. */
const AGENTS_OWN = 0.6;

interface Hit extends Excerpt {
  /** The calls whose output it is from. */
  call: string;
  score: number;
}

/** The text around a cluster, in whole lines where they are short, with a mark at each end that is cut. */
function around(text: string, { start, end }: Cluster): string {
  const spare = Math.max(0, EXCERPT_LIMIT - (end - start));
  // What is sought tends to follow its name.
  let from = Math.max(0, Math.min(start - Math.floor(spare / 3), text.length - EXCERPT_LIMIT));
  let to = Math.min(text.length, from + EXCERPT_LIMIT);
  const firstBreak = text.indexOf("\n", from);
  if (from > 0 && firstBreak >= 0 && firstBreak < start) from = firstBreak + 1;
  const lastBreak = text.lastIndexOf("\n", to);
  if (to < text.length && lastBreak >= Math.max(end, to - EXCERPT_LIMIT / 5)) to = lastBreak;
  return `${from > 0 ? "… " : ""}${text.slice(from, to)}${to < text.length ? " …" : ""}`.toWellFormed();
}

/** The best stretches of a step that do not overlap, up to `most` from each of its pieces. */
function hitsIn({ number: step, pieces }: Passage, terms: Term[], most: number): Hit[] {
  const calls = pieces.flatMap(({ tag, text }) => (tag === "call" ? text : [])).join("; ");
  const call = oneLine(calls, CALL_LIMIT);
  const inCall = [...(clustersIn(call, terms)[0]?.worths ?? [])];
  // A short call is shown whole with its output.
  const isShownAnyway = calls.length <= CALL_LIMIT && pieces.some(({ tag }) => tag === "tool");
  return pieces.flatMap(({ tag: kind, text }) => {
    if (kind === "call" && isShownAnyway) return [];
    const chosen: Cluster[] = [];
    for (const cluster of clustersIn(text, terms)) {
      if (chosen.length === most) break;
      if (chosen.every(({ start }) => Math.abs(start - cluster.start) > EXCERPT_LIMIT / 2))
        chosen.push(cluster);
    }
    if (kind !== "tool") {
      const share = kind === "user" || kind === "system" ? 1 : AGENTS_OWN;
      return chosen.map((cluster) => ({
        step,
        kind,
        text: around(text, cluster),
        call: "",
        score: cluster.score * share,
      }));
    }
    // An output may answer the query without a word of it, as that of `cat VERSION` does.
    if (chosen.length === 0) chosen.push({ start: 0, end: 0, worths: new Map(), score: 0 });
    return chosen.map((cluster) => {
      const elsewhere = inCall.filter(([term]) => !cluster.worths.has(term));
      const score = elsewhere.reduce((sum, [, worth]) => sum + worth * IN_THE_CALL, cluster.score);
      return { step, kind, text: around(text, cluster), call, score };
    });
  });
}

/**
 * The best hits, each marked down by how much it repeats one before it (maximal marginal relevance). Agents run one
 * script again and again, and its copies would fill the list.
 */
function bestAndDistinct(hits: Hit[]): Hit[] {
  const left = hits
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_COMPARED)
    .map((hit) => ({ hit, words: new Set(hit.text.match(/[\p{L}\p{N}]+/gu)), worth: hit.score }));
  const chosen: Hit[] = [];
  while (chosen.length < MOST_HITS) {
    const best = left.sort((a, b) => b.worth - a.worth).shift();
    if (!best || best.worth === 0) break;
    chosen.push(best.hit);
    for (const other of left) {
      const shared =
        [...other.words].filter((word) => best.words.has(word)).length / Math.max(1, other.words.size);
      other.worth = Math.min(other.worth, other.hit.score * (1 - shared ** 2));
    }
  }
  return chosen;
}

/** Each step's hits stand together, after its call. */
function shown(hits: Hit[]): Excerpt[] {
  return [...new Set(hits.map(({ step }) => step))].flatMap((step) => {
    const own = hits.filter((hit) => hit.step === step);
    const call = own.find((hit) => hit.call !== "")?.call;
    return [
      ...(call ? [{ step, kind: "call", text: call }] : []),
      ...own.map(({ kind, text }) => ({ step, kind, text })),
    ];
  });
}

/** Excerpts from the few steps that match best. Of steps that say the same, the first in `passages` is shown. */
export function bestExcerpts(passages: Passage[], terms: Term[]): Excerpt[] {
  return shown(bestAndDistinct(passages.flatMap((passage) => hitsIn(passage, terms, HITS_A_PIECE))));
}

/** The stretches of one step that match, or else the step itself, cut to size. */
export function excerptsOfStep(passage: Passage, terms: Term[]): Excerpt[] {
  const size = passage.pieces.reduce((sum, { text }) => sum + text.length, 0);
  const hits = size > STEP_LIMIT ? bestAndDistinct(hitsIn(passage, terms, MOST_HITS)) : [];
  if (hits.length > 0) return shown(hits);
  const pieces = fitPieces(passage.pieces, STEP_LIMIT, STEP_LIMIT);
  return pieces.map(({ tag: kind, text }) => ({ step: passage.number, kind, text }));
}
