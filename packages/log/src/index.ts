export { deadLetter } from "./dead-letter.ts";
export { type EmbeddedLogOptions, openEmbeddedLog } from "./embedded/log.ts";
export * from "./log.ts";
