export type { EventOf, Topic } from "@onbook/schemas";
export { consume } from "./consume.ts";
export type { Batch, ConsumeOptions, Consumer, LogAddress, Position } from "./consumer.ts";
export type { OnbookEvent, TopicEvents } from "./events.ts";
export {
  type Action,
  type Advice,
  type Check,
  openRun,
  type Run,
  type RunOptions,
  RunStoppedError,
  type Step,
  type Tool,
} from "./run.ts";
