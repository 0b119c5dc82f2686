import fc from "fast-check";
import { test } from "vitest";
import { TARGETS } from "./targets.ts";

// A few cases of each, so that `pnpm fuzz` keeps working. What it has found is tested beside the parsers.
test.each(Object.keys(TARGETS))("%s", (name) => fc.assert(TARGETS[name], { seed: 1, numRuns: 20 }));
