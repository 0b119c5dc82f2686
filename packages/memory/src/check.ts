import { OnbookError } from "@onbook/service";
import type { MemoryContext } from "./agent.ts";
import { configuredMethods, endpointOf, withDefaultModel } from "./fleet.ts";
import { callModel, withReviewDeadline } from "./models/call.ts";
import { readRecording } from "./models/recorded.ts";
import type { Prompt } from "./prompt/prompt.ts";
import { toolsFor } from "./prompt/tools.ts";
import type { MemorySettings } from "./settings.ts";

const DEADLINE_MS = 30_000;

/** Makes one small call to each configured model, and says what answered. Throws at the first that does not. */
export async function checkModel(given: MemorySettings, env: MemoryContext["env"]): Promise<string> {
  const settings = withDefaultModel(given, env);
  const configured = configuredMethods(settings);
  const distinct = new Map(configured.map((method) => [`${method.memoryModel} ${method.memoryUrl}`, method]));
  const findings: string[] = [];
  for (const method of distinct.values()) {
    const endpoint = endpointOf(method, configured, env);
    if (!endpoint) {
      const recorded = method.provider === "recorded";
      findings.push(
        recorded
          ? `${method.model} holds ${readRecording(method.model).length} reviews`
          : "rules needs no model",
      );
      continue;
    }
    // The tools go too, since some servers refuse them until they are started with a parser.
    const prompt: Prompt = {
      phase: "edit",
      tools: toolsFor(method, "edit"),
      system: { text: "This call checks a connection." },
      blocks: [{ text: "Reply with one word." }],
      tokens: 0,
      replyTokens: 16,
    };
    const { record } = await withReviewDeadline(
      Math.min(DEADLINE_MS, settings.reviewDeadline),
      undefined,
      (signal) => callModel(endpoint, prompt, signal, Date.now),
    );
    if (record.error)
      throw new OnbookError(`The memory model ${method.memoryModel} did not answer: ${record.error}`);
    findings.push(`${method.memoryModel} answered in ${record.latencyMs} ms`);
  }
  return findings.join("; ");
}
