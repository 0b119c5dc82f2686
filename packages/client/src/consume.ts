import type { Topic } from "@onbook/schemas";
import type { ConsumeOptions, Consumer } from "./consumer.ts";

/**
 * Hands the committed events of some topics to a handler, at least once each, until it is stopped.
 * It resolves once reading has begun, and rejects if the log cannot be opened. Later outages are waited out.
 */
export async function consume<T extends Topic, Checks extends boolean = false>(
  options: ConsumeOptions<T, Checks>,
): Promise<Consumer> {
  // Loaded late, so that a program which never consumes does not pay for Kafka's client and SQLite.
  const { subscribe } = await import("./consuming/subscribe.ts");
  return subscribe(options);
}
