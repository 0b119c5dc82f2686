export { endsOf, isAheadOfLog } from "./ends.ts";
export * from "./projector.ts";
export * from "./rebuild.ts";
