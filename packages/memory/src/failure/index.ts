export { type ReportedPart, showsFailure } from "./detect.ts";
export * from "./mark.ts";
export { exitCodeIn, HTTP_ERROR } from "./structure.ts";
