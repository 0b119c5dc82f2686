import type { ModelCall } from "@onbook/schemas";
import type { MemoryContext, Spending } from "../agent.ts";
import { configuredMethods, endpointOf } from "../fleet.ts";
import type { Answered, Meter } from "../limits/meter.ts";
import { budgetOfTeam } from "../limits/team-budgets.ts";
import { isServed, type Method, methodFor } from "../method.ts";
import type { Reason } from "../reasons.ts";
import { isCopied } from "../reply/verdict.ts";
import { withoutThinking } from "../reply/written.ts";
import type { RunInfo } from "../run.ts";
import type { MemorySettings } from "../settings.ts";
import { between } from "../steps/commands.ts";
import { drawPrompt, type Material, MOST_LESSONS_DRAWN } from "./draw-prompt.ts";

const NO_LESSON = /<no_lesson\s{0,5}\/?>/i;

/** How lessons are drawn from a run. */
export interface DrawRule {
  /** Whether they are active at once. */
  auto: boolean;
  /** The labels by which the run got its settings for lessons. Its lessons stay with such runs. */
  labels: Record<string, string>;
  /** Equal for two runs whose steps may go to one model, and whose lessons are worded alike. */
  method: string;
}

/** What a model made of some material. Its texts have passed no guard yet. */
export interface Drawing {
  texts: string[];
  failure: Reason | null;
  calls: ModelCall[];
  costUsd: number | null;
}

/** Asks the memory model for lessons. */
export interface Drawer {
  /** Null if nothing is drawn from the run. */
  ruleFor(run: Pick<RunInfo, "id" | "labels">): DrawRule | null;
  /** Why nothing may be drawn for this team at present, or null. */
  refusalFor(team: string | null): Reason | null;
  /** `spent` is what the material's run has cost so far. It rejects only if the signal ends it. */
  draw(material: Material, spent: Spending, signal: AbortSignal): Promise<Drawing>;
}

const draws = (method: Method): boolean =>
  isServed(method) && method.lessons !== "off" && method.arm !== "off";

/** Undefined if no run's settings have both a model and lessons. */
export function createDrawer(
  settings: MemorySettings,
  context: MemoryContext,
  meter: Meter,
): Drawer | undefined {
  const configured = configuredMethods(settings);
  if (!configured.some(isServed) || configured.every(({ lessons }) => lessons === "off")) return undefined;
  return {
    ruleFor: (run) => ruleOf(settings, methodFor(settings, run), run),
    refusalFor: (team) => reservedBudget(settings, context, team),
    async draw(material, spent, signal) {
      const { run } = material;
      const method = methodFor(settings, run);
      const endpoint = draws(method) && endpointOf(method, [...configured, method], context.env);
      if (!endpoint) throw new Error("no lessons are drawn from this run");
      const prompt = drawPrompt(method, material);
      const answered = await meter.single(method, { run, spent, backlog: true }, endpoint, prompt, signal);
      return drawingOf(answered, prompt.system.text);
    },
  };
}

function ruleOf(settings: MemorySettings, method: Method, run: Pick<RunInfo, "labels">): DrawRule | null {
  if (!draws(method)) return null;
  const labels = (settings.byLabel ?? [])
    .filter((rule) => rule.settings.lessons ?? rule.settings.memoryStyle)
    .map((rule) => Object.entries(rule.labels))
    .filter((pairs) => pairs.every(([key, value]) => run.labels[key] === value));
  const { memoryModel, memoryUrl, memoryStyle, lessons } = method;
  return {
    auto: lessons === "auto",
    labels: Object.fromEntries(labels.flat()),
    method: JSON.stringify([memoryModel, memoryUrl, memoryStyle, lessons]),
  };
}

/** Nobody waits for a lesson, so the second half of each daily budget is left to reviews and checks. */
function reservedBudget(
  settings: MemorySettings,
  { spentToday }: MemoryContext,
  team: string | null,
): Reason | null {
  const budgets = [
    { spent: spentToday(), tokens: settings.dailyTokens, usd: settings.dailyUsd },
    ...(team ? [{ spent: spentToday(team), ...budgetOfTeam(settings, team) }] : []),
  ];
  const reason = "half of a daily budget is spent, and the rest is kept for reviews";
  if (budgets.some(({ spent, tokens }) => spent.tokens > tokens / 2))
    return { reason, reasonCode: "daily-tokens" };
  return budgets.some(({ spent, usd }) => spent.usd > usd / 2) ? { reason, reasonCode: "daily-usd" } : null;
}

function drawingOf({ reply, refusal, calls, costUsd }: Answered, instructions: string): Drawing {
  const failed = (failure: Reason): Drawing => ({ texts: [], failure, calls, costUsd });
  if (!reply) return failed(refusal);
  if (!reply.whole) return failed({ reason: "the reply was cut off", reasonCode: "reply-cut-off" });
  const text = withoutThinking(reply.text);
  const texts = between(text, /<lesson>/i, "</lesson>")
    .map((lesson) => lesson.replace(/\s+/g, " ").trim())
    .filter((lesson) => /\p{L}/u.test(lesson) && !instructions.includes(lesson));
  const declines = NO_LESSON.test(text) && !isCopied(text, NO_LESSON, instructions);
  if (texts.length === 0 && !declines)
    return failed({
      reason: "the reply neither gives a lesson nor declines to",
      reasonCode: "unreadable-reply",
    });
  return { texts: texts.slice(0, MOST_LESSONS_DRAWN), failure: null, calls, costUsd };
}
