import {
  LESSONS_TOPIC,
  MAX_DEAD_LETTER_BYTES,
  MAX_RECORD_BYTES,
  RUN_TOPICS,
  TOPICS,
  type Topic,
} from "@onbook/schemas";
import { childController, messageOf, OnbookError, oneLine, within } from "@onbook/service";
import kafkajs, { type Admin } from "kafkajs";
import pRetry from "p-retry";
import { codeOf, type KafkaClient } from "./client.ts";
import { type KafkaLogOptions, prefixed } from "./settings.ts";

const FIRST_ANSWER_MS = 6000;
const HOUR_MS = 3_600_000;
const CENTURY_MS = 100 * 365 * 24 * HOUR_MS;
/** The defaults of a broker's `log.retention.check.interval.ms` and `file.delete.delay.ms` together. */
const RETENTION_CHECK_MS = 360_000;
/** Room for a key and the framing of a batch, beyond the value. */
const HEADROOM_BYTES = 48_588;

export interface TopicState {
  topic: Topic;
  name: string;
  partitions: number;
  config: Record<string, string>;
}

/** Runs the work as the cluster's administrator. Any failure becomes one line. */
export async function administer<R>(
  client: KafkaClient,
  { kafka }: KafkaLogOptions,
  work: (admin: Admin) => Promise<R>,
): Promise<R> {
  const closing = childController();
  try {
    const admin = client.open(closing.signal).admin();
    await within(FIRST_ANSWER_MS, admin.connect());
    return await work(admin);
  } catch (error) {
    const first = (error as { errors?: unknown[] }).errors?.[0] ?? error;
    const reason = oneLine(messageOf(first), 200).replace(/[.:]$/, "");
    const advice =
      codeOf(first) === "INVALID_REPLICATION_FACTOR"
        ? "--replication"
        : "--kafka, and its TLS and SASL flags";
    throw new OnbookError(`Cannot use Kafka at ${kafka}: ${reason}. Check ${advice}.`, { cause: error });
  } finally {
    closing.abort();
  }
}

/** Whether the cluster's ACLs or its policy for new topics refused a request. */
export function isDenial(error: unknown): boolean {
  const errors = (error as { errors?: unknown[] }).errors ?? [error];
  return errors.some((one) => /_AUTHORIZATION_FAILED$|^POLICY_VIOLATION$/.test(codeOf(one)));
}

/** Does the work for every topic, or if that is denied, for all but the lessons', which Onbook can do without. */
function evenWithoutLessons<R>(work: (topics: readonly Topic[]) => Promise<R>): Promise<R> {
  return work(TOPICS).catch((error) => (isDenial(error) ? work(RUN_TOPICS) : Promise.reject(error)));
}

/** Those of our topics that exist. */
export function existingTopics(admin: Admin, options: KafkaLogOptions): Promise<TopicState[]> {
  return evenWithoutLessons((wanted) => existingAmong(admin, wanted, options));
}

/** Creates the topics that are missing, with as many partitions as those that are not. */
export function ensureTopics(admin: Admin, options: KafkaLogOptions): Promise<TopicState[]> {
  return evenWithoutLessons((wanted) => ensure(admin, wanted, options));
}

async function existingAmong(
  admin: Admin,
  wanted: readonly Topic[],
  options: KafkaLogOptions,
): Promise<TopicState[]> {
  const names = new Set(await admin.listTopics());
  const existing = wanted.filter((topic) => names.has(prefixed(options.prefix, topic)));
  return existing.length > 0 ? settled(() => describe(admin, existing, options)) : [];
}

