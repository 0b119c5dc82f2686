export * from "./access.ts";
export * from "./batcher.ts";
export * from "./context.ts";
export * from "./error.ts";
export * from "./listener.ts";
export * from "./settings.ts";
export * from "./text.ts";
export * from "./waiting.ts";
