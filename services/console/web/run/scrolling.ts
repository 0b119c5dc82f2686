import { useEffect } from "react";
import { useLinksFollowed } from "../address.ts";
import type { Place } from "./place.ts";

/** Less than this may be the page settling, and not the reader. */
const SCROLLED_PX = 24;

/**
 * Brings the chosen step into view once it is drawn, and again whenever a link is followed. While a run is followed,
 * scrolling up stops that, so that the next step does not take the page from its reader.
 */
export function useScrollToStep({ step, following, view }: Place, drawn: boolean): void {
  const linksFollowed = useLinksFollowed();
  const pane = view.get("pane");
  useEffect(() => {
    const row = drawn && pane !== "bank" && document.getElementById(`step-${step}`);
    if (!row) return;
    row.scrollIntoView({ block: "start" });
    if (!following) {
      // The slider and the navigator's buttons keep the focus, so that the next key goes on from there.
      if (!document.activeElement?.closest("[role=slider], .navigator")) row.focus({ preventScroll: true });
      return;
    }
    const [restingY, restingTop] = [scrollY, row.getBoundingClientRect().top];
    const stopIfScrolledUp = (): void => {
      // The browser scrolls too when something above changes its height, but then the row stays in its place.
      const moved = Math.min(restingY - scrollY, row.getBoundingClientRect().top - restingTop);
      if (moved > SCROLLED_PX) view.set({ step: null }, { replace: true });
    };
    addEventListener("scroll", stopIfScrolledUp);
    return () => removeEventListener("scroll", stopIfScrolledUp);
  }, [drawn, step, pane, following, linksFollowed]);
}
