export * from "./files/read.ts";
export * from "./ids.ts";
export * from "./observation.ts";
