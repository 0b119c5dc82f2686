export * from "./agent.ts";
export * from "./bank.ts";
export type * from "./run.ts";
