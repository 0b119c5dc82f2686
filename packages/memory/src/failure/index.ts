export { type ReportedPart, showsFailure } from "./detect.ts";
export { type FailureKind, kindOf, TIMED_OUT } from "./kind.ts";
export * from "./mark.ts";
export { type Setback, setbacksOf, signaturesOf } from "./setbacks.ts";
export { exitCodeIn, HTTP_ERROR } from "./structure.ts";
