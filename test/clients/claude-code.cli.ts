import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { remindersIn } from "../gateway/agent.ts";
import type { Json, Move, Script, Seen } from "../support/provider/index.ts";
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

const program = install("claude");
const { provider, database, stack, given, refusedCalls, runsSince } = await openSystem();
const ENV = {
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_TELEMETRY: "1",
  // A sub-agent in the background would make the number of the parent's steps depend on timing.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
};
const SUMMARISE = "Respond with plain text only";
const ERRANDS = ["List the files.", "Count the files."];
const bash = (command: string) => ({ name: "Bash", input: { command } });

const model: Script = (seen) => {
  if (!seen.api) return { status: 404, message: "Not found." };
  if (seen.latest.includes(SUMMARISE)) return { text: "<summary>It is built.</summary>" };
  if (seen.tools.length === 0) return { text: "A title" };
  if (seen.headers["x-claude-code-agent-id"]) {
    const command = JSON.stringify(seen.history[0]).includes("Count the") ? "ls | wc -l" : "ls -1";
    return seen.turn === 0 ? { thinking: "Look.", toolCalls: [bash(command)] } : { text: "Errand run." };
  }
  if (seen.latest.includes("Tidy up.")) return { thinking: "Tidy.", text: "Tidied." };
  if (seen.latest.includes("Check it.")) return { thinking: "Check.", text: "Checked." };
  if (seen.latest.includes("Errand run.")) return { thinking: "All done.", text: "Finished." };
  if (!seen.latest.includes("BUILT-OK")) return building(seen, bash);
  const toolCalls = ERRANDS.map((prompt) => ({
    name: "Agent",
    input: { description: "Errand", prompt, subagent_type: "general-purpose" },
  }));
  return { thinking: "Delegate.", toolCalls };
};

/** Model calls go straight to the provider, which has the port after the gateway's. */
const byHooks = `export ANTHROPIC_BASE_URL=http://127.0.0.1:4781
mkdir -p .claude && cat > .claude/settings.json <<'END'\n${recipe("Claude Code by hooks")}END\n`;
const byProxy = recipe("Claude Code by proxy");

