export * from "./agent.ts";
export { type Bank, type Edit, EMPTY_BANK, type Entry, evolve } from "./bank.ts";
export { createMemoryAgent } from "./create.ts";
export type * from "./run.ts";
export { type MemorySettings, memorySettings } from "./settings.ts";
