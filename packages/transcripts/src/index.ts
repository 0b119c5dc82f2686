export * from "./ids.ts";
export * from "./observation.ts";
