import type { Decoded, OnbookEvent, Topic, TopicEvents } from "@onbook/schemas";

/** A record that no consumer can use. Every consumer refuses the same ones. */
export interface RefusedRecord {
  offset: number;
  reason: string;
  key: Uint8Array | null;
  value: Uint8Array | null;
}

/** Committed records of one partition, in order. Events of unknown types are left out. */
export interface Batch<T extends Topic = Topic> {
  topic: T;
  partition: number;
  records: { offset: number; event: TopicEvents[T] }[];
  refused: RefusedRecord[];
  /**
   * The offset that reading continues from. It passes transaction markers and aborted records, so a batch may be
   * empty, and it reaches `Log.ends` once everything is read.
   */
  next: number;
}

export interface ConsumeOptions<T extends Topic> {
  topics: readonly T[];
  /** Members of a group share the partitions. Without one, this consumer reads them all and leaves no trace. */
  group?: string;
  /** Without a group, only these partitions are read. */
  partitions?: readonly number[];
  /**
   * Where to begin. With "earliest" or "latest", a group remembers how far `onBatch` got and resumes there.
   * A function is for consumers that store their own positions; it is asked again at every assignment.
   */
  from: "earliest" | "latest" | ((topic: T, partition: number) => Promise<number>);
  /**
   * Called in order within a partition, and concurrently across partitions. It may be slow.
   * If it throws, the partition is read again after a pause: from the same batch, or from where `from` now says.
   */
  onBatch(batch: Batch<T>, progress: Progress): Promise<void> | void;
}

/** For a handler that may get through only part of a batch. */
export interface Progress {
  /** Aborted when the partition is to be given up. */
  signal: AbortSignal;
  /** Says that all before `offset` is handled, so that reading resumes there if the handler then throws. */
  reach(offset: number): Promise<void>;
}

export interface Subscription {
  stop(): Promise<void>;
}

/** The sole right to write the outputs of one partition of `agent.steps`. Earlier holders are already fenced. */
export interface Lease {
  partition: number;
  /** Aborted when the lease is lost: when a rebalance moves the partition, after a failed commit, and on stop. */
  signal: AbortSignal;
  /**
   * Writes the events to this partition of their topics, and the input offset to resume from, all or nothing.
   * Without an offset the committed one stands.
   * One commit at a time. Resolves to the offset after the last record written, for each topic written.
   * A rejection leaves the outcome unknown and ends the lease; a new one follows if the partition is still ours.
   */
  commit(
    events: readonly OnbookEvent[],
    resumeAt: number | undefined,
  ): Promise<Partial<Record<Topic, number>>>;
  /** Back-pressure: no batch arrives between `pause` and `resume`. */
  pause(): void;
  resume(): void;
}

/** Called for each new lease. Returns the handler of its batches, which starts at the committed offset and must not block. */
export type LeaseHolder = (lease: Lease) => (batch: Batch<"agent.steps">) => void;

/** What is to go of a run: its text, its records, or what it copied as a fork. Or the text of the lesson with that id. */
export interface Erasure {
  runId: string;
  kind: "forgotten" | "expired" | "copies" | "lesson";
}

/** Rewrites a log's records. The offsets of those that stay, and the ends of the partitions, never change. */
export interface Eraser {
  /** The erasures that events in the log ask for, and that have not been finished. */
  pending(): Erasure[];
  erase(erasures: readonly Erasure[]): Promise<void>;
  /** Leaves no byte of what was erased in the log's files. */
  compact(): Promise<void>;
  finish(erasures: readonly Erasure[]): Promise<void>;
  /** Deletes the last records of the runs that expired before this time. */
  dropExpired(before: number): Promise<void>;
}

/** The event log. Services do not know whether Kafka or the embedded log is behind it. */
export interface Log {
  /** The same for every topic. */
  readonly partitions: number;
  partitionOf(runId: string): number;
  /**
   * Appends durably, in call order, keyed by run. It rejects with an `UnfitEventError`, writing nothing, if an event
   * could never be written. Any other rejection is an outage: some events may have landed, and a retry is safe.
   */
  publish(events: readonly OnbookEvent[]): Promise<void>;
  /** Resolves once reading has begun, so "latest" sees all that is published afterwards. It outlasts outages. */
  consume<T extends Topic>(options: ConsumeOptions<T>): Promise<Subscription>;
  /** Shares the partitions of `agent.steps` among the members of a group, one lease each. It outlasts outages. */
  lease(group: string, holder: LeaseHolder): Promise<Subscription>;
  /** For each partition, the offset after all that is written so far. */
  ends(topic: Topic): Promise<number[]>;
  /** For each partition, the offset before which Kafka has deleted the records. The embedded log deletes only whole runs. */
  starts?(topic: Topic): Promise<number[]>;
  /** The event in a record's value, wherever that record belongs. For a second look at a dead letter. */
  decode(value: Buffer): Promise<Decoded>;
  /** In how many milliseconds the log will by itself have removed all that it holds now. Null for never. */
  keptFor(): Promise<number | null>;
  /**
   * Why `memory.lessons` cannot be used, with what to grant; null if it can. The topic then reads as empty, and
   * publishing to it rejects with an `UnfitEventError`. It is found when the log is opened.
   */
  readonly lessonsFault: string | null;
  /** Why the disk under the embedded log has just refused a write; null if it has not. */
  diskFault?(): string | null;
  /** Only the embedded log has one. */
  readonly eraser?: Eraser;
  close(): Promise<void>;
}

/** An event that is too large, or breaks its schema or the limits on ids. */
export class UnfitEventError extends Error {
  override readonly name: string = "UnfitEventError";
}
