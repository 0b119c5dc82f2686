import { expect, test } from "vitest";
import { agentKindOf } from "./agent-kind.ts";

const kind = (policy: string | null, labels: Record<string, string> = {}): string =>
  agentKindOf({ policy, labels });

test("prompts that differ by a date, a path or a version are one kind of agent", () => {
  const prompt = (today: string, folder: string): string =>
    `You are a coding agent. Today is ${today}. You work in ${folder} and never push.`;
  expect(kind(prompt("Monday, 3 March 2025, 9:15 am EST", "/home/ann/shop"))).toBe(
    kind(prompt("2026-11-20T22:00:00Z", "C:\\Users\\bob\\api")),
  );
});

test("what a long prompt ends with does not change its kind", () => {
  const opening = "Follow the rules of the house with care. ".repeat(40);
  expect(kind(`${opening} Branch: main`)).toBe(kind(`${opening} Branch: fix-login, with changes`));
});

test("other instructions are another kind", () => {
  expect(kind("You are the Billing agent.")).not.toBe(kind("You are the Refund agent."));
  expect(kind("你是客服。今天是2025年3月3日。")).not.toBe(kind("你是程序员。今天是2025年3月3日。"));
  expect(kind("你是客服。今天是2025年3月3日。")).toBe(kind("你是客服。今天是2026年1月9日。"));
});

test("a label overrides the prompt", () => {
  expect(kind("You are helping Ann.", { agent: "support" })).toBe("support");
  expect(kind(null, { agent: "worker-17", "agent-kind": "worker" })).toBe("worker");
  expect(kind(null)).toBe("no-prompt");
});
