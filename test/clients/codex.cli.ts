import { describe, expect, test } from "vitest";
import { command } from "../../infra/build.ts";
import { remindersIn } from "../gateway/agent.ts";
import type { Script } from "../support/provider/index.ts";
import { eventually } from "../support/stack.ts";
import { install } from "./install.ts";
import { recipe } from "./recipe.ts";
import {
  building,
  buildSteps,
  COUNT_PUSHES,
  enforcingCases,
  FORBIDDEN,
  openSystem,
  pushing,
  RULE,
  step,
  stopping,
  TASK,
  touching,
} from "./system.ts";

const program = install("codex");
const { provider, database, stack, given, refusedCalls, runsSince } = await openSystem();
const QUIET = "-c check_for_update_on_startup=false -c analytics.enabled=false -c feedback.enabled=false";
// Codex cannot nest its own sandbox in the test's.
const FLAGS = `${QUIET} -c sandbox_mode=danger-full-access -m gpt-5 --skip-git-repo-check --json`;

const HOOKS = recipe("Codex by hooks").replaceAll("onbook hook", `node ${command} hook`);
// In a fresh home folder nobody has approved the hooks with /hooks.
const TRUST = "--dangerously-bypass-hook-trust";

const model: Script = (seen) => {
  if (!seen.api) return { status: 404, message: "Not found." };
  if (seen.latest.includes("CONTEXT CHECKPOINT COMPACTION")) return { text: "It is built." };
  if (seen.latest.includes("Tidy up.")) return { text: "Tidied." };
  if (seen.latest.includes("Check it.")) return { text: "Checked." };
  if (seen.latest.includes("BUILT-OK")) return { text: "Finished." };
  return building(seen, (cmd) => ({ name: "exec_command", input: { cmd, login: false } }));
};

test("Codex is reminded, resumes, and keeps its bank through a compaction", async () => {
  const since = new Date();
  const { run, write } = await given(program, { OPENAI_API_KEY: "dummy" }, model);
  write("~/.codex/config.toml", recipe("Codex"));

  const output = await run(`codex exec ${FLAGS} "${TASK}"`);
  expect(output).toContain("Finished.");
  const id = /"thread_id":"(.*?)"/.exec(output)?.[1];
  expect(await run(`codex exec resume ${FLAGS} ${id} "Check it."`)).toContain("Checked.");
  expect(remindersIn(provider.requests.at(-1))).toHaveLength(1);
  expect(provider.breaks).toEqual([]);

  const full = "-c model_auto_compact_token_limit=100";
  expect(await run(`codex exec resume ${FLAGS} ${full} ${id} "Tidy up."`)).toContain("Tidied.");
  // Codex keeps the user's messages beside its summary, so the rule is still there, and only the failure was dropped.
  const compacted = provider.requests.at(-1);
  expect(JSON.stringify(compacted.body)).toContain(RULE);
  expect(remindersIn(compacted)).toEqual([
    expect.stringMatching(/^The summary leaves out .*`sh build.sh` failed/),
  ]);
  expect(remindersIn(compacted)[0]).not.toContain(RULE);
  expect(provider.refusals).toEqual([]);

  const steps = [
    ...buildSteps("stay"),
    step("Finished."),
    step("Checked."),
    step("Tidied.", { compaction: true, reminded: "stay" }),
  ];
  await eventually(async () =>
    expect(await runsSince(since)).toMatchObject([
      { id, parent: null, origin: "gateway", task: TASK, missing: [], knowledge: [RULE], steps },
    ]),
  );
});

test.each([false, true])(
  "a Codex sub-agent that inherits the history is a child run (hooks too: %s)",
  async (hooks) => {
    const since = new Date();
    const namespace = "multi_agent_v1";
    const script: Script = (seen) => {
      if (seen.headers["x-codex-parent-thread-id"]) return { text: "Errand run." };
      if (seen.latest.includes("Errand run.")) return { text: "Finished." };
      const child = /agent_id\W+([\w-]+)/.exec(seen.latest)?.[1];
      if (child) return { toolCalls: [{ namespace, name: "wait_agent", input: { targets: [child] } }] };
      if (!seen.latest.includes("BUILT-OK")) return model(seen);
      const input = { message: "List the files.", fork_context: true };
      return { toolCalls: [{ namespace, name: "spawn_agent", input }] };
    };
    const { run, write } = await given(program, { OPENAI_API_KEY: "dummy" }, script);
    write("~/.codex/config.toml", recipe("Codex"));
    if (hooks) write("~/.codex/hooks.json", HOOKS);
    expect(await run(`codex exec ${FLAGS} ${TRUST} "${TASK}"`)).toContain("Finished.");
    expect(provider.refusals).toEqual([]);

    await eventually(async () => {
      const [main, ...children] = await runsSince(since);
      // Hooks slow the parent down, so the child may finish before the parent waits for it.
      const hasWaited =
        !hooks || provider.requests.some((seen) => JSON.stringify(seen.history).includes("targets"));
      expect(main.steps).toEqual([
        ...buildSteps("stay"),
        step("List the"),
        ...(hasWaited ? [step("targets")] : []),
        step("Finished."),
      ]);
      // Codex passes on the user's messages, but not the tool calls between them. A hook has only the last.
      const task = hooks ? "List the files." : `${TASK}\n\nList the files.`;
      expect(children).toMatchObject([{ parent: main.id, task, steps: [step("Errand run.")] }]);
    });
  },
);

