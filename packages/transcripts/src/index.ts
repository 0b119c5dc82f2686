export * from "./api/index.ts";
export { filesIn } from "./files/find.ts";
export { BadFile, type Recorded, readRecorded, readRuns } from "./files/read.ts";
export { type Judged, readRewards } from "./files/rewards.ts";
export * from "./files/write-atif.ts";
export * from "./fit.ts";
export * from "./ids.ts";
export * from "./mask.ts";
export * from "./observation.ts";
