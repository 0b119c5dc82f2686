import { useRef, useState } from "react";
import { useView, type View } from "../address.ts";
import type { Shape } from "../api.ts";

export const PAGE_STEPS = 40;
/** A page begins this many steps early, so that its first step is never without its past. */
const LEAD_IN = 3;
/** A page that was the last when it was opened takes in new steps, up to this many in all. */
const MOST_ON_A_PAGE = 200;

/** Where in a run the reader is. All of it comes from the address. */
export interface Place {
  run: Shape<"run">;
  view: View;
  /** The generation shown, and a second one where two are compared. */
  generations: string[];
  /** The step that the timeline marks. With `step=last` in the address, it moves on as steps arrive. */
  step: number | undefined;
  /** Whether the page moves on to each new step of a live run. */
  following: boolean;
  /** The step after which the bank is shown. Undefined for the bank as it stands. */
  at: number | undefined;
  entry: string | undefined;
  page: number;
  /** The steps on this page. */
  range: { from: number; limit: number };
  /** The address of a step, with the bank as it stood then. */
  stepHref(step: number): string;
}

const pageOf = (step: number): number => Math.max(1, Math.ceil(step / PAGE_STEPS));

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
  const atLast = view.get("step") === "last";
  const step = atLast ? run.observed || undefined : stepIn("step");
  const live = !run.endedAt && !run.imported;
  const lastPage = pageOf(run.observed);
  // Without a step in the address the page stays where it was opened, or where following stopped.
  const restingPage = useRef(live ? lastPage : 1);
  if (atLast) restingPage.current = lastPage;
  const page = step === undefined ? restingPage.current : pageOf(step);
  const [opened, setOpened] = useState({ page, wasLast: page === lastPage });
  if (opened.page !== page) setOpened({ page, wasLast: page === lastPage });
  const from = Math.max(1, (page - 1) * PAGE_STEPS + 1 - LEAD_IN);
  const lastToShow = opened.wasLast ? Math.min(lastPage * PAGE_STEPS, from + MOST_ON_A_PAGE - 1) : 0;
  const last = Math.max(page * PAGE_STEPS, lastToShow);
  return {
    ...{ run, view, step, page, following: atLast && live },
    generations: [...new Set([known("generation") ?? "live", ...[known("compare") ?? []].flat()])],
    at: view.get("at") === "now" ? undefined : (stepIn("at") ?? stepIn("step")),
    entry: view.get("entry"),
    range: { from, limit: last - from + 1 },
    stepHref: (to) => view.href({ step: to, at: null, entry: null, pane: null }),
  };
}
