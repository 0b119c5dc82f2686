import { inspect } from "node:util";
import type { Batch, ConsumeOptions as LogReading, Progress } from "@onbook/log";
import type { Topic } from "@onbook/schemas";
import { printable } from "@onbook/service";
import type { ConsumeOptions, Consumer, Batch as Handed } from "../consumer.ts";
import { isHandedOver } from "../events.ts";
import { openExisting } from "./open.ts";
import { addressIn } from "./options.ts";

/** No service's group begins with this, and no `--prefix` can, as that has no hyphen. */
const GROUP_PREFIX = "consumer-";

export async function subscribe<T extends Topic, Checks extends boolean>(
  options: ConsumeOptions<T, Checks>,
): Promise<Consumer> {
  const address = addressIn(options);
  const warn = options.onWarning ?? ((message: string) => console.warn(`onbook: ${printable(message)}`));
  const log = await openExisting(address, warn);
  try {
    await log.consume({
      topics: [...new Set(options.topics)],
      group: options.group && GROUP_PREFIX + options.group,
      from: startOf(options),
      async onBatch(batch, progress) {
        await handle(options, batch, progress);
        for (const { offset, reason } of batch.refused) {
          warn(`Passed over offset ${offset} in partition ${batch.partition} of ${batch.topic}: ${reason}.`);
        }
      },
    });
  } catch (error) {
    await log.close();
    throw error;
  }
  return { ends: (topic) => log.ends(topic), stop: () => log.close() };
}

function startOf<T extends Topic, Checks extends boolean>({
  from,
}: ConsumeOptions<T, Checks>): LogReading<T>["from"] {
  if (typeof from !== "function") return from === "now" ? "latest" : "earliest";
  return async (topic, partition) => {
    const offset = await from(topic, partition);
    if (Number.isSafeInteger(offset) && offset >= 0) return offset;
    throw new Error(`from() gave ${inspect(offset)}, which is not an offset`);
  };
}

/** What this throws, the log reports, and then it reads the partition again. */
async function handle<T extends Topic, Checks extends boolean>(
  options: ConsumeOptions<T, Checks>,
  { topic, partition, records: all, next }: Batch<T>,
  { signal, reach }: Progress,
): Promise<void> {
  const records = all.filter(({ event }) => isHandedOver(event, options.checks)) as Handed<
    T,
    Checks
  >["records"];
  if (options.onBatch) return void (await options.onBatch({ topic, partition, records, next }));
  for (const { offset, event } of records) {
    try {
      // A slow handler with a long batch would hold up a stop, or the whole group's rebalance.
      signal.throwIfAborted();
      await options.onEvent(event, { topic, partition, offset });
    } catch (error) {
      await reach(offset);
      throw new Error(`onEvent threw at offset ${offset}: ${inspect(error)}`);
    }
  }
}
