import { readdirSync, readFileSync, truncateSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import type { Server, Stack } from "@onbook/infra";
import type { OnbookEvent, Topic } from "@onbook/schemas";
import avro from "avsc";
import type { Logged } from "./history.ts";

// Reads the brokers' own files (kafka.apache.org/documentation/#recordbatch). It shares nothing with Onbook's reader
// or with kafkajs, and takes a transaction's fate from its marker, not from the index that consumers are given.

const [COMPRESSED, TRANSACTIONAL, CONTROL] = [0x07, 0x10, 0x20];
const HEADER_BYTES = 61;

interface Stored extends Pick<Logged, "offset" | "sentAt" | "fate"> {
  value: Buffer;
}

function folderOf(broker: Server, topic: string, partition: number): string {
  return join(dirname(broker.log), "data", `${topic}-${partition}`);
}

/** Resolves the moment that a broker appends to the topic, or at the limit. */
export function nextWrite(
  { brokers }: Stack,
  topic: Topic,
  partitions: number,
  limitMs: number,
): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      for (const watcher of watchers) watcher.close();
      resolve();
    };
    const timer = setTimeout(finish, Math.max(0, limitMs));
    const watchers = brokers.flatMap((broker) =>
      Array.from({ length: partitions }, (_, partition) => watch(folderOf(broker, topic, partition), finish)),
    );
  });
}

/** The partition as the broker with the most of it has it. */
function bytesOf({ brokers }: Stack, topic: string, partition: number): Buffer {
  const copies = brokers.map((broker) => {
    const folder = folderOf(broker, topic, partition);
    const segments = readdirSync(folder).filter((name) => name.endsWith(".log"));
    return Buffer.concat(segments.sort().map((name) => readFileSync(join(folder, name))));
  });
  return copies.reduce((longest, copy) => (copy.length > longest.length ? copy : longest));
}

function* batchesIn(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at + HEADER_BYTES <= bytes.length; ) {
    const end = at + 12 + bytes.readInt32BE(at + 8);
    if (end > bytes.length) return;
    yield bytes.subarray(at, end);
    at = end;
  }
}

function* recordsIn(batch: Buffer): Generator<{ offset: number; key: Buffer; value: Buffer }> {
  if (batch.readInt16BE(21) & COMPRESSED) throw new Error("The checker does not read compressed batches.");
  let at = HEADER_BYTES;
  const varint = (): number => {
    let zigzag = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 128) {
      byte = batch.readUInt8(at++);
      zigzag += (byte & 0x7f) * scale;
    }
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  };
  const field = (): Buffer => {
    const length = Math.max(0, varint());
    at += length;
    return batch.subarray(at - length, at);
  };
  while (at < batch.length) {
    const end = varint() + at;
    at++;
    varint();
    yield { offset: Number(batch.readBigInt64BE(0)) + varint(), key: field(), value: field() };
    at = end;
  }
}

function storedIn(bytes: Buffer): Stored[] {
  const all: Stored[] = [];
  const open = new Map<bigint, Stored[]>();
  for (const batch of batchesIn(bytes)) {
    const [attributes, producer] = [batch.readInt16BE(21), batch.readBigInt64BE(43)];
    const sentAt = Number(batch.readBigInt64BE(35));
    const undecided = open.get(producer) ?? [];
    open.set(producer, undecided);
    for (const { offset, key, value } of recordsIn(batch)) {
      if (attributes & CONTROL) {
        for (const record of undecided.splice(0)) record.fate = key.readInt16BE(2) ? "committed" : "aborted";
      } else {
        const record: Stored = {
          offset,
          sentAt,
          value,
          fate: attributes & TRANSACTIONAL ? "open" : "committed",
        };
        all.push(record);
        if (record.fate === "open") undecided.push(record);
      }
    }
  }
  return all;
}

/** Names the transactions that have written to the topic and not ended. */
export function openTransactions(stack: Stack, topic: Topic, partitions: number): string[] {
  return Array.from({ length: partitions }, (_, partition) => {
    const last = [...batchesIn(bytesOf(stack, topic, partition))].at(-1);
    return !last || last.readInt16BE(21) & CONTROL ? [] : [`${partition}@${last.readBigInt64BE(0)}`];
  }).flat();
}

/** Cuts the marker off the end of a young partition, whose one broker must be down. */
export function loseMarker(stack: Stack, topic: Topic, partition: number): void {
  const bytes = bytesOf(stack, topic, partition);
  const last = [...batchesIn(bytes)].at(-1);
  if (!last || !(last.readInt16BE(21) & CONTROL)) throw new Error(`${topic} does not end in a marker.`);
  const segment = join(folderOf(stack.brokers[0], topic, partition), `${"0".repeat(20)}.log`);
  truncateSync(segment, bytes.length - last.length);
}

/** Decodes a record's value with the schema that its writer used. */
export function decoderWith(
  schemaOf: (id: number) => Promise<string>,
): (value: Buffer) => Promise<OnbookEvent> {
  const types = new Map<number, avro.Type>();
  return async (value) => {
    const id = value.readInt32BE(1);
    if (!types.has(id)) types.set(id, avro.Type.forSchema(JSON.parse(await schemaOf(id))));
    const type = types.get(id) as avro.Type;
    return { type: type.name?.split(".").at(-1), ...type.fromBuffer(value.subarray(5)) };
  };
}

/** Every record of the topics, aborted ones too, decoded with the schemas that the registry has now. */
export async function readLog(stack: Stack, topics: readonly Topic[], partitions: number): Promise<Logged[]> {
  const decode = decoderWith(async (id) => {
    const reply = await fetch(`${stack.addresses.registry}/schemas/ids/${id}`);
    return ((await reply.json()) as { schema: string }).schema;
  });
  const log: Logged[] = [];
  for (const topic of topics) {
    for (let partition = 0; partition < partitions; partition++) {
      for (const { value, ...record } of storedIn(bytesOf(stack, topic, partition))) {
        log.push({ topic, partition, ...record, event: await decode(value) });
      }
    }
  }
  return log;
}
