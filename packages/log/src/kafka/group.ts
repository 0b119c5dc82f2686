import type { Topic } from "@onbook/schemas";
import { childController, keepTrying, sleep, within } from "@onbook/service";
import kafkajs, { type Broker, type TopicOffsets } from "kafkajs";
import type { Place, Share } from "../consume.ts";
import { aborted } from "../notifier.ts";
import { type Brokers, isRebalance } from "./brokers.ts";
import { codeOf } from "./client.ts";

/** How long a dead member keeps its partitions. */
const SESSION_MS = 10_000;
/** A member learns of a rebalance from its next heartbeat. */
const HEARTBEAT_MS = 500;
/** How long a rebalance waits for a live member's handlers to finish. */
const REBALANCE_MS = 60_000;
const LEAVE_MS = 2000;

export interface KafkaShare<T extends Topic> extends Share<T> {
  groupId: string;
  /** Resolves only if the coordinator, asked now, says that the share is still ours. */
  confirm(): Promise<void>;
}

interface Seat<T extends Topic> {
  groupGenerationId: number;
  places: Place<T>[];
}

/** A member of a consumer group. Unlike kafkajs's, it heartbeats in the background and gives up its share in order. */
export class Member<T extends Topic> {
  readonly #groupId: string;
  #memberId = "";
  readonly #brokers: Brokers;
  readonly #topics: readonly T[];

  constructor(brokers: Brokers, group: string, topics: readonly T[]) {
    this.#brokers = brokers;
    this.#topics = topics;
    this.#groupId = brokers.named(group);
  }

  async serve(stopped: AbortSignal, term: (share: KafkaShare<T>) => Promise<unknown>): Promise<void> {
    const groupId = this.#groupId;
    await keepTrying(
      this.#brokers.logger,
      `Cannot stay in the group ${groupId}`,
      stopped,
      async (signal, progressed) => {
        while (!signal.aborted) {
          try {
            const seat = await this.#join(signal);
            progressed();
            await this.#sit(seat, signal, term);
          } catch (error) {
            if (codeOf(error) === "UNKNOWN_MEMBER_ID") this.#memberId = "";
            if (!isRebalance(error)) throw error;
          }
        }
      },
    );
    const memberId = this.#memberId;
    if (!memberId) return;
    // If this fails, the session runs out instead.
    const leaving = this.#ask((coordinator) => coordinator.leaveGroup({ groupId, memberId }));
    await within(LEAVE_MS, leaving).catch(() => {});
  }

  #ask<R>(request: (coordinator: Broker) => Promise<R>): Promise<R> {
    const groupId = this.#groupId;
    return this.#brokers.control.use(async (cluster) =>
      request(await cluster.findGroupCoordinator({ groupId })),
    );
  }

  async #join(signal: AbortSignal): Promise<Seat<T>> {
    const groupId = this.#groupId;
    const brokers = this.#brokers;
    const joining = childController(signal);
    try {
      const cluster = await brokers.connect(joining.signal, this.#topics);
      const coordinator = await cluster.findGroupCoordinator({ groupId });
      const assigner = kafkajs.PartitionAssigners.roundRobin({ cluster } as never);
      const topics = this.#topics.map((topic) => brokers.named(topic));
      const { generationId, leaderId, memberId, members } = await coordinator.joinGroup({
        groupId,
        memberId: this.#memberId,
        sessionTimeout: SESSION_MS,
        rebalanceTimeout: REBALANCE_MS,
        groupProtocols: [assigner.protocol({ topics })],
      });
      this.#memberId = memberId;
      const groupAssignment = leaderId === memberId ? await assigner.assign({ members, topics }) : [];
      const synced = await coordinator.syncGroup({ groupId, generationId, memberId, groupAssignment });
      const assigned = kafkajs.AssignerProtocol.MemberAssignment.decode(synced.memberAssignment)?.assignment;
      const places = this.#topics.flatMap((topic) =>
        (assigned?.[brokers.named(topic)] ?? []).map((partition) => ({ topic, partition })),
      );
      return { groupGenerationId: generationId, places };
    } finally {
      joining.abort();
    }
  }

  /** Returns or throws only once the term is over. Heartbeats go on until then, so a slow handler is waited for. */
  async #sit(
    seat: Seat<T>,
    stopped: AbortSignal,
    term: (share: KafkaShare<T>) => Promise<unknown>,
  ): Promise<void> {
    const owning = childController(stopped);
    const over = childController();
    let loss: unknown;
    const lose = (error: unknown): void => {
      loss ??= error;
      owning.abort();
    };
    const silence = setTimeout(() => lose(new Error("its coordinator does not answer")), SESSION_MS);
    const share = this.#shareOf(seat, owning.signal, lose);

    const beat = async (): Promise<void> => {
      for (
        await sleep(HEARTBEAT_MS, over.signal);
        !over.signal.aborted;
        await sleep(HEARTBEAT_MS, over.signal)
      ) {
        await share.confirm().then(
          () => over.signal.aborted || silence.refresh(),
          () => {},
        );
      }
    };
    void beat();
    try {
      await Promise.all([term(share), aborted(owning.signal)]);
    } finally {
      over.abort();
      owning.abort();
      clearTimeout(silence);
    }
    if (loss) throw loss;
  }

  #shareOf(
    { groupGenerationId, places }: Seat<T>,
    signal: AbortSignal,
    lose: (error: unknown) => void,
  ): KafkaShare<T> {
    const groupId = this.#groupId;
    const memberId = this.#memberId;
    const me = { groupId, memberId, groupGenerationId };
    const askAsMember = async (request: (coordinator: Broker) => Promise<unknown>): Promise<void> => {
      try {
        await this.#ask(request);
      } catch (error) {
        if (isRebalance(error)) lose(error);
        throw error;
      }
    };
    const at = ({ topic, partition }: Place, offset: number): TopicOffsets[] => [
      { topic: this.#brokers.named(topic), partitions: [{ partition, offset: `${offset}` }] },
    ];
    return {
      groupId,
      places,
      signal,
      confirm: () => askAsMember((coordinator) => coordinator.heartbeat(me)),
      remember: (place, next) =>
        askAsMember((coordinator) => coordinator.offsetCommit({ ...me, topics: at(place, next) })),
      position: async (place) => {
        const found = await this.#ask((coordinator) =>
          coordinator.offsetFetch({ groupId, topics: at(place, 0) }),
        );
        const offset = Number(found.responses[0]?.partitions[0]?.offset);
        return offset >= 0 ? offset : undefined;
      },
    };
  }
}
