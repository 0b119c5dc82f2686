export { callsIn, ONBOOK_SCOPE, UnreadCalls } from "./calls.ts";
export { type Span, spansIn, TooManyItems } from "./otlp.ts";
export { decodeOtlp, encodeOtlp } from "./protobuf.ts";
export { historyActionId, type PlacedCall, TracedRuns, type TraceEvent } from "./runs.ts";
export { traceparentIn } from "./traceparent.ts";
