import { useRef } from "react";
import { useView, type View } from "../address.ts";
import type { Shape } from "../api.ts";

export const PAGE_STEPS = 40;
/** A page begins this many steps early, so that its first step is never without its past. */
const LEAD_IN = 3;

/** Where in a run the reader is. All of it comes from the address. */
export interface Place {
  run: Shape<"run">;
  view: View;
  /** The generation shown, and a second one where two are compared. */
  generations: string[];
  /** The step that the timeline marks. With `step=last` in the address, it moves on as steps arrive. */
  step: number | undefined;
  /** The step after which the bank is shown. Undefined for the bank as it stands. */
  at: number | undefined;
  entry: string | undefined;
  page: number;
  /** The steps on this page. */
  range: { from: number; limit: number };
  /** The address of a step, with the bank as it stood then. */
  stepHref(step: number): string;
}

export function usePlace(run: Shape<"run">): Place {
  const view = useView();
  const stepIn = (name: string): number | undefined => {
    const value = Number(view.get(name));
    return Number.isInteger(value) && value > 0 && run.observed > 0
      ? Math.min(value, run.observed)
      : undefined;
  };
  const known = (name: string): string | undefined =>
    run.generations.find((found) => found === view.get(name));
  const step = view.get("step") === "last" ? run.observed || undefined : stepIn("step");
  const live = !run.endedAt && !run.imported;
  // A reader who was following a run when it ended stays at its end.
  const followed = useRef(live);
  followed.current ||= live;
  const page = Math.max(1, Math.ceil((step ?? (followed.current ? run.observed : 1)) / PAGE_STEPS));
  const from = Math.max(1, (page - 1) * PAGE_STEPS + 1 - LEAD_IN);
  return {
    ...{ run, view, step, page },
    generations: [...new Set([known("generation") ?? "live", ...[known("compare") ?? []].flat()])],
    at: view.get("at") === "now" ? undefined : (stepIn("at") ?? stepIn("step")),
    entry: view.get("entry"),
    range: { from, limit: page * PAGE_STEPS - from + 1 },
    stepHref: (to) => view.href({ step: to, at: null, entry: null, pane: null }),
  };
}
