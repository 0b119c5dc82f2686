import { expect, test } from "vitest";
import { exclusionOf } from "./exposure.ts";

/** It lasts from time 10 to time 20. */
const RUN = {
  ...{ arm: "selective", ownLabels: { team: "a", tier: "1" }, startedAt: new Date(10), lastAt: new Date(20) },
  ...{ imported: false, muted: false, withheld: null, neverReviewed: false, delivered: 0 },
};
const switched = (at, mode, label = "") => ({ at: new Date(at), mode, label });

test.each([
  [{}, null],
  [{ imported: true }, "imported"],
  [{ imported: true, arm: "off" }, "imported"],
  [{ imported: true, ownLabels: { arm: "selective" } }, null],
  [{ imported: true, traced: true, ownLabels: { arm: "selective" } }, "observed only"],
  [{ imported: true, traced: true, ownLabels: { arm: "off" } }, null],
  [{ muted: true }, "muted"],
  [{ withheld: "muted" }, "muted"],
  [{ withheld: "shadow" }, "shadow"],
  [{ withheld: "off" }, "mode off"],
  [{ neverReviewed: true }, "memory failed"],
  [{ arm: "off", muted: true, neverReviewed: true }, null],
  [{ arm: "off", delivered: 1 }, "reminded under off"],
])("a run with %j is left out as %s", (facts, reason) => {
  expect(exclusionOf({ ...RUN, ...facts }, [])).toBe(reason);
});

test.each([
  ["shadow from before it began", [switched(5, "shadow")], "shadow"],
  ["shadow that ended before it began", [switched(5, "shadow"), switched(10, "on")], null],
  ["shadow that ended while it ran", [switched(5, "shadow"), switched(15, null)], "shadow"],
  ["a moment of off while it ran", [switched(12, "off"), switched(13, "on")], "mode off"],
  ["shadow after its end", [switched(21, "shadow")], null],
  ["shadow for another team", [switched(5, "shadow", "team=b")], null],
  ["on for its team in a fleet in shadow", [switched(4, "shadow"), switched(5, "on", "team=a")], null],
  ["two labels that disagree", [switched(4, "shadow", "tier=1"), switched(5, "on", "team=a")], "shadow"],
  ["a switch by the arm that a coach gave it", [switched(5, "shadow", "arm=selective")], null],
])("%s", (_name, switches, reason) => {
  expect(exclusionOf(RUN, switches)).toBe(reason);
});

test("a run of the off arm received nothing in shadow too, and so counts", () => {
  expect(exclusionOf({ ...RUN, arm: "off" }, [switched(5, "shadow")])).toBeNull();
});
