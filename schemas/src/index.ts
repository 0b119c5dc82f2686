export * from "./catalog.ts";
export * from "./codec.ts";
export * from "./limits.ts";
export * from "./modes.ts";
export * from "./parse.ts";
export * from "./redact.ts";
export type * from "./types.ts";
