export * from "./agent.ts";
export { type Bank, type Edit, EMPTY_BANK, type Entry, evolve } from "./bank.ts";
export { checkModel } from "./check.ts";
export { createMemoryAgent } from "./create.ts";
export { type Estimate, estimate } from "./estimate.ts";
export { type Example, examplesOf } from "./examples.ts";
export { pricingOf } from "./pricing.ts";
export type * from "./run.ts";
export { type MemorySettings, memorySettings } from "./settings.ts";
