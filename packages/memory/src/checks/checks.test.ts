import { describe, expect, test } from "vitest";
import { checkSettings } from "../settings.ts";
import { agentWith } from "../testing/drive.ts";
import { calls, fails, given, looks, type Move, runs, talks, viewOf } from "../testing/given.ts";
import { changedBy, checkRuleFor, proposalOf } from "./proposal.ts";

const agent = agentWith({});
const RULE = { checkTool: [], safeTool: [] };
const says = (text: string) => talks(text, "").action;
const refund = (given: object, result = "ok", failed = false) => calls("refund", given, result, failed);

/** The check of the last move, on a view that has been shrunk as a coach's is. */
async function checkOf(task: string, ...moves: Move[]) {
  const view = viewOf(given(task, ...moves.slice(0, -1)));
  const proposal = proposalOf(moves.at(-1).action, [], RULE);
  return agent.check({ ...view, steps: agent.shrink(view) }, proposal, new AbortController().signal);
}
const outcome = async (task: string, ...moves: Move[]) => (await checkOf(task, ...moves)).outcome;

describe("what is proposed", () => {
  const tool = (name: string) => ({ name, description: "", parameters: "", readOnly: null });

  test("a write, with the definitions of the tools that it calls", () => {
    const proposal = proposalOf(refund({}).action, [tool("refund"), tool("get_order")], RULE);
    expect(proposal).toMatchObject({ kind: "write", tools: [{ name: "refund" }] });
    expect(proposalOf(calls("get_order", {}, "").action, [], RULE)).toBeNull();
  });

  test("a command in the text, only where the request declares no tools", () => {
    const reply = says("```bash\ngit push\n```");
    expect(proposalOf(reply, [], RULE)?.kind).toBe("write");
    expect(proposalOf(reply, [tool("bash")], RULE)).toBeNull();
  });

  test.each([
    [says("Done. The server listens on 8443."), "done"],
    [says("I've implemented the parser, and all tests pass."), "done"],
    [calls("submit", {}, "").action, "done"],
    [says("Is the migration done?"), undefined],
    [{ ...runs("ls").action, text: "The fix is complete. Next, the docs." }, undefined],
  ])("%j as %s", (action, kind) => expect(proposalOf(action, [], RULE)?.kind).toBe(kind));

  test("a redo has changed the call unless it makes the same one", () => {
    const proposal = proposalOf(refund({ a: 1, b: 2 }).action, [], RULE);
    expect(changedBy(proposal, refund({ b: 2, a: 1 }).action, RULE)).toBe(false);
    expect(changedBy(proposal, refund({ a: 1, b: 3 }).action, RULE)).toBe(true);
    expect(changedBy(proposal, says("Which order?"), RULE)).toBe(true);
  });

  test.each([
    [{}, true, "auto"],
    [{}, false, "never"],
    [{ preset: "paper" }, true, "never"],
    [{ preset: "paper", check: "auto" }, false, "auto"],
    [{ check: "always", arm: "off" }, true, "never"],
    [{ check: "never", byLabel: [{ labels: { team: "a" }, settings: { check: "always" } }] }, true, "always"],
  ])("under %j, waiting %s, the mode is %s", (settings, waits, mode) => {
    const run = { id: "run", labels: { team: "a" } };
    expect(checkRuleFor(checkSettings.parse(settings), run, waits).check).toBe(mode);
  });
});

describe("rules, on a call that was refused", () => {
  const refused = refund({ order: "A-17", amount: 9 }, "Error: the order was paid in cash", true);
  const again = refund({ amount: 9, order: "A-17" });
  const reads = Array.from({ length: 30 }, (_, n) => calls("get_page", { n }, "text ".repeat(100)));

  test("object to its repeat, naming the call and the answer, however long ago that was", async () => {
    const check = await checkOf("Refund A-17.", refused, ...reads, talks("It failed.", "Go on."), again);
    expect(check).toMatchObject({ outcome: "objected", costUsd: 0 });
    expect(check.objection).toContain('`refund {"amount":9,"order":"A-17"}` was withheld and did not run');
    expect(check.objection).toMatch(/refused at step 2.*the order was paid in cash/);
  });

  test("object to a call that keeps the value which was reported missing", async () => {
    const missing = refund({ order: "A-17", amount: 9 }, "Error: order A-17 not found", true);
    expect(await outcome("A-17 or A-18.", missing, refund({ order: "A-17", amount: 5 }))).toBe("objected");
    expect(await outcome("A-17 or A-18.", missing, refund({ order: "A-18", amount: 9 }))).toBe("silent");
  });

  test.each([
    ["other arguments", [refused, refund({ order: "A-17", amount: 5 })]],
    ["a write in between", [refused, calls("set_payment", {}, "ok"), again]],
    ["a success since", [refused, again, again]],
    ["an error that passes", [refund({ order: "A-17", amount: 9 }, "Error: timed out", true), again]],
    ["a command in between", [fails("git push", "error: rejected"), runs("git pull"), runs("git push")]],
  ])("are silent after %s", async (_, moves) =>
    expect(await outcome("Refund A-17.", ...moves)).toBe("silent"),
  );

  test("let it through once a hook has denied it with the objection", async () => {
    const { objection } = await checkOf("Refund A-17.", refused, again);
    const denied = refund({ order: "A-17", amount: 9 }, objection, true);
    expect(await outcome("Refund A-17.", refused, denied, again)).toBe("silent");
  });
});

describe("rules, on an identifier", () => {
  const write = refund({ lines: [{ orderId: "#W-1042" }] });
  const found = calls("list_orders", {}, `${"filler ".repeat(50)}w1042 ${"filler ".repeat(50)}`);
  const bulk = Array.from({ length: 40 }, (_, n) => calls("get_page", { n }, "text ".repeat(1000)));

  test("object if it appears nowhere, also in a long run", async () => {
    expect((await checkOf("Refund W-1024.", write)).objection).toContain("orderId `#W-1042` appears nowhere");
    expect(await outcome("Refund W-1024.", ...bulk, ...looks(20), write)).toBe("objected");
  });

  test.each([
    ["the user gave it, spelled otherwise", [talks("Which?", "w 1042"), write]],
    ["a result that left the window had it", [found, ...looks(30), write]],
    ["a result that is no longer kept had it", [found, ...bulk, write]],
    ["a result was cut", [calls("list_orders", {}, "a\n[… 900 characters cut …]\nb"), ...bulk, write]],
    ["the call creates it", [calls("create_user", { user_id: "u-1234" }, "")]],
    ["the caller makes it up", [refund({ request_id: "r-1234" })]],
    ["it is an amount", [refund({ amount: 12345 })]],
  ])("are silent if %s", async (_, moves) => expect(await outcome("Refund it.", ...moves)).toBe("silent"));

  test("are silent if the run's start is out of sight", async () => {
    const view = viewOf(given("Refund it.", ...looks(3)));
    const proposal = proposalOf(write.action, [], RULE);
    const check = await agent.check(
      { ...view, steps: view.steps.slice(1) },
      proposal,
      new AbortController().signal,
    );
    expect(check.outcome).toBe("silent");
  });
});

test("rules skip a claim of being done, and do not call it silence", async () => {
  expect(await outcome("Fix it.", talks("Done.", ""))).toBe("skipped");
});
