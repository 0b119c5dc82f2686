import type { LookUp } from "@onbook/schemas";

/** An entry's id holds no colon, so this is never one. */
export const citeOfStep = (step: number): string => `step:${step}`;

/** Those of the steps that a review's look-ups showed which a reply cites. Models write `step:7`, `step-7`, `s7` or `7`. */
export function citedSteps(lookUps: LookUp[], cites: string[]): string[] {
  const named = cites.map((cite) => Number(/^(?:step[:_-]?|s)?(\d{1,10})$/i.exec(cite)?.[1]));
  const shown = new Set(lookUps.flatMap(({ excerpts }) => excerpts.map(({ step }) => step)));
  return [...shown]
    .filter((step) => named.includes(step))
    .sort((a, b) => a - b)
    .map(citeOfStep);
}
