import {
  type Decoded,
  type Decoder,
  definitionOf,
  type EventType,
  encodeEvent,
  type OnbookEvent,
  schemaIdOf,
  type Topic,
  type TopicEvents,
} from "@onbook/schemas";
import { type Batch, UnfitEventError } from "./log.ts";
import { partitionOfKey } from "./partition.ts";

export interface Outgoing {
  topic: Topic;
  partition: number;
  key: Buffer;
  value: Buffer;
}

export interface Stored {
  offset: number;
  key: Buffer | null;
  value: Buffer | null;
  /** Set if this stands for a whole record batch that could not be opened, to the reason. */
  flaw?: string;
}

/** A batch before it is decoded. */
export interface StoredBatch<T extends Topic = Topic> {
  topic: T;
  partition: number;
  records: Stored[];
  next: number;
}

/** Where a log keeps its schemas. */
export interface Schemas {
  idOf(type: EventType): number;
  /** Null if there is certainly no such schema. It rejects if that cannot be told at present. */
  decoderOf(id: number): Promise<Decoder | null>;
}

const UNFRAMED = { flaw: "it is not in the Confluent wire format" };

/** Turns events into records and back, by the same rules in both logs. */
export class RecordCodec {
  readonly #schemas: Schemas;

  constructor(
    schemas: Schemas,
    readonly partitions: number,
  ) {
    this.#schemas = schemas;
  }

  partitionOf(runId: string): number {
    return partitionOfKey(Buffer.from(runId), this.partitions);
  }

  /** Throws an `UnfitEventError` for any event that readers would refuse. A lease may write `only` to its partition. */
  encode(events: readonly OnbookEvent[], only?: number): Outgoing[] {
    return events.map((event) => {
      const definition = definitionOf(event.type as string);
      if (!definition) throw new UnfitEventError(`${event.type} is not a type of event`);
      const encoded = encodeEvent(event, this.#schemas.idOf(event.type));
      if ("flaw" in encoded) throw new UnfitEventError(encoded.flaw);
      const key = Buffer.from(event.runId);
      const partition = partitionOfKey(key, this.partitions);
      if (only !== undefined && partition !== only) {
        throw new UnfitEventError(`run ${event.runId} belongs to partition ${partition}, not ${only}`);
      }
      return { topic: definition.topic, partition, key, value: encoded.bytes };
    });
  }

  async decode<T extends Topic>({ topic, partition, records, next }: StoredBatch<T>): Promise<Batch<T>> {
    const batch: Batch<T> = { topic, partition, records: [], refused: [], next };
    const decoders = new Map<number, Decoder>();
    for (const { offset, key, value, flaw } of records) {
      const id = value && schemaIdOf(value);
      let decoded: Decoded;
      if (flaw) decoded = { flaw };
      else if (!value) decoded = { flaw: "it has no value" };
      else if (id === null) decoded = UNFRAMED;
      else {
        const decoder = decoders.get(id) ?? (await this.#schemas.decoderOf(id)) ?? unknownSchema(id);
        decoders.set(id, decoder);
        decoded = decoder(value);
      }
      if (!decoded) continue;
      const reason = "flaw" in decoded ? decoded.flaw : this.#misplacement(decoded.event, key, batch);
      if (reason) batch.refused.push({ offset, reason, key, value });
      else if ("event" in decoded) batch.records.push({ offset, event: decoded.event as TopicEvents[T] });
    }
    return batch;
  }

  async decodeValue(value: Buffer): Promise<Decoded> {
    const id = schemaIdOf(value);
    return id === null ? UNFRAMED : ((await this.#schemas.decoderOf(id)) ?? unknownSchema(id))(value);
  }

  /** A run whose events could sit anywhere would have no order, and more than one writer. */
  #misplacement(event: OnbookEvent, key: Buffer | null, { topic, partition }: Batch): string | null {
    const home = definitionOf(event.type).topic;
    if (home !== topic) return `${event.type} belongs on ${home}`;
    if (!key?.equals(Buffer.from(event.runId))) return "its key is not its runId in UTF-8";
    const expected = partitionOfKey(key, this.partitions);
    if (expected === partition) return null;
    return `its key belongs on partition ${expected}, not ${partition}; with librdkafka, set partitioner=murmur2_random`;
  }
}

function unknownSchema(id: number): Decoder {
  return () => ({ flaw: `no schema has the id ${id}` });
}
