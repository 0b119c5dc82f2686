export { deadLetter } from "./dead-letter.ts";
export { type EmbeddedLogOptions, openEmbeddedLog } from "./embedded/log.ts";
export { existsOnKafka } from "./kafka/exists.ts";
export { checkKafka, type Finding } from "./kafka/findings.ts";
export { openKafkaLog } from "./kafka/log.ts";
export {
  type KafkaLogOptions,
  type KafkaSettings,
  kafkaSettings,
  prefixed,
  prefixSettings,
} from "./kafka/settings.ts";
export * from "./log.ts";
