export * from "./events.ts";
export * from "./follow.ts";
export * from "./lesson.ts";
export * from "./scope.ts";
export * from "./when/when.ts";
