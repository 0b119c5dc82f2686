// What an agent still knows once it has replaced its history with a summary.
import type { View } from "../agent.ts";
import type { Step } from "../run.ts";

/** A passage keeps a fact if it has this share of the fact's words, with all its numbers and any negation. */
const KEPT_SHARE = 0.7;
const MOST_SENTENCES = 2000;
const NEGATION = /\b(?:not|never|no|without|avoid|cannot)\b|n['’]t\b/i;
const FILLER = new Set(
  "the and for with that this you your are was must should shall not don always never sure make ensure".split(
    " ",
  ),
);

/** The latest compaction that no review has read. */
export function unreadCompaction({ steps, read }: Pick<View, "steps" | "read">): Step | undefined {
  return steps.findLast((step) => step.compaction && step.number > read);
}

/** The first letters stand for a word, so that "changed" matches "change". */
function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const kept = words.filter((word) => /\d/.test(word) || (word.length > 2 && !FILLER.has(word)));
  return new Set(kept.map((word) => (/\d/.test(word) ? word : word.replace(/s$/, "").slice(0, 5))));
}

/**
 * Gives a test of whether the summary in a step still says a fact, in one sentence or two in a row. Words that are
 * scattered over a long summary do not count. A paraphrase is taken for a loss, which costs only a needless reminder.
 */
export function summaryKeeps({ observation }: Step): (fact: string) => boolean {
  const sentences = observation
    .flatMap(({ text }) => text.split(/\n|(?<=[.!?]) /))
    .filter((sentence) => sentence.trim() !== "")
    .slice(0, MOST_SENTENCES);
  const passages = sentences.map((sentence, index) => {
    const text = `${sentence} ${sentences[index + 1] ?? ""}`;
    return { stems: stemsOf(text), negates: NEGATION.test(text) };
  });
  return (fact) => {
    const needed = [...stemsOf(fact)];
    const negates = NEGATION.test(fact);
    return passages.some((passage) => {
      const missing = needed.filter((stem) => !passage.stems.has(stem));
      const isClose = needed.length > 0 && missing.length <= needed.length * (1 - KEPT_SHARE);
      return isClose && !missing.some((stem) => /\d/.test(stem)) && (passage.negates || !negates);
    });
  };
}
