export type { Rebuilder } from "./api.ts";
export { startConsole } from "./console.ts";
export { consoleSettings } from "./settings.ts";
export type { Health } from "./shapes/index.ts";