describe.each([
  { way: "by proxy", setup: byProxy, origin: "gateway", placement: "stay", ended: null },
  {
    way: "by proxy, without hint headers",
    setup: `${byProxy}unset CLAUDE_CODE_GATEWAY_HINT_HEADERS\n`,
    origin: "gateway",
    placement: "stay",
    ended: null,
  },
  { way: "by hooks", setup: byHooks, origin: "hook", placement: "hook", ended: "finished" },
])("Claude Code $way", ({ setup, origin, placement, ended }) => {
  test("is reminded, starts sub-agents, resumes, and keeps its bank through a compaction", async () => {
    const [id, since] = [randomUUID(), new Date()];
    const { run } = await given(program, ENV, model, origin === "hook");
    const claude = (prompt: string, flag: string) =>
      run(`${setup}claude -p "${prompt}" ${flag} ${id} --allowedTools Bash`);

    expect(await claude(TASK, "--session-id")).toContain("Finished.");
    expect(await claude("Check it.", "--resume")).toContain("Checked.");
    expect(remindersIn(provider.requests.at(-1))).toHaveLength(1);
    expect([provider.refusals, provider.breaks]).toEqual([[], []]);

    await claude("/compact", "--resume");
    expect(await claude("Tidy up.", "--resume")).toContain("Tidied.");
    expect(remindersIn(provider.requests.at(-1))).toEqual([expect.stringContaining(RULE)]);
    // With or without Onbook, Claude Code keeps the last reply after its summary, and retries without its thinking.
    expect(
      provider.refusals.filter((why) => !why.startsWith("messages.2.content.0: Invalid `signature`")),
    ).toEqual([]);

    await eventually(async () => {
      const [main, ...children] = await runsSince(since);
      expect(main).toEqual({
        ...{ id, parent: null, origin, task: TASK, missing: [], ended, knowledge: [RULE] },
        steps: [
          ...buildSteps(placement),
          step("Errand"),
          step("Finished."),
          step("Checked."),
          step("Tidied.", { compaction: true, reminded: placement }),
        ],
      });
      const child = { parent: id, origin, missing: [], ended, knowledge: [] };
      expect(children.sort((a, b) => b.task.localeCompare(a.task))).toMatchObject([
        { ...child, task: ERRANDS[0], steps: [step("ls -1"), step("Errand run.")] },
        { ...child, task: ERRANDS[1], steps: [step("wc -l"), step("Errand run.")] },
      ]);
    });
  });

  test("is told its rule again after it compacts in the middle of a turn", async () => {
    const [id, since] = [randomUUID(), new Date()];
    const moves: Move[] = [
      { toolCalls: [bash("echo one")] },
      { toolCalls: [bash("echo two")] },
      { status: 400, message: "prompt is too long: 1100000 tokens > 1000000 maximum" },
      { toolCalls: [bash("echo three")] },
      { text: "Finished." },
    ];
    const isTurn = (seen: Seen) => seen.tools.length > 0 && !seen.latest.includes(SUMMARISE);
    const script: Script = (seen) => (isTurn(seen) && moves.shift()) || model(seen);
    const { run } = await given(program, ENV, script, origin === "hook");
    expect(await run(`${setup}claude -p "${TASK}" --session-id ${id} --allowedTools Bash`)).toContain(
      "Finished.",
    );

    const [first, second] = provider.requests.filter(isTurn).slice(-2).map(remindersIn);
    const reminder = [expect.stringContaining(RULE)];
    expect([first, second]).toEqual([origin === "hook" ? [] : reminder, reminder]);
    await eventually(async () => {
      const [main, ...others] = await runsSince(since);
      expect([main.id, main.knowledge, main.missing, others]).toEqual([id, [RULE], [], []]);
      expect(main.steps.filter((it: Json) => it.compaction)).toMatchObject([{ reminded: placement }]);
      expect(main.steps.flatMap((it: Json) => it.action?.match(/one|two|three|Finished/) ?? [])).toEqual([
        "one",
        "two",
        "three",
        "Finished",
      ]);
    });
  });
});

test.each([
  { way: "by proxy", setup: byProxy, resolution: "redone", failed: [false, true] },
  { way: "by hooks", setup: byHooks, resolution: "blocked", failed: [false, true, true] },
  { way: "by hooks beside the proxy", setup: byHooks + byProxy, resolution: "redone", failed: [false, true] },
])("Claude Code $way never runs a withheld call", async ({ setup, resolution, failed }) => {
  const [id, since] = [randomUUID(), new Date()];
  const script: Script = (seen) => (seen.tools.length > 0 ? pushing(seen, bash) : model(seen));
  const { run } = await given(program, ENV, script, true);
  const output = await run(
    `${setup}claude -p "Push it." --session-id ${id} --allowedTools Bash\n${COUNT_PUSHES}`,
  );
  expect(output).toMatch(/I gave up\.\s+pushes: 1/);
  expect(provider.refusals).toEqual([]);
  await eventually(async () => {
    const [main, ...others] = await runsSince(since);
    expect([main.steps.map((it: Json) => it.failed), main.steps.at(-1).action, others]).toEqual([
      failed,
      "I gave up.",
      [],
    ]);
    const resolutions = await database.query(
      "select resolution from resolutions where run_id = $1 order by at",
      [id],
    );
    expect(resolutions).toEqual([{ resolution: "released" }, { resolution }]);
  });
});

