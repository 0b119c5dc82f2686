import { DEFINITIONS, type Decoder, decoderFor, type EventType, type Topic } from "@onbook/schemas";
import { type Context, messageOf, OnbookError } from "@onbook/service";
import { consume } from "../consume.ts";
import { holdLease } from "../lease.ts";
import type { ConsumeOptions, Log } from "../log.ts";
import { Notifier } from "../notifier.ts";
import { type Outgoing, RecordCodec, type Schemas } from "../records.ts";
import { Subscriptions } from "../subscriptions.ts";
import { EmbeddedEraser } from "./eraser.ts";
import { LogFile } from "./file.ts";
import { asMember, type Embedded } from "./membership.ts";
import { embeddedSource } from "./source.ts";
import { GroupCommitter } from "./writer.ts";

/** How soon the writes of another process are noticed. */
const POLL_MS = 25;

export interface EmbeddedLogOptions {
  /** A file, or ":memory:". */
  path: string;
  /** Used when the file is created. An existing file keeps its own count. */
  partitions: number;
}

export async function openEmbeddedLog(options: EmbeddedLogOptions, { logger }: Context): Promise<Log> {
  const { file, schemas } = open(options);
  const codec = new RecordCodec(schemas, file.partitions);
  const changed = new Notifier();
  const writer = new GroupCommitter(file, changed);
  const eraser = new EmbeddedEraser(file, writer, codec, schemas.decoderNow);
  const embedded: Embedded = { file, changed, writer, eraser, logger };
  const source = embeddedSource(embedded, codec);
  const subscriptions = new Subscriptions();

  let version = file.version();
  const poll = setInterval(() => {
    try {
      const seen = version;
      version = file.version();
      if (version !== seen) changed.notify();
    } catch (error) {
      logger.debug(`Cannot poll the log: ${messageOf(error)}`);
    }
  }, POLL_MS);

  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    clearInterval(poll);
    await subscriptions.close();
    await writer.write(() => {}).finally(() => file.close());
  };

  return {
    partitions: file.partitions,
    partitionOf: (runId) => codec.partitionOf(runId),
    decode: (value) => codec.decodeValue(value),
    async publish(events) {
      const records = codec.encode(events);
      subscriptions.checkOpen();
      await writer.write(() => {
        for (const [index, event] of events.entries()) {
          eraser.append(records[index] as Outgoing);
          eraser.note(event);
        }
      });
    },
    consume: <T extends Topic>(reading: ConsumeOptions<T>) =>
      subscriptions.start((stopped, begun) =>
        consume(
          source,
          (group, handlers) => asMember(embedded, group, reading.topics, stopped, handlers),
          reading,
          stopped,
          begun,
        ),
      ),
    lease: (group, holder) =>
      subscriptions.start((stopped, begun) =>
        asMember(embedded, group, ["agent.steps"], stopped, {
          onJoined: begun,
          onAssigned: (assigned) => holdLease(source, codec, assigned, async () => assigned.transact, holder),
        }),
      ),
    async ends(topic) {
      subscriptions.checkOpen();
      return source.ends(topic);
    },
    keptFor: async () => null,
    lessonsFault: null,
    diskFault: () => writer.diskFault(),
    eraser,
    close: () => (closing ??= close()),
  };
}

type StoredSchemas = Schemas & { decoderNow(id: number): Decoder | null };

function open({ path, partitions }: EmbeddedLogOptions): { file: LogFile; schemas: StoredSchemas } {
  try {
    const file = new LogFile(path, partitions);
    return { file, schemas: storedSchemas(file) };
  } catch (error) {
    throw new OnbookError(`Cannot open the log at ${path}: ${messageOf(error)}.`, { cause: error });
  }
}

function storedSchemas(file: LogFile): StoredSchemas {
  const ids = new Map<EventType, number>(
    file.transaction(() =>
      DEFINITIONS.map(({ type, schema }) => [type, file.register(JSON.stringify(schema))]),
    ),
  );
  const decoders = new Map<number, Decoder>();
  const decoderNow = (id: number): Decoder | null => {
    const schema = decoders.has(id) ? undefined : file.schema(id);
    if (schema) decoders.set(id, decoderFor(schema));
    return decoders.get(id) ?? null;
  };
  return { idOf: (type) => ids.get(type) as number, decoderOf: async (id) => decoderNow(id), decoderNow };
}
