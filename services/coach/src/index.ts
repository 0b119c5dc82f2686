export * from "./coach.ts";
export * from "./settings.ts";
