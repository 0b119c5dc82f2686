// Fuzzes the parsers. It needs no service, and calls nothing outside its process.
// Usage: pnpm fuzz [TARGET...] [--seed N] [--seconds N] [--path PATH]
import { parseArgs } from "node:util";
import fc from "fast-check";
import { TARGETS } from "./targets.ts";

const MOST_CASES = 1_000_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    seconds: { type: "string", default: "10" },
    path: { type: "string" },
  },
});
const [seed, seconds] = [Number(values.seed), Number(values.seconds)];
const names = positionals.length > 0 ? positionals : Object.keys(TARGETS);
if (!names.every((name) => Object.hasOwn(TARGETS, name)) || !Number.isInteger(seed) || !(seconds > 0)) {
  console.error(
    `Usage: pnpm fuzz [${Object.keys(TARGETS).join("|")}]... [--seed 1] [--seconds 10] [--path PATH]`,
  );
  process.exit(2);
}

for (const name of names) {
  const replay = values.path
    ? { path: values.path, endOnFailure: true, numRuns: 1 }
    : { numRuns: MOST_CASES };
  const result = await fc.check(TARGETS[name], { seed, interruptAfterTimeLimit: seconds * 1000, ...replay });
  console.log(
    `${name}: ${result.numRuns.toLocaleString("en-US")} cases, ${result.failed ? "FAILED" : "passed"}`,
  );
  if (!result.failed) continue;
  process.exitCode = 1;
  console.log(`  input: ${fc.stringify(result.counterexample).slice(0, 2000)}`);
  console.log(
    `  ${String((result.errorInstance as Error | null)?.stack ?? "no case ended in time").slice(0, 2000)}`,
  );
  console.log(`  again: pnpm fuzz ${name} --seed ${seed} --path ${result.counterexamplePath}\n`);
}