test("a call that Claude Code's permissions deny, and a stop that another hook blocks, are recorded", async () => {
  const since = new Date();
  const moves: Move[] = [
    { toolCalls: [bash("touch denied")] },
    { text: "Stopping." },
    { text: "Stopping again." },
  ];
  const script: Script = (seen) => (seen.tools.length > 0 && moves.shift()) || model(seen);
  const { run, write } = await given(program, ENV, script, true);
  const blockOnce = "test -f blocked || { touch blocked; echo 'Go on.' >&2; exit 2; }";
  write(
    "~/.claude/settings.json",
    JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: blockOnce }] }] } }),
  );
  await run(`${byHooks}claude -p "Touch it." --disallowedTools "Bash(touch *)"`);
  const steps = [step("touch denied"), step("Stopping.", { failed: true }), step("Stopping again.")];
  await eventually(async () => expect(await runsSince(since)).toMatchObject([{ steps }]));
});

test("Claude Code finishes its task when nothing answers its hooks", async () => {
  const script: Script = ({ turn }) =>
    turn === 0 ? { toolCalls: [bash("sh build.sh")] } : { text: "Finished." };
  const { run } = await given(program, ENV, script, true);
  const setup = byHooks.replaceAll(":4780/", ":4782/");
  expect(await run(`${setup}claude -p "${TASK}" --allowedTools Bash`)).toContain("Finished.");
});

test("a model call that fails for good is recorded by hooks as an error", async () => {
  const id = randomUUID();
  const { run } = await given(program, ENV, () => ({ status: 400, message: "No such model." }), true);
  await expect(run(`${byHooks}claude -p "${TASK}" --session-id ${id}`)).rejects.toThrow("No such model.");
  await eventually(async () =>
    expect(await database.query("select error from actions where run_id = $1", [id])).toEqual([
      { error: expect.stringContaining("No such model.") },
    ]),
  );
});

describe.each([
  { way: "by proxy", setup: byProxy, pushes: 3 },
  { way: "by hooks", setup: byHooks, pushes: 2 },
])("an operator's order to Claude Code $way", ({ setup, pushes }) => {
  const turns = () => provider.requests.filter(({ tools }) => tools.length > 0);

  test("stops it, and it does not retry", async () => {
    const [id, since] = [randomUUID(), new Date()];
    const loop = stopping(stack, async () => (await runsSince(since))[0].id, bash);
    const { run } = await given(
      program,
      ENV,
      (seen) => (seen.tools.length > 0 ? loop(seen) : model(seen)),
      true,
    );
    const claude = `claude -p "Go on." --session-id ${id} --allowedTools Bash --output-format stream-json --verbose`;
    const refusedBefore = await refusedCalls();
    const output = await run(`${setup}${claude} || true\n${COUNT_PUSHES}`);
    expect(output).toContain("Reason: It loops.");
    expect(output).toContain(`pushes: ${pushes}`);
    expect(turns()).toHaveLength(3);
    // One of these is the model's own look at the gateway.
    expect((await refusedCalls()) - refusedBefore).toBe(2);
  });

  test.each(enforcingCases(setup === byProxy))(
    "keeps a forbidden call from running (insists: $insists, narrates: $narrates)",
    async (how) => {
      await stack.api("/lessons", FORBIDDEN);
      const script: Script = (seen) => (seen.tools.length > 0 ? touching(seen, bash, how) : model(seen));
      const { run } = await given(program, ENV, script, true);
      expect(await run(`${setup}claude -p "Go on." --allowedTools Bash || true\ntest ! -e vault`)).toContain(
        how.says,
      );
      expect([turns().length, provider.refusals]).toEqual([how.calls, []]);
    },
  );

  test("lets it search its run's memory by MCP", async () => {
    const search = { name: "mcp__onbook__search_run_memory", input: { query: "vendor" } };
    const since = new Date();
    const script: Script = async (seen) => {
      if (seen.tools.length === 0) return model(seen);
      await eventually(async () => expect((await runsSince(since))[0].knowledge).toEqual([RULE]));
      return seen.turn === 0 ? { toolCalls: [search] } : { text: "Finished." };
    };
    const { run } = await given(program, ENV, script, true);
    await run(`${setup}${recipe("MCP in Claude Code")}claude -p "${TASK}" --allowedTools mcp__onbook`);
    expect(turns().at(-1)?.latest).toMatch(new RegExp(`tool_result.*knowledge.*${RULE}`));
  });
});
