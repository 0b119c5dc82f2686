import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { playBack, startMemoryModel } from "../support/memory-model.ts";
import { runs } from "../support/runs.ts";
import { MODES, Stack } from "../support/stack.ts";

async function importedBank(stack: Stack, file: string) {
  await stack.cli("import", file, "--yes");
  const [{ id }] = JSON.parse(await stack.cli("import", file, "--dry-run", "--json")).runs;
  const { status, knowledge, procedural } = JSON.parse(await stack.cli("bank", id, "--json"));
  const bare = (entries) => entries.map(({ id, content }) => ({ id, content }));
  return { status, knowledge: bare(knowledge), procedural: bare(procedural) };
}

const reminders = async (stack: Stack) =>
  JSON.parse(await stack.cli("runs", "--json")).runs.reduce((sum, run) => sum + run.reminded, 0);
const published = (folder: string) => JSON.parse(readFileSync(join(folder, "reviews.json"), "utf8"));

async function throughAnthropic(stack: Stack, folder: string) {
  const model = await startMemoryModel(playBack(join(folder, "reviews.json")));
  onTestFinished(model.close);
  const flags = [
    "--memory-model",
    "anthropic:claude-opus-4-6",
    "--memory-url",
    model.url,
    "--preset",
    "paper",
  ];
  await stack.start("up", flags, { ANTHROPIC_API_KEY: "dummy" });
  const bank = await importedBank(stack, join(folder, "coached.atif.json"));
  expect(model.violations).toEqual([]);
  return bank;
}

/** A small run in the published layout, so that the path is tested where the published ones are absent. */
function writeRecording(folder: string) {
  const agent = (step_id: number, command: string, content: string) => ({
    ...{ step_id, source: "agent", message: `Running ${command}` },
    tool_calls: [{ tool_call_id: `c${step_id}`, function_name: "bash", arguments: { command } }],
    observation: { results: [{ source_call_id: `c${step_id}`, content }] },
  });
  const steps = [
    { step_id: 1, source: "user", message: "Sort it." },
    agent(2, "ls", "a.txt"),
    agent(3, "sort", "b"),
  ];
  const trajectory = {
    schema_version: "ATIF-v1.6",
    session_id: "small",
    agent: { name: "a", version: "1" },
    steps,
  };
  const edit = (tool: string, id?: string, content?: string) => ({ tool: `memory_${tool}`, id, content });
  const reviews = [
    {
      after_step_id: 1,
      edits: [edit("save_knowledge", "k1", "Sort"), edit("update_status", undefined, "Begun")],
      reminder: null,
    },
    {
      after_step_id: 2,
      edits: [edit("save_procedural", "p1", "ls works"), edit("delete", "k1")],
      reminder: "Use a.txt.",
    },
  ];
  writeFileSync(join(folder, "coached.atif.json"), JSON.stringify(trajectory));
  writeFileSync(join(folder, "reviews.json"), JSON.stringify({ model: "m", reviews }));
  return { status: "Begun", knowledge: [], procedural: [{ id: "p1", content: "ls works" }] };
}

describe.each(MODES)("%s", (mode) => {
  test("a recording's edits, played back by a model, become the bank", async () => {
    const stack = Stack.forTest(mode);
    const bank = writeRecording(stack.data);
    expect(await throughAnthropic(stack, stack.data)).toEqual(bank);
    expect(await reminders(stack)).toBe(1);
  });

  describe.skipIf(!runs)("the paper's runs", () => {
    const folders = runs ? readdirSync(join(runs, "paper")).map((name) => join(runs, "paper", name)) : [];

    test("end with their published banks, and give 52 reminders", { timeout: 240_000 }, async () => {
      const stack = Stack.forTest(mode);
      expect(folders).toHaveLength(5);
      for (const folder of folders) {
        const up = await stack.start("up", ["--memory-model", `recorded:${join(folder, "reviews.json")}`]);
        expect(await importedBank(stack, join(folder, "coached.atif.json"))).toEqual(
          published(folder).final_bank,
        );
        expect(await up.stop()).toBe(0);
      }
      await stack.start("up");
      expect(await reminders(stack)).toBe(52);
    });

    test("do so through the anthropic back end too", async () => {
      const stack = Stack.forTest(mode);
      const { final_bank, reviews } = published(folders[0]);
      expect(await throughAnthropic(stack, folders[0])).toEqual(final_bank);
      expect(await reminders(stack)).toBe(reviews.filter((review) => review.reminder).length);
    });
  });
});
