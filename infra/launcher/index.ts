export { type LaunchOptions, launch, type Stack } from "./launch.ts";
export { missingPrograms } from "./programs.ts";
export type { Server } from "./server.ts";
