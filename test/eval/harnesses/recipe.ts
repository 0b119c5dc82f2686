import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { command } from "../../../infra/build.ts";
import type { Json, Provider } from "../../support/provider/index.ts";
import { withOnbook } from "../embedded.ts";

export const scratch = (): string => mkdtempSync(join(tmpdir(), "onbook-harness-"));
export const isReminded = (history: Json): boolean => JSON.stringify(history).includes("<onbook-memory>");

/** Runs a recipe with `rules` as the memory agent and every model on loopback, and returns its comparison and runs as ATIF. */
export async function runRecipe(
  name: string,
  args: string[],
  provider: Provider,
  env: object = {},
): Promise<{ found: Json; runs: string[] }> {
  const out = scratch();
  const recipe = spawn(join(import.meta.dirname, "../../../examples/benchmarks", name), args, {
    cwd: out,
    stdio: "inherit",
    env: {
      ...{ PATH: process.env.PATH, HOME: out, OUT: out, ONBOOK: `${process.execPath} ${command}` },
      ...{
        ONBOOK_MEMORY_MODEL: "rules",
        ONBOOK_OPENAI_UPSTREAM: provider.url,
        ONBOOK_GEMINI_UPSTREAM: provider.url,
        ONBOOK_ANTHROPIC_UPSTREAM: provider.url,
      },
      ...{ OPENAI_API_KEY: "dummy", ANTHROPIC_API_KEY: "dummy", LITELLM_LOCAL_MODEL_COST_MAP: "True" },
      LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
      ...{ OPENAI_BASE_URL: `${provider.url}/v1`, ANTHROPIC_BASE_URL: provider.url },
      ...env,
    },
  });
  const [code] = await once(recipe, "close");
  console.log(`The results are in ${out}.`);
  assert.equal(code, 0);
  assert.deepEqual(provider.refusals, []);
  const { comparisons, leftOut } = JSON.parse(readFileSync(join(out, "eval.json"), "utf8"));
  assert.deepEqual(leftOut, []);
  const lines = await withOnbook(join(out, "data"), [], (onbook) => onbook("export"));
  return { found: comparisons[0], runs: lines.trim().split("\n") };
}