async function ensure(
  admin: Admin,
  wanted: readonly Topic[],
  options: KafkaLogOptions,
): Promise<TopicState[]> {
  const existing = await existingAmong(admin, wanted, options);
  const missing = wanted.filter((topic) => !existing.some((state) => state.topic === topic));
  if (missing.length === 0) return existing;
  const replicationFactor =
    options.replication ?? Math.min(3, (await admin.describeCluster()).brokers.length);
  await admin.createTopics({
    waitForLeaders: false,
    timeout: 10_000,
    topics: missing.map((topic) => ({
      topic: prefixed(options.prefix, topic),
      numPartitions: existing[0]?.partitions ?? options.partitions,
      replicationFactor,
      configEntries: Object.entries({
        "cleanup.policy": "delete",
        "retention.bytes": -1,
        ...retentionConfig(retentionOf(topic, options)),
        "max.message.bytes":
          HEADROOM_BYTES + (topic === "onbook.dead-letters" ? MAX_DEAD_LETTER_BYTES : MAX_RECORD_BYTES),
      }).map(([name, value]) => ({ name, value: `${value}` })),
    })),
  });
  return settled(() => describe(admin, wanted, options));
}

/** Brokers hear of a new topic, and begin to lead its partitions, a moment after it is created. */
export function settled<R>(work: () => Promise<R>): Promise<R> {
  const early = ["UNKNOWN_TOPIC_OR_PARTITION", "LEADER_NOT_AVAILABLE", "NOT_LEADER_FOR_PARTITION"];
  return pRetry(work, {
    retries: 30,
    minTimeout: 20,
    maxTimeout: 500,
    shouldRetry: ({ error }) => early.includes(codeOf(error)),
  });
}

async function describe(
  admin: Admin,
  topics: readonly Topic[],
  options: KafkaLogOptions,
): Promise<TopicState[]> {
  const names = topics.map((topic) => prefixed(options.prefix, topic));
  const metadata = await admin.fetchTopicMetadata({ topics: names });
  const configNames = [
    "cleanup.policy",
    "retention.ms",
    "retention.bytes",
    "segment.ms",
    "max.message.bytes",
  ];
  const { resources } = await admin.describeConfigs({
    includeSynonyms: false,
    resources: names.map((name) => ({ type: kafkajs.ConfigResourceTypes.TOPIC, name, configNames })),
  });
  return topics.map((topic) => {
    const name = prefixed(options.prefix, topic);
    const entries = resources.find(({ resourceName }) => resourceName === name)?.configEntries ?? [];
    return {
      topic,
      name,
      partitions: metadata.topics.find((found) => found.name === name)?.partitions.length ?? 0,
      config: Object.fromEntries(entries.map(({ configName, configValue }) => [configName, configValue])),
    };
  });
}

/** A lesson outlives the runs that taught it, so `--retention` is not for its topic. */
export function retentionOf(topic: Topic, { retention }: KafkaLogOptions): number | undefined {
  return topic === LESSONS_TOPIC ? undefined : retention;
}

function retentionConfig(retention: number | undefined): Record<string, number> {
  return retention
    ? { "retention.ms": Math.round(retention), "segment.ms": segmentMsFor(retention) }
    : { "retention.ms": -1 };
}

/** Kafka deletes only whole segments, and by default keeps one open for a week. Managed clusters refuse under 4 hours. */
function segmentMsFor(retention: number): number {
  return Math.round(Math.min(Math.max(retention / 10, 4 * HOUR_MS), 7 * 24 * HOUR_MS));
}

/** The longest that a run's record can stay: its segment fills up, the retention passes, and the broker next looks. */
export function longestStay(topics: TopicState[]): number | null {
  const ofRuns = topics.filter(({ topic }) => topic !== LESSONS_TOPIC);
  const stays = ofRuns.map(({ config }) => {
    const retention = config["cleanup.policy"]?.includes("delete") ? Number(config["retention.ms"]) : -1;
    return retention >= 0
      ? Number(config["segment.ms"] ?? 7 * 24 * HOUR_MS) + retention
      : Number.POSITIVE_INFINITY;
  });
  const longest = Math.max(...stays) + RETENTION_CHECK_MS;
  return longest < CENTURY_MS ? longest : null;
}

/** The largest value that the topic takes, whatever its key. */
export function roomIn({ config }: TopicState): number {
  return Number(config["max.message.bytes"] ?? Number.POSITIVE_INFINITY) - 1000;
}
