import { configuredMethods } from "./fleet.ts";
import { priceOf } from "./limits/prices.ts";
import { teamBudgetsOf } from "./limits/team-budgets.ts";
import { isServed, type Method } from "./method.ts";
import type { MemorySettings } from "./settings.ts";

const grouped = (count: number): string => count.toLocaleString("en-US");

const LESSON_MODES: Record<Method["lessons"], string> = {
  propose: "those that are learned wait for approval (see --lessons)",
  auto: "those that are learned are used at once (see --lessons)",
  off: "off",
};

function modelOf(method: Method): string {
  const { memoryModel, memoryUrl } = method;
  // The rest of an address may hold a secret.
  return isServed(method) && memoryUrl ? `${memoryModel} at ${new URL(memoryUrl).origin}` : memoryModel;
}

function scheduleOf({ trigger, every }: Method): string {
  if (every === 1) return "every step";
  return trigger === "cue" ? `on cues and at least every ${every} steps` : `every ${every} steps`;
}

/** The start-up lines. */
export function describe(settings: MemorySettings, method: Method, chosen: boolean): string[] {
  const { dailyTokens, dailyUsd, runTokens, runUsd, tokensPerMinute, split, byLabel = [] } = settings;
  const why = method.provider === "rules" ? "ANTHROPIC_API_KEY is not set" : "ANTHROPIC_API_KEY is set";
  const weights = Object.entries(split ?? {}).map(([arm, weight]) => `${arm} ${weight}`);
  const perRun = [
    runTokens !== undefined && `${grouped(runTokens)} tokens`,
    runUsd !== undefined && `$${runUsd}`,
  ]
    .filter(Boolean)
    .join(" and ");
  const [, ...labelled] = configuredMethods(settings);
  const unpriced = [method, ...labelled]
    .filter((own) => isServed(own) && !priceOf(settings, own.model, { url: own.memoryUrl }))
    .map(({ model }) => model);
  return [
    `memory model: ${modelOf(method)}${chosen ? "" : ` (the default, as ${why}; see --memory-model)`}`,
    `preset: ${method.preset}, ${split ? `arms split ${weights.join(", ")}` : `arm ${method.arm}`}, reviewing ${scheduleOf(method)}`,
    `lessons: ${LESSON_MODES[method.lessons]}`,
    ...labelled.map((own, index) => {
      const labels = Object.entries(byLabel[index]?.labels ?? {}).map((pair) => pair.join("="));
      return `runs labelled ${labels.join(" ")}: ${modelOf(own)}, preset ${own.preset}, arm ${own.arm}`;
    }),
    `budget: ${grouped(dailyTokens)} tokens and $${dailyUsd} a day${perRun && `, ${perRun} a run`}`,
    ...Object.entries(teamBudgetsOf(settings)).map(
      ([team, { tokens, usd }]) => `budget of team ${team}: ${grouped(tokens)} tokens and $${usd} a day`,
    ),
    `rate limit: ${grouped(tokensPerMinute)} tokens a minute`,
    ...[...new Set(unpriced)].map(
      (model) =>
        `price of ${model}: unknown, so only the budgets in tokens bind it, and --daily-usd and --run-usd cannot (see --prices)`,
    ),
  ];
}
