export * from "./agent.ts";
export * from "./bank.ts";
export { createMemoryAgent } from "./create.ts";
export type * from "./run.ts";
export { type MemorySettings, memorySettings } from "./settings.ts";
