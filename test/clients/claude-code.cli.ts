import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { remindersIn } from "../gateway/agent.ts";
import type { Script } from "../support/provider/index.ts";
import { eventually } from "../support/stack.ts";
import { install } from "./install.ts";
import { recipe } from "./recipe.ts";
import { building, buildSteps, openSystem, RULE, step, TASK } from "./system.ts";

const program = install("claude");
const { provider, given, runsSince } = await openSystem();
const ENV = {
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_TELEMETRY: "1",
  // A sub-agent in the background would make the number of the parent's steps depend on timing.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
};
const ERRANDS = ["List the files.", "Count the files."];
const bash = (command: string) => ({ name: "Bash", input: { command } });

const model: Script = (seen) => {
  if (!seen.api) return { status: 404, message: "Not found." };
  if (seen.latest.includes("Respond with plain text only"))
    return { text: "<summary>It is built.</summary>" };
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
    expect(provider.breaks).toEqual([]);

    await claude("/compact", "--resume");
    expect(await claude("Tidy up.", "--resume")).toContain("Tidied.");
    expect(remindersIn(provider.requests.at(-1))).toEqual([expect.stringContaining(RULE)]);
    expect(provider.refusals).toEqual([]);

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
});

test("Claude Code finishes its task when nothing answers its hooks", async () => {
  const script: Script = ({ turn }) =>
    turn === 0 ? { toolCalls: [bash("sh build.sh")] } : { text: "Finished." };
  const { run } = await given(program, ENV, script, true);
  const setup = byHooks.replaceAll(":4780/", ":4782/");
  expect(await run(`${setup}claude -p "${TASK}" --allowedTools Bash`)).toContain("Finished.");
});
