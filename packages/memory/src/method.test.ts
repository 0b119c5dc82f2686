import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { estimate } from "./estimate.ts";
import { memorySettings } from "./settings.ts";
import { agentWith, drive } from "./testing/drive.ts";
import { given, looks } from "./testing/given.ts";

const run = (id: string, labels = {}) => ({ id, task: "", policy: null, labels });
const served = { memoryModel: "anthropic:claude-sonnet-4-6", memoryUrl: "http://127.0.0.1:9" };

function fileWith(name: string, text: string) {
  const folder = mkdtempSync(join(tmpdir(), "onbook-memory-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), text);
  return { folder, file: join(folder, name) };
}

test("a split is stable, follows its weights, and yields to a label", () => {
  const byLabel = [{ labels: { team: "a" }, settings: { arm: "advisor" } }];
  const one = agentWith({ split: { selective: 3, off: 1 }, byLabel });
  const other = agentWith({ split: '{"off":1,"selective":3}' });
  const arms = (agent: typeof one) =>
    Array.from({ length: 2000 }, (_, n) => agent.settingsFor(run(`r${n}`)).arm);
  expect(arms(one)).toEqual(arms(other));
  expect(arms(one).filter((arm) => arm === "off").length / 2000).toBeCloseTo(0.25, 1);
  expect(one.settingsFor(run("r1", { team: "a" })).arm).toBe("advisor");
});

test("the default is Anthropic's model with a key and rules without, and the start-up lines say so", () => {
  expect(agentWith({}).describe()[0]).toMatch(/^memory model: rules .*ANTHROPIC_API_KEY is not set/);
  expect(agentWith({ runUsd: 2 }, { env: { ANTHROPIC_API_KEY: "dummy" } }).describe()).toEqual([
    expect.stringMatching(/^memory model: anthropic:claude-/),
    "preset: lean, arm selective, reviewing on cues and at least every 8 steps",
    "lessons: those that are learned wait for approval (see --lessons)",
    "budget: 50,000,000 tokens and $100 a day, $2 a run",
    "rate limit: 2,000,000 tokens a minute",
  ]);
  expect(() => agentWith({ memoryModel: "anthropic:x" })).toThrow("needs ANTHROPIC_API_KEY");
});

test("a user's prompt has its own version, whichever way its file was saved", () => {
  const version = (text?: string) =>
    agentWith({ ...served, prompts: text && fileWith("review.md", text).folder }).settingsFor(run("r"))
      .promptVersion;
  expect(version()).toMatch(/^lean-/);
  expect(version("Be brief.\nBe kind.")).toMatch(/^custom-/);
  expect(version("\ufeffBe brief.\r\nBe kind.\r\n")).toBe(version("Be brief.\nBe kind."));
  expect(version("Be long.")).not.toBe(version("Be brief."));
});

test("a replay opens no file and lifts no budget", () => {
  const { folder, file } = fileWith("review.md", "secret");
  const agent = agentWith({});
  expect(() => agent.with({ prompts: folder })).toThrow("cannot be used");
  expect(() => agent.with({ memoryModel: `recorded:${file}` })).toThrow("that the coach was started with");
  expect(() => agent.with({ memoryUrl: "http://127.0.0.1:9/other#" })).toThrow(
    "no password, query or fragment",
  );
  expect(() => agent.with({ dailyUsd: 1e9 })).toThrow("dailyUsd");
  expect(agent.with({ arm: "always" }).settingsFor(run("r")).arm).toBe("always");
});

test("a recording keeps its ids, and a step that it lacks is skipped", async () => {
  const reviews = [
    {
      after_step_id: 1,
      edits: [{ tool: "memory_save_knowledge", id: "Ab1", content: "Port 22." }],
      reminder: null,
    },
    { after_step_id: 3, edits: [{ tool: "memory_delete", id: "nope" }], reminder: "Mind the port." },
  ];
  const { file } = fileWith("reviews.json", `\ufeff${JSON.stringify({ reviews })}`);
  const played = await drive(agentWith({ memoryModel: `recorded:${file}` }), given("Task.", ...looks(3)));
  expect(played.reviews.map(({ verdict }) => verdict)).toEqual(["silent", "skipped", "reminded", "skipped"]);
  expect(played.reviews[2]?.rejectedEdits).toEqual(['memory_delete: there is no entry "nope"']);
  expect(played.bank.knowledge).toMatchObject([{ id: "Ab1", content: "Port 22." }]);
});

test("a bad recording is refused at the start, with the place", () => {
  const { file } = fileWith("reviews.json", '{"reviews":[{"after_step_id":"one"}]}');
  expect(() => agentWith({ memoryModel: `recorded:${file}` })).toThrow("reviews[0].after_step_id");
});

test("an estimate follows the schedule, and an unknown price is not zero", () => {
  const { run: own, steps } = given("Task.", ...looks(16));
  const of = (settings: object) => estimate(memorySettings.parse(settings), {}, own, steps);
  expect([of(served).reviews, of({ ...served, preset: "paper" }).reviews]).toEqual([3, 17]);
  expect(of(served).usd).toBeGreaterThan((of(served).tokens * 3) / 1e6);
  expect(of({ memoryModel: "openai:mine" }).usd).toBeNull();
  expect(of({})).toEqual({ reviews: 0, tokens: 0, usd: 0 });
});
