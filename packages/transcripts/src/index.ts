export * from "./api/index.ts";
export * from "./files/read.ts";
export * from "./fit.ts";
export * from "./ids.ts";
export * from "./mask.ts";
export * from "./observation.ts";
