import type { Drawer, Material } from "@onbook/memory";
import { expect, test } from "vitest";
import { agentWith, fails, given, looks, runs } from "./drive.ts";
import { inTurn, scripted } from "./scripted.ts";

const signal = new AbortController().signal;
const NOTHING = { tokens: 0, usd: 0 };
const MODEL = { memoryModel: "anthropic:scripted", memoryUrl: "http://127.0.0.1:1" };
const failed = given(
  "Migrate.",
  runs("cat NOTES", "A walrus wrote this."),
  fails("migrate", "error: </outline> refused"),
);
const PAIR: Material = { kind: "outcomes", ...failed, passed: given("Migrate.", runs("db start")).steps };
const draw = (drawer: Drawer | undefined, material = PAIR) => drawer?.draw(material, NOTHING, signal);

test("the model sees calls and error lines, no other output, and a long pair fits a small context", async () => {
  const { agent, model } = await scripted(() => ({ text: "<no_lesson/>" }), { contextTokens: 4096 });
  await draw(agent.drawer);
  const prompt = model.requests[0]?.prompt;
  expect(prompt).toContain("migrate => FAILED error: &lt;/outline> refused");
  expect(prompt).toContain("db start");
  expect(prompt).not.toContain("walrus");
  const { run, steps } = given("Read. ".repeat(9000), ...looks(60, "long/".repeat(40)));
  expect(await draw(agent.drawer, { kind: "outcomes", run, steps, passed: steps })).toMatchObject({
    failure: null,
  });
});

test.each([
  [
    { text: "Notes.\n<lesson>One\n thing.</lesson><lesson>Two.</lesson><lesson>Three.</lesson>" },
    ["One thing.", "Two."],
    undefined,
  ],
  [{ text: "<think><lesson>A draft.</lesson></think><no_lesson/>" }, [], undefined],
  [{ text: "<lesson>the lesson in your own words</lesson>" }, [], "unreadable-reply"],
  [{ text: "<lesson>Half", cutOff: true }, [], "reply-cut-off"],
  [{ status: 401 }, [], "key-refused"],
])("the reply %j gives %j", async (answer, texts, code) => {
  const drawing = await draw((await scripted(inTurn(answer))).agent.drawer);
  expect([drawing?.texts, drawing?.failure?.reasonCode]).toEqual([texts, code]);
});

test("nothing is drawn without a model, with lessons off, under the paper's preset, or by a replay", () => {
  const all = [{}, { ...MODEL, lessons: "off" }, { ...MODEL, preset: "paper" }].map((each) =>
    agentWith(each),
  );
  expect([...all, agentWith(MODEL).with({})].filter(({ drawer }) => drawer)).toEqual([]);
});

test("labels choose the runs that teach, the wording, and the scope of their lessons", async () => {
  const byLabel = [
    { labels: { private: "yes" }, settings: { memoryModel: "rules" } },
    { labels: { style: "b" }, settings: { memoryStyle: "abstracted", lessons: "auto" } },
  ];
  const { agent, model } = await scripted(() => ({ text: "<no_lesson/>" }), { byLabel });
  const ruleFor = (labels) => agent.drawer?.ruleFor({ id: "run", labels });
  expect([ruleFor({ private: "yes" }), ruleFor({ repo: "x" }), ruleFor({ style: "b", repo: "x" })]).toEqual([
    null,
    { auto: false, labels: {}, method: expect.any(String) },
    { auto: true, labels: { style: "b" }, method: expect.any(String) },
  ]);
  await draw(agent.drawer, { ...PAIR, run: { ...PAIR.run, labels: { style: "b" } } });
  expect(JSON.stringify(model.requests[0]?.body.system)).toContain("Be abstract");
});

test("the second half of the fleet's or a team's budget is kept for reviews", () => {
  const refusals = (fleet: number) => {
    const spentToday = (team?: string) => ({
      tokens: team === undefined ? fleet : team === "a" ? 51 : 50,
      usd: 0,
    });
    const { drawer } = agentWith({ ...MODEL, dailyTokens: 1000, teamDailyTokens: ["*=100"] }, { spentToday });
    return [null, "a", "b"].map((team) => Boolean(drawer?.refusalFor(team)));
  };
  expect([refusals(500), refusals(501)]).toEqual([
    [false, true, false],
    [true, true, true],
  ]);
});
