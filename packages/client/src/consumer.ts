import type { Topic } from "@onbook/schemas";
import type { TopicEvents } from "./events.ts";

/** Where the log is. Each key means what the `onbook` flag of the same name does. */
export type LogAddress = EmbeddedAddress | KafkaAddress;

interface EmbeddedAddress {
  /** The data folder of `onbook up`, which may be running. */
  data: string;
  kafka?: undefined;
}

interface KafkaAddress {
  data?: undefined;
  /** Brokers as HOST:PORT, separated by commas. */
  kafka: string;
  /** The URL of the schema registry. */
  registry: string;
  prefix?: string | undefined;
  kafkaTls?: boolean | undefined;
  kafkaCa?: string | undefined;
  kafkaCert?: string | undefined;
  kafkaKey?: string | undefined;
  kafkaSasl?: "plain" | "scram-sha-256" | "scram-sha-512" | "oauthbearer" | undefined;
  kafkaUsername?: string | undefined;
  kafkaPassword?: string | undefined;
  kafkaTokenUrl?: string | undefined;
  kafkaTokenScope?: string | undefined;
  kafkaTokenCommand?: string | undefined;
  kafkaSaslExtension?: string[] | undefined;
  registryUsername?: string | undefined;
  registryPassword?: string | undefined;
}

/** Where an event is in the log. A run has the same partition in every topic. */
export interface Position<T extends Topic = Topic> {
  topic: T;
  partition: number;
  offset: number;
}

/** Consecutive events of one partition. There may be none, as transactions take offsets too. */
export interface Batch<T extends Topic = Topic, Checks extends boolean = false> {
  topic: T;
  partition: number;
  records: { offset: number; event: TopicEvents<Checks>[T] }[];
  /** The offset to start from once these are handled. */
  next: number;
}

interface Reading<T extends Topic, Checks extends boolean> {
  log: LogAddress;
  topics: readonly T[];
  /** Whether to hand over the events of checks too. Without it, `memory.reviews` gives only reviews. */
  checks?: Checks | undefined;
  /** Consumers of one group share the partitions, and resume where the group left off. */
  group?: string | undefined;
  /**
   * Where to begin if there is nothing to resume: "start" (the default) or "now".
   * A consumer that keeps its own positions gives a function, which returns the next offset that it wants.
   * It is asked whenever a partition is taken up, and again after a handler has thrown.
   */
  from?: "start" | "now" | ((topic: T, partition: number) => number | Promise<number>) | undefined;
  /** Hears of handlers that threw, outages and unreadable records. By default they go to standard error. */
  onWarning?: ((message: string) => void) | undefined;
}

interface ByEvent<T extends Topic, Checks extends boolean> {
  /** Awaited in order within a partition, and concurrently across them. If it throws, it gets the event again. */
  onEvent(event: TopicEvents<Checks>[T], position: Position<T>): unknown;
  onBatch?: undefined;
}

interface ByBatch<T extends Topic, Checks extends boolean> {
  /** Like `onEvent`, for all that has arrived since the last call. If it throws, it gets the events again. */
  onBatch(batch: Batch<T, Checks>): unknown;
  onEvent?: undefined;
}

export type ConsumeOptions<T extends Topic = Topic, Checks extends boolean = false> = Reading<T, Checks> &
  (ByEvent<T, Checks> | ByBatch<T, Checks>);

export interface Consumer {
  /** For each partition, the offset after all that is written to the topic so far. */
  ends(topic: Topic): Promise<number[]>;
  /** Waits for the handlers in hand, so a handler must not await it. Then it saves the group's place and disconnects. */
  stop(): Promise<void>;
}
