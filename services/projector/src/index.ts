export { endsOf, isAheadOfLog } from "./ends.ts";
export { startExpiry } from "./expiry.ts";
export * from "./projector.ts";
export * from "./rebuild.ts";
export * from "./share.ts";
