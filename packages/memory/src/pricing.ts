import { isLoopback } from "@onbook/service";
import type { MemoryContext } from "./agent.ts";
import { configuredMethods, withDefaultModel } from "./fleet.ts";
import { priceOf } from "./limits/prices.ts";
import { isServed } from "./method.ts";
import type { MemorySettings } from "./settings.ts";

const NO_ADDRESS = { memoryUrl: undefined, prompts: undefined };

/**
 * The settings that another process needs for `estimate`, or null if every review is free. Addresses are left out,
 * as they may hold a secret. A model on loopback is free unless it has a price, since that is then a proxy.
 */
export function pricingOf(given: MemorySettings, env: MemoryContext["env"]): MemorySettings | null {
  const settings = withDefaultModel(given, env);
  const served = configuredMethods(settings).filter(isServed);
  const hosted = served.filter(({ memoryUrl }) => !memoryUrl || !isLoopback(new URL(memoryUrl).hostname));
  const local = served.filter(
    ({ model }) => !priceOf(settings, model) && !hosted.some((one) => one.model === model),
  );
  const pricing = {
    ...settings,
    ...NO_ADDRESS,
    embeddingsUrl: undefined,
    byLabel: settings.byLabel?.map((rule) => ({ ...rule, settings: { ...rule.settings, ...NO_ADDRESS } })),
    prices: {
      ...settings.prices,
      ...Object.fromEntries(local.map(({ model }) => [model, { input: 0, output: 0 }])),
    },
  };
  const prices = served.map(({ model }) => priceOf(pricing, model));
  return prices.every((price) => price?.input === 0 && price.output === 0) ? null : pricing;
}
