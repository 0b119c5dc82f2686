import fc from "fast-check";
import { test } from "vitest";
import { TARGETS } from "./targets.ts";

// A few cases of each, so that `pnpm fuzz` keeps working. What it has found is tested beside the parsers.
test.each(Object.keys(TARGETS))("%s", (name) => fc.assert(TARGETS[name], { seed: 1, numRuns: 20 }));

test("a damaged message of an AWS stream does not repeat those before it", () => {
  const said = { text: "Said: .", toolCalls: [] };
  const change = { at: 747_789, from: 0, how: "replace", value: null };
  const examples = [["converse", said, [change], [[44_296, 2, Uint8Array.of()]], [336_825]]];
  return fc.assert(TARGETS["damaged-streams"], { numRuns: 1, examples });
});
