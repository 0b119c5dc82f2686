import type { Topic } from "@onbook/schemas";
import { childController, keepTrying, repeat, within } from "@onbook/service";
import kafkajs, { type Broker, type GroupMember, type TopicOffsets } from "kafkajs";
import pRetry from "p-retry";
import { type Assignment, allPartitions, type GroupHandlers, type TopicPartition } from "../../consume.ts";
import { aborted } from "../../notifier.ts";
import { assign, type JoiningMember, type Partitions } from "../assignor.ts";
import { codeOf } from "../client.ts";
import { type Brokers, isRebalance } from "./brokers.ts";
import { Coordinators } from "./coordinators.ts";

const { MemberAssignment, MemberMetadata } = kafkajs.AssignerProtocol;

/** How long a dead member keeps its partitions. */
const SESSION_MS = 10_000;
/** A member learns of a rebalance from its next heartbeat. */
const HEARTBEAT_MS = 500;
/** How long a rebalance waits for a live member's handlers to finish. */
const REBALANCE_MS = 60_000;
const LEAVE_MS = 2000;
/** The second is what 0.1.0 offers. A group needs one in common, so this allows a rolling upgrade. */
const PROTOCOLS = ["onbook-cooperative-sticky", "RoundRobinAssigner"];

export interface KafkaAssignment<T extends Topic> extends Assignment<T> {
  groupId: string;
  /** Resolves only if the coordinator, asked now, says that the partition is still ours. */
  confirm(): Promise<void>;
}

type Member = { groupId: string; memberId: string; groupGenerationId: number };

/** The time between two rebalances. */
interface Generation {
  member: Member;
  ended: AbortController;
}

/** A member of a consumer group. Unlike kafkajs's, it keeps the partitions that a rebalance does not move. */
export class GroupMembership<T extends Topic> {
  readonly #brokers: Brokers;
  readonly #groupId: string;
  readonly #topics: readonly T[];
  readonly #partitions: TopicPartition<T>[];
  readonly #owned = new Map<TopicPartition<T>, { revoked: AbortController; finished: Promise<unknown> }>();
  #memberId = "";
  #generation: Generation | undefined;

  constructor(brokers: Brokers, group: string, topics: readonly T[], partitionCount: number) {
    this.#brokers = brokers;
    this.#groupId = brokers.named(group);
    this.#topics = topics;
    this.#partitions = allPartitions(topics, partitionCount);
  }

  /** Stays in the group until `stopped`. Heartbeats go on until the last handler has finished. */
  async run(
    stopped: AbortSignal,
    { onJoined, onAssigned }: GroupHandlers<KafkaAssignment<T>>,
  ): Promise<void> {
    const groupId = this.#groupId;
    // The coordinator gives away the partitions of a member that it has not heard from for this long.
    const session = setTimeout(() => this.#revokeAll(), SESSION_MS);
    const heartbeats = repeat(
      HEARTBEAT_MS,
      () => this.#heartbeat(session),
      () => {},
    );

    await keepTrying(
      this.#brokers.logger,
      `Cannot stay in the group ${groupId}`,
      stopped,
      async (signal, progressed) => {
        while (!signal.aborted) {
          await this.#finishRevoked();
          const joined = await this.#join(signal).catch((error) => this.#noteRefusal(error));
          if (!joined) continue;
          const ended = childController(signal);
          this.#generation = { member: joined.member, ended };
          session.refresh();
          progressed();
          for (const [partition, { revoked }] of this.#owned) {
            if (joined.partitions.includes(partition) && !revoked.signal.aborted) continue;
            revoked.abort();
            // Joining again without it lets the group hand it on.
            ended.abort();
          }
          for (const partition of joined.partitions.filter((assigned) => !this.#owned.has(assigned))) {
            const revoked = childController(stopped);
            this.#owned.set(partition, {
              revoked,
              finished: onAssigned(this.#assignmentOf(partition, revoked.signal)),
            });
          }
          onJoined();
          await aborted(ended.signal);
        }
      },
    );

    await this.#finishRevoked();
    void heartbeats.stop();
    clearTimeout(session);
    const memberId = this.#memberId;
    // If this fails, the session runs out instead.
    if (memberId)
      await within(
        LEAVE_MS,
        this.#ask((broker) => broker.leaveGroup({ groupId, memberId })),
      ).catch(() => {});
  }

  #ask<R>(request: (coordinator: Broker) => Promise<R>): Promise<R> {
    const groupId = this.#groupId;
    return this.#brokers.control.use(({ coordinators }) => coordinators.ask({ groupId }, request));
  }

