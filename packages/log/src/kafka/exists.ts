import { KafkaClient } from "./client.ts";
import type { KafkaLogOptions } from "./settings.ts";
import { administer, existingTopics } from "./topics.ts";

/** Whether Onbook has ever run on this cluster under this prefix. It creates nothing. */
export function existsOnKafka(options: KafkaLogOptions): Promise<boolean> {
  return administer(
    new KafkaClient(options),
    options,
    async (admin) => (await existingTopics(admin, options)).length > 0,
  );
}