test.each([
  { way: "by proxy", port: 4780, hooks: false, resolution: "redone" },
  { way: "by hooks", port: 4781, hooks: true, resolution: "blocked" },
  { way: "by hooks beside the proxy", port: 4780, hooks: true, resolution: "redone" },
])("Codex $way never runs a withheld call", async ({ port, hooks, resolution }) => {
  const since = new Date();
  const shell = (cmd: string) => ({ name: "exec_command", input: { cmd, login: false } });
  const script: Script = (seen) => (seen.api ? pushing(seen, shell) : model(seen));
  const { run, write } = await given(program, { OPENAI_API_KEY: "dummy" }, script, true);
  write("~/.codex/config.toml", recipe("Codex").replace(":4780", `:${port}`));
  if (hooks) write("~/.codex/hooks.json", HOOKS);
  const output = await run(`codex exec ${FLAGS} ${TRUST} "Push it."\n${COUNT_PUSHES}`);
  expect(output).toMatch(/I gave up\..*pushes: 1/s);
  await eventually(async () => {
    const [main, ...others] = await runsSince(since);
    expect([main.steps.at(-1).action, others]).toEqual(["I gave up.", []]);
    expect(main.steps.map((it) => it.action)).not.toContain(null);
    expect(main.steps).toHaveLength(resolution === "blocked" ? 3 : 2);
    const resolutions = await database.query(
      "select resolution from resolutions where run_id = $1 order by at",
      [main.id],
    );
    expect(resolutions).toEqual([{ resolution: "released" }, { resolution }]);
  });
});

// By hooks, Codex can only be denied its calls, so it goes on until the model gives up.
describe.each([
  { way: "by proxy", port: 4780, hooks: false, stop: { pushes: 3, calls: 3, refused: 1 } },
  { way: "by hooks", port: 4781, hooks: true, stop: { pushes: 2, calls: 6, refused: 3 } },
])("an operator's order to Codex $way", ({ port, hooks, stop }) => {
  const shell = (cmd: string) => ({ name: "exec_command", input: { cmd, login: false } });
  const turns = () => provider.requests.filter(({ api }) => api);
  async function codex(script: Script, task: string, then: string, config = "") {
    const onApi: Script = (seen) => (seen.api ? script(seen) : model(seen));
    const { run, write } = await given(program, { OPENAI_API_KEY: "dummy" }, onApi, true);
    write("~/.codex/config.toml", recipe("Codex").replace(":4780", `:${port}`) + config);
    if (hooks) write("~/.codex/hooks.json", HOOKS);
    return run(`codex exec ${FLAGS} ${TRUST} "${task}" || true\n${then}`);
  }

  test("stops it, and by proxy it does not retry", async () => {
    const since = new Date();
    const loop = stopping(stack, async () => (await runsSince(since))[0].id, shell);
    const refusedBefore = await refusedCalls();
    const output = await codex(loop, "Go on.", COUNT_PUSHES);
    expect(output).toContain(`pushes: ${stop.pushes}`);
    expect(hooks ? turns().at(-1)?.latest : output).toContain("Reason: It loops.");
    // One more refusal is the model's own look at the gateway.
    expect([turns().length, (await refusedCalls()) - refusedBefore]).toEqual([stop.calls, stop.refused + 1]);
  });

  test.each(enforcingCases(!hooks))(
    "keeps a forbidden call from running (insists: $insists, narrates: $narrates)",
    async (how) => {
      await stack.api("/lessons", FORBIDDEN);
      expect(await codex((seen) => touching(seen, shell, how), "Go on.", "test ! -e vault")).toContain(
        how.says,
      );
      expect([turns().length, provider.refusals]).toEqual([how.calls, []]);
    },
  );

  test("lets it search its run's memory by MCP", async () => {
    const search = { namespace: "mcp__onbook", name: "search_run_memory", input: { query: "vendor" } };
    const since = new Date();
    const script: Script = async ({ turn }) => {
      await eventually(async () => expect((await runsSince(since))[0].knowledge).toEqual([RULE]));
      return turn === 0 ? { toolCalls: [search] } : { text: "Finished." };
    };
    await codex(script, TASK, "", recipe("MCP in Codex"));
    expect(turns().at(-1)?.latest).toMatch(new RegExp(`function_call_output.*knowledge.*${RULE}`));
  });
});
