export { callsIn, ONBOOK_SCOPE, UnreadCalls } from "./calls.ts";
export { spansIn } from "./otlp.ts";
export { decodeOtlp, encodeOtlp } from "./protobuf.ts";
export { historyActionId, type PlacedCall, TracedRuns } from "./runs.ts";
