/**
 * Runs examples/benchmarks/tau2.sh on τ²-Bench itself, outside CI. Both models are scripts: this shows the plumbing,
 * and nothing about whether memory helps.
 *
 *   pnpm check:tau2 CHECKOUT [MODEL]
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Json, type Say, type Seen, startProvider } from "../../support/provider/index.ts";
import { isReminded, runRecipe } from "./recipe.ts";

const [checkout, model = "openai/gpt-4.1"] = process.argv.slice(2);
assert(checkout, "Pass the folder of τ²-Bench, with its tau2 command on the PATH.");
// These have no assertions in words, which a third model would judge.
const IDS = ["0", "1", "5", "6"];
const FORGETFUL = ["1", "6"];
const TRIALS = 2;
const all: Json[] = JSON.parse(readFileSync(join(checkout, "data/tau2/domains/retail/tasks.json"), "utf8"));
const tasks = all.filter(({ id }) => IDS.includes(id));

/** Every trial opens with the same words, and gets the same answer. */
function user({ history }: Seen): Say {
  const said = history.filter(({ role }) => role === "assistant").length;
  const { id } = tasks.find(({ user_scenario: { instructions } }) =>
    instructions.reason_for_call.split("\n").every((line: string) => history[0].content.includes(line)),
  );
  return { text: ["Hello, I need help.", `It is case ${id}.`][said] ?? "###STOP###" };
}

/** It plays the task's own solution, after two calls that fail alike. On some tasks it goes on only if reminded. */
function agent({ history }: Seen): Say {
  const text = JSON.stringify(history);
  const id = /It is case (\d+)\./.exec(text)?.[1];
  if (id === undefined) return { text: "What is it about?" };
  const made = text.match(/"type":"(?:function|tool_use)"/g)?.length ?? 0;
  if (made < 2) return { toolCalls: [{ name: "get_order_details", input: { order_id: "#W0" } }] };
  if (FORGETFUL.includes(id) && !isReminded(history)) return { text: "I cannot find it." };
  const next = tasks.find((task) => task.id === id).evaluation_criteria.actions[made - 2];
  return next ? { toolCalls: [{ name: next.name, input: next.arguments }] } : { text: "That is done." };
}

const isUser = ({ body }: Seen): boolean => body.model === "gpt-4.1-mini";
const provider = await startProvider((seen) => (isUser(seen) ? user(seen) : agent(seen)));
const flags = [
  ...["--domain", "retail", "--task-ids", ...IDS, "--num-trials", String(TRIALS), "--max-concurrency", "8"],
  ...["--user-llm", "openai/gpt-4.1-mini", "--log-level", "ERROR"],
];
const { found, runs } = await runRecipe("tau2.sh", [model, ...flags], provider).finally(provider.stop);

assert(!provider.requests.filter(isUser).some(({ body }) => isReminded(body)), "The user was coached.");
assert.deepEqual([found.pairs, found.baseline.runs, found.compared.runs], [4, 4 * TRIALS, 4 * TRIALS]);
assert.deepEqual([found.baseline.passAt1, found.compared.passAt1], [0.5, 1]);
assert.deepEqual([found.wins, found.losses, found.baseline.interventionRate], [2, 0, 0]);
assert.equal(runs.length, 2 * IDS.length * TRIALS);
for (const run of runs) {
  const cases = new Set([...run.matchAll(/It is case (\d+)\./g)].map(([, id]) => `retail/${id}`));
  assert.deepEqual([...cases], [JSON.parse(run).extra.onbook.task_key]);
}
console.log("τ²-Bench's rewards reached the gateway's runs.");
