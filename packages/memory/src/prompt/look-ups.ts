import type { Excerpt, LookUp } from "@onbook/schemas";
import { cut } from "@onbook/service";
import { citeOfStep } from "../look-up/cites.ts";
import { MOST_LOOK_UPS } from "../look-up/request.ts";
import type { Phase } from "../settings.ts";
import { element, framed, inert } from "./frame.ts";

const KINDS = ["reasoning", "agent", "call", "user", "system"];

function renderStep(step: number, excerpts: Excerpt[], scale: number): string {
  const pieces = excerpts
    .filter((excerpt) => excerpt.step === step)
    .map(({ kind, text }) =>
      framed(KINDS.includes(kind) ? kind : "tool", cut(text, Math.max(80, Math.floor(text.length * scale)))),
    );
  return element("step", pieces.join("\n"), ` found n="${step}"`);
}

function renderLookUp({ query, step, excerpts, note }: LookUp, scale: number): string {
  const sought = [query && JSON.stringify(query), step !== null && `step ${step}`]
    .filter(Boolean)
    .join(" in ");
  // The best come first, so a small context keeps a few of them whole sooner than a scrap of each.
  const all = [...new Set(excerpts.map((excerpt) => excerpt.step))];
  const shown = all.slice(0, Math.ceil(all.length * scale));
  const steps = shown.map((number) => renderStep(number, excerpts, (scale * all.length) / shown.length));
  return [inert(`You looked up ${sought || "nothing"}. ${note ?? ""}`.trim()), ...steps].join("\n");
}

/** What a review's look-ups have found so far, in about `scale` of its size. Empty if it has made none. */
export function renderLookUps(lookUps: LookUp[], phase: Phase, scale: number): string {
  if (lookUps.length === 0) return "";
  const step = lookUps.flatMap(({ excerpts }) => excerpts)[0]?.step;
  const left = phase === "review" ? MOST_LOOK_UPS - lookUps.length : 0;
  const advice = [
    step !== undefined &&
      `These are excerpts, and a later step may have changed what they say. A reminder may rest on one: put its step in cites, as in ${citeOfStep(step)}.`,
    phase === "review" && "Nothing else in your earlier replies has taken effect.",
    left > 0 ? `Look-ups left: ${left}.` : "No look-ups are left.",
  ];
  return [...lookUps.map((one) => renderLookUp(one, scale)), advice.filter(Boolean).join(" ")].join("\n\n");
}
