import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { startProvider } from "../support/provider/index.ts";
import { eventually, MODES, Stack } from "../support/stack.ts";
import { DEFAULT_URL, recipe } from "./recipe.ts";
import { flagsFor } from "./system.ts";

const provider = await startProvider();
const stack = new Stack(MODES.at(-1) ?? "embedded");
afterAll(() => Promise.all([stack.stop(), provider.stop()]));
await stack.start("up", flagsFor(provider.url));

const NODE = [process.execPath, "--input-type=module", "-e"] as const;
const env = {
  PATH: process.env.PATH,
  ANTHROPIC_API_KEY: "dummy",
  OPENAI_API_KEY: "dummy",
  // A recipe that lost its base URL must fail, not call the provider.
  ANTHROPIC_BASE_URL: "http://127.0.0.1:1",
  OPENAI_BASE_URL: "http://127.0.0.1:1",
};

/** Runs a recipe, and returns what it printed and a way to read the runs that it made. */
async function follow(heading: string, [program, ...flags]: readonly [string, ...string[]]) {
  const list = async (): Promise<{ id: string }[]> => (await stack.api("/runs")).runs;
  const earlier = new Set((await list()).map(({ id }) => id));
  const code = recipe(heading).replaceAll(DEFAULT_URL, stack.gatewayUrl);
  const { stdout } = await promisify(execFile)(program, [...flags, code], { env });
  return { stdout, runs: async () => (await list()).filter(({ id }) => !earlier.has(id)) };
}

test.each(["Anthropic SDK", "OpenAI SDK", "Vercel AI SDK"])(
  "the recipe for the %s makes a run",
  async (heading) => {
    const { runs } = await follow(heading, NODE);
    await eventually(async () =>
      expect(await runs()).toMatchObject([{ title: "Build the project.", steps: 1 }]),
    );
  },
);

test.each([
  ["curl", ["sh", "-ec"]],
  ["Typed client", NODE],
] as const)("the recipe under %s is reminded, ends its run and scores it", async (heading, command) => {
  const { stdout, runs } = await follow(heading, command);
  expect(stdout.match(/failed the same way \d times/g)).toEqual(["failed the same way 2 times"]);
  const run = { title: "Build the project.", origin: "api", steps: 3, reward: 0, endReason: "finished" };
  await eventually(async () => expect(await runs()).toMatchObject([run]));
});
