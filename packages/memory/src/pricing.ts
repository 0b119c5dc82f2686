import { isLoopback } from "@onbook/service";
import type { MemoryContext } from "./agent.ts";
import { configuredMethods, withDefaultModel } from "./fleet.ts";
import { priceOf } from "./limits/prices.ts";
import { isServed, type Method } from "./method.ts";
import { type MemorySettings, memorySettings } from "./settings.ts";

const NO_ADDRESS = { memoryUrl: undefined, prompts: undefined };
const FREE = { input: 0, output: 0 };

/** A process has one object for all its settings, and the others include tokens and the database's password. */
export function onlyMemorySettings(settings: MemorySettings): MemorySettings {
  const own = Object.entries(settings).filter(([key]) => Object.hasOwn(memorySettings.shape, key));
  return Object.fromEntries(own) as MemorySettings;
}

/**
 * The settings that another process needs for `estimate`, or null if every review is free. Addresses are left out,
 * as they may hold a secret. A model on loopback is free unless it has a price, since that is then a proxy.
 */
export function pricingOf(given: MemorySettings, env: MemoryContext["env"]): MemorySettings | null {
  const settings = withDefaultModel(given, env);
  const served = configuredMethods(settings).filter(isServed);
  const isLocal = ({ memoryUrl }: Method): boolean => !!memoryUrl && isLoopback(new URL(memoryUrl).hostname);
  const isOnlyLocal = (model: string): boolean => served.every((own) => own.model !== model || isLocal(own));
  // A price may depend on the address, so it is looked up here. Of two addresses, the one with a price counts.
  const known = served.flatMap(({ model, memoryUrl: url }) => {
    const price = priceOf(settings, model, { url });
    return price ? [[model, price] as const] : [];
  });
  const free = served.filter(({ model }) => isOnlyLocal(model)).map(({ model }) => [model, FREE] as const);
  const pricing = {
    ...onlyMemorySettings(settings),
    ...NO_ADDRESS,
    embeddingsUrl: undefined,
    byLabel: settings.byLabel?.map((rule) => ({ ...rule, settings: { ...rule.settings, ...NO_ADDRESS } })),
    prices: { ...settings.prices, ...Object.fromEntries([...free, ...known]) },
  };
  const prices = served.map(({ model }) => priceOf(pricing, model));
  return prices.every((price) => price?.input === 0 && price.output === 0) ? null : pricing;
}
