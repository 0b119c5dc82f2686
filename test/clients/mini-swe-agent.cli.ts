import { expect, test } from "vitest";
import type { Say, Script } from "../support/provider/index.ts";
import { eventually } from "../support/stack.ts";
import { install } from "./install.ts";
import { recipe } from "./recipe.ts";
import { building, buildSteps, openSystem, RULE, step, TASK } from "./system.ts";

const program = install("mini");
const { provider, given, runsSince } = await openSystem();
const ENV = {
  ANTHROPIC_API_KEY: "dummy",
  OPENAI_API_KEY: "dummy",
  MSWEA_CONFIGURED: "true",
  MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT: "1",
  // This release looks for a price function that the pinned LiteLLM no longer exports.
  MSWEA_COST_TRACKING: "ignore_errors",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
};
const SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT";
const bash = (command: string) => ({ name: "bash", input: { command } });

const model: Script = (seen) => {
  const say: Say = seen.latest.includes("BUILT-OK") ? { toolCalls: [bash(SUBMIT)] } : building(seen, bash);
  if (seen.tools.length > 0) return say;
  const [{ command }] = (say.toolCalls ?? []).map(({ input }) => input) as [{ command: string }];
  return { text: `THOUGHT: Go on.\n\n\`\`\`mswea_bash_command\n${command}\n\`\`\`` };
};

test.each([
  ["on Anthropic", "-m anthropic/claude-opus-4-6"],
  ["on OpenAI", "-m openai/gpt-5"],
  ["with commands in text", "-m openai/gpt-5 -c mini_textbased.yaml --model-class litellm_textbased"],
])("mini-swe-agent %s is reminded and finishes", async (_name, flags) => {
  const since = new Date();
  const { run } = await given(program, ENV, model);
  await run(
    `${recipe("mini-swe-agent")}mini ${flags} --yolo --exit-immediately -t "${TASK}"\ntest -f configured`,
  );
  expect([provider.refusals, provider.breaks]).toEqual([[], []]);

  await eventually(async () =>
    expect(await runsSince(since)).toMatchObject([
      {
        ...{ parent: null, origin: "gateway", task: expect.stringContaining(TASK), missing: [] },
        knowledge: expect.arrayContaining([RULE]),
        steps: [...buildSteps("stay"), step(SUBMIT)],
      },
    ]),
  );
});
