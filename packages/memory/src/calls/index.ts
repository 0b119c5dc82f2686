export { parseJson } from "../steps/noise.ts";
export { effectOf } from "./effect.ts";
export * from "./invocations.ts";
export { isHardToUndo } from "./shell.ts";
export { toolWords } from "./tool-names.ts";
