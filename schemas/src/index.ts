export * from "./catalog.ts";
export * from "./codec.ts";
export type * from "./generated/drafts.ts";
export type * from "./generated/events.ts";
export type * from "./generated/shared.ts";
export * from "./limits.ts";
export * from "./parse.ts";