  async #heartbeat(session: NodeJS.Timeout): Promise<void> {
    const generation = this.#generation;
    if (!generation) return;
    await this.#ask((coordinator) => coordinator.heartbeat(generation.member)).catch((error) => {
      if (generation === this.#generation) this.#noteRefusal(error);
    });
    session.refresh();
  }

  /** Acts on an answer that tells the member to join again. Any other error is thrown on. */
  #noteRefusal(error: unknown): undefined {
    if (!isRebalance(error)) throw error;
    this.#generation?.ended.abort();
    if (codeOf(error) !== "UNKNOWN_MEMBER_ID") return;
    this.#revokeAll();
    this.#generation = undefined;
    this.#memberId = "";
  }

  #revokeAll(): void {
    for (const { revoked } of this.#owned.values()) revoked.abort();
    this.#generation?.ended.abort();
  }

  async #finishRevoked(): Promise<void> {
    for (const [partition, { revoked, finished }] of this.#owned) {
      if (revoked.signal.aborted) await finished.finally(() => this.#owned.delete(partition));
    }
  }

  async #join(signal: AbortSignal): Promise<{ member: Member; partitions: TopicPartition<T>[] }> {
    const [groupId, brokers] = [this.#groupId, this.#brokers];
    const owned: Partitions = Object.fromEntries(this.#topics.map((topic) => [brokers.named(topic), []]));
    for (const { topic, partition } of this.#owned.keys()) owned[brokers.named(topic)]?.push(partition);
    const userData = Buffer.from(JSON.stringify(owned));
    const metadata = MemberMetadata.encode({ version: 0, topics: Object.keys(owned), userData });
    // Joining waits for every other member, so it has connections of its own.
    const connection = childController(signal);
    try {
      const cluster = await brokers.connect(connection.signal, this.#topics);
      const coordinators = new Coordinators(cluster, connection.signal);
      const { generationId, leaderId, memberId, members } = await coordinators.ask({ groupId }, (broker) =>
        broker.joinGroup({
          groupId,
          memberId: this.#memberId,
          sessionTimeout: SESSION_MS,
          rebalanceTimeout: REBALANCE_MS,
          groupProtocols: PROTOCOLS.map((name) => ({ name, metadata })),
        }),
      );
      this.#memberId = memberId;
      const partitionCount = this.#partitions.length / this.#topics.length;
      const plan = leaderId === memberId ? assign(members.map(decodeMember), partitionCount) : [];
      const groupAssignment = [...plan].map(([id, assignment]) => ({
        memberId: id,
        memberAssignment: MemberAssignment.encode({ version: 0, assignment, userData: Buffer.alloc(0) }),
      }));
      const synced = await coordinators.ask({ groupId }, (broker) =>
        broker.syncGroup({ groupId, generationId, memberId, groupAssignment }),
      );
      const ours = MemberAssignment.decode(synced.memberAssignment)?.assignment ?? {};
      return {
        member: { groupId, memberId, groupGenerationId: generationId },
        partitions: this.#partitions.filter(({ topic, partition }) =>
          ours[brokers.named(topic)]?.includes(partition),
        ),
      };
    } finally {
      connection.abort();
    }
  }

  #assignmentOf({ topic, partition }: TopicPartition<T>, signal: AbortSignal): KafkaAssignment<T> {
    const groupId = this.#groupId;
    const at = (offset: number): TopicOffsets[] => [
      { topic: this.#brokers.named(topic), partitions: [{ partition, offset: `${offset}` }] },
    ];
    /** A request that meets a rebalance is made again in the next generation. So is a revoked partition's last commit. */
    const askAsMember = async (
      request: (broker: Broker, member: Member) => Promise<unknown>,
    ): Promise<void> => {
      let asked: Generation | undefined;
      const once = (broker: Broker): Promise<unknown> => {
        asked = this.#generation;
        return asked ? request(broker, asked.member) : Promise.resolve();
      };
      await pRetry(() => this.#ask(once), {
        ...{ retries: Number.POSITIVE_INFINITY, minTimeout: 20, maxTimeout: HEARTBEAT_MS },
        shouldRetry: ({ error }) => isRebalance(error) && (!signal.aborted || asked !== this.#generation),
      });
      if (!asked) throw new Error(`${groupId} has expelled this member`);
    };
    return {
      ...{ groupId, topic, partition, signal },
      confirm: () =>
        askAsMember((broker, member) => broker.heartbeat(member)).then(() => signal.throwIfAborted()),
      commitOffset: (next) =>
        askAsMember((broker, member) => broker.offsetCommit({ ...member, topics: at(next) })),
      committedOffset: async () => {
        const found = await this.#ask((broker) => broker.offsetFetch({ groupId, topics: at(0) }));
        const offset = Number(found.responses[0]?.partitions[0]?.offset);
        return offset >= 0 ? offset : undefined;
      },
    };
  }
}

function decodeMember({ memberId, memberMetadata }: GroupMember): JoiningMember {
  const metadata = MemberMetadata.decode(memberMetadata);
  // A member of 0.1.0 sends no user data. It gives up all its partitions before it joins.
  return {
    memberId,
    topics: metadata?.topics ?? [],
    owned: JSON.parse(metadata?.userData?.toString() || "{}"),
  };
}
