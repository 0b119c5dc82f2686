import { TOPICS, type Topic } from "@onbook/schemas";
import type { Logger } from "@onbook/service";
import type { Cluster } from "kafkajs";
import { codeOf, type KafkaClient } from "../client.ts";
import { Reconnecting } from "../reconnecting.ts";
import { prefixed } from "../settings.ts";
import { Coordinators } from "./coordinators.ts";

/** The answers that tell a member to join its group again. */
export function isRebalance(error: unknown): boolean {
  return ["REBALANCE_IN_PROGRESS", "ILLEGAL_GENERATION", "UNKNOWN_MEMBER_ID"].includes(codeOf(error));
}

/** One log's topics on a Kafka cluster. */
export class Brokers {
  /** Shared by all requests that are answered at once. */
  readonly control: Reconnecting<{ cluster: Cluster; coordinators: Coordinators }>;
  readonly #prefix: string | undefined;

  constructor(
    readonly client: KafkaClient,
    prefix: string | undefined,
    readonly logger: Logger,
    closed: AbortSignal,
    /** Those that this principal may use. */
    readonly topics: readonly Topic[] = TOPICS,
  ) {
    this.#prefix = prefix;
    this.control = new Reconnecting(
      async (signal) => {
        const cluster = await this.connect(signal);
        return { cluster, coordinators: new Coordinators(cluster, signal) };
      },
      closed,
      isRebalance,
    );
  }

  named(name: string): string {
    return prefixed(this.#prefix, name);
  }

  /** New connections. A broker answers each connection in order, so a long poll on a shared one would block the rest. */
  async connect(signal: AbortSignal, topics: readonly Topic[] = this.topics): Promise<Cluster> {
    const cluster = this.client.open(signal).cluster();
    await cluster.connect();
    await cluster.addMultipleTargetTopics(topics.map((topic) => this.named(topic)));
    return cluster;
  }

  /** An end counts open transactions too, so that it never falls short of a commit that has just returned. */
  offsets(topic: Topic, edge: "start" | "end"): Promise<number[]> {
    const name = this.named(topic);
    return this.control.use(async ({ cluster }) => {
      const partitions = cluster.findTopicPartitionMetadata(name).map((_, partition) => ({ partition }));
      const found = await cluster.fetchTopicsOffset([
        { topic: name, partitions, fromBeginning: edge === "start" },
      ]);
      return found
        .flatMap((one) => one.partitions)
        .sort((a, b) => a.partition - b.partition)
        .map(({ offset }) => Number(offset));
    });
  }
}
