// The layers of a digest: which section is written next, and which sections a prompt shows.
import type { DigestWritten } from "@onbook/schemas";
import type { Method } from "../method.ts";

/** One stretch of a run, compressed. Every `DigestWritten` event is one. */
export type Section = Pick<DigestWritten, "layer" | "firstStep" | "lastStep" | "content" | "step">;

/** A section to write: from its steps in layer 1, and otherwise from the sections that it replaces. */
export interface SectionPlan extends Pick<Section, "layer" | "firstStep" | "lastStep"> {
  parts: Section[];
}

const SECTION_STEPS = 32;
/** A shorter run has no digest: the window and the outline still reach most of it. */
const SHORTEST_RUN = 64;
/** Steps are compressed once reviews have read this many more, by when they have left the default window. */
const DISTANCE = 16;
/** When a layer has this many sections, the oldest four become one in the layer above. */
const FULL_LAYER = 6;
const MERGED = 4;
/** The top layer has one section, which takes in each four that reach it. */
const TOP_LAYER = 3;
/** The widest `--window`. Once reviews have read this far past a section's `step`, every later prompt shows it. */
export const SHOWN_WITHIN_STEPS = 32;

/** The most characters in a section. */
export const limitOf = (layer: number): number => [800, 1200][layer - 1] ?? 2000;

const replaces = (outer: Section, inner: Section): boolean =>
  outer !== inner && outer.firstStep <= inner.firstStep && inner.lastStep <= outer.lastStep;

/** The sections that no other has replaced, oldest steps first. */
export function inForce(sections: Section[]): Section[] {
  return sections
    .filter((section) => !sections.some((other) => replaces(other, section)))
    .sort((a, b) => a.firstStep - b.firstStep);
}

/** The section that is due once reviews have read through step `read`, or null. */
export function nextSection(sections: Section[], read: number): SectionPlan | null {
  if (read < SHORTEST_RUN) return null;
  const current = inForce(sections);
  const inLayer = (layer: number): Section[] => current.filter((section) => section.layer === layer);
  for (let layer = TOP_LAYER; layer > 1; layer -= 1) {
    const below = inLayer(layer - 1);
    if (below.length < FULL_LAYER) continue;
    const parts = [...(layer === TOP_LAYER ? inLayer(layer) : []), ...below.slice(0, MERGED)];
    return { layer, firstStep: parts[0]?.firstStep ?? 1, lastStep: parts.at(-1)?.lastStep ?? 1, parts };
  }
  const firstStep = (current.at(-1)?.lastStep ?? 0) + 1;
  const lastStep = firstStep + SECTION_STEPS - 1;
  return lastStep + DISTANCE <= read ? { layer: 1, firstStep, lastStep, parts: [] } : null;
}

/** The sections with one more. Those that it replaces are kept for as long as a prompt may still show them. */
export function withSection(sections: Section[], added: Section, read: number): Section[] {
  const all = [...sections, added];
  const isGone = (section: Section): boolean =>
    all.some(
      (other) =>
        replaces(other, section) && (other.step === section.step || other.step + SHOWN_WITHIN_STEPS < read),
    );
  return all.filter((section) => !isGone(section));
}

/**
 * The sections in a prompt whose window starts at step `first`. A new section waits for a window that no review had
 * opened when it was written. The prompt is cut back and written to the cache anew there in any case, and the log then
 * says exactly what each review saw.
 */
export function shownSections(method: Method, sections: Section[], first: number): Section[] {
  const written = sections.filter(({ step }) => step - method.window + 1 < first);
  return inForce(written).filter(({ content }) => content !== "");
}
