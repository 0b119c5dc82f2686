import type { MemoryContext, Review, View } from "@onbook/memory";
import { expect, onTestFinished } from "vitest";
import { type Answer, type MemoryModel, type Script, startMemoryModel } from "../support/memory-model.ts";
import { agentWith, fails, given, viewOf } from "./drive.ts";

export const VIEW: View = viewOf(
  given("Serve the site on port 8443.", fails("nginx -t", "error: no certificate")),
);

export const save = (content: string, more: object = {}): NonNullable<Answer["calls"]>[number] => ({
  name: "memory_save_knowledge",
  arguments: { content, ...more },
});

/** Gives these answers in turn, and the last one from then on. */
export function inTurn(...answers: Answer[]): Script {
  return () => (answers.length > 1 ? answers.shift() : answers[0]) as Answer;
}

/** A memory agent on a scripted model that lasts for one test, which fails if a request broke a provider's rule. */
export async function scripted(script: Script, settings: object = {}, context: Partial<MemoryContext> = {}) {
  const model: MemoryModel = await startMemoryModel(script);
  onTestFinished(async () => {
    await model.close();
    expect(model.violations).toEqual([]);
  });
  const all = { memoryModel: "anthropic:claude-sonnet-4-6", memoryUrl: model.url, ...settings };
  const agent = agentWith(all, context);
  const review = (view: Partial<View> = {}, signal = new AbortController().signal): Promise<Review> =>
    agent.review({ ...VIEW, ...view }, signal);
  return { model, agent, review, settings: all };
}
