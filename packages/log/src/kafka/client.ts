import { readFileSync } from "node:fs";
import net from "node:net";
import tls from "node:tls";
import { messageOf, OnbookError } from "@onbook/service";
import kafkajs, { type Kafka, type KafkaConfig, type Producer, type ProducerConfig } from "kafkajs";
import pRetry from "p-retry";
import { saslOf } from "./sasl.ts";
import { brokersOf, type KafkaLogOptions } from "./settings.ts";

/** Every field is given, because kafkajs changes its defaults when NODE_ENV is "test". About 0.5 s in all. */
const RETRY = { initialRetryTime: 2, multiplier: 2, factor: 0.2, maxRetryTime: 250, retries: 8 };
const CONNECT_MS = 3000;
/** The longest that a request or a transaction may take. */
export const DEADLINE_MS = 15_000;

/**
 * Makes kafkajs clients whose sockets end with a signal. After a failure kafkajs can be left with stale brokers or a
 * stuck transaction, so nothing is ever repaired: the signal is aborted, and a new client is made.
 */
export class KafkaClient {
  readonly #config: KafkaConfig;

  constructor(options: KafkaLogOptions) {
    if (!options.kafka) throw new OnbookError("No Kafka broker is set. Pass --kafka HOST:PORT.");
    this.#config = {
      clientId: "onbook",
      brokers: brokersOf(options.kafka),
      connectionTimeout: CONNECT_MS,
      requestTimeout: DEADLINE_MS,
      retry: RETRY,
      logLevel: kafkajs.logLevel.NOTHING,
      ...tlsOf(options),
      ...saslOf(options),
    };
  }

  open(signal: AbortSignal, onDisconnect?: () => void): Kafka {
    return new kafkajs.Kafka({
      ...this.#config,
      socketFactory({ host, port, ssl, onConnect }) {
        signal.throwIfAborted();
        const socket = ssl
          ? tls.connect({ host, port, ...(net.isIP(host) ? {} : { servername: host }), ...ssl }, onConnect)
          : net.connect({ host, port }, onConnect);
        const destroy = (): unknown => socket.destroy(new Error("the connection was given up"));
        signal.addEventListener("abort", destroy);
        socket.once("close", () => {
          signal.removeEventListener("abort", destroy);
          onDisconnect?.();
        });
        return socket.setNoDelay(true).setKeepAlive(true, 60_000);
      },
    });
  }

  async producer(
    signal: AbortSignal,
    transactionalId?: string,
    { onDisconnect, ...config }: ProducerConfig & { onDisconnect?: () => void } = {},
  ): Promise<Producer> {
    const producer = this.open(signal, onDisconnect).producer({
      idempotent: true,
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      ...(transactionalId && { transactionalId, transactionTimeout: DEADLINE_MS }),
      ...config,
    });
    await producer.connect();
    return producer;
  }
}

/** Repeats a request until the coordinator has written the markers of the transaction before it. */
export function afterLastTransaction<R>(request: () => Promise<R>, signal: AbortSignal): Promise<R> {
  return pRetry(request, {
    ...{ retries: Number.POSITIVE_INFINITY, minTimeout: 1, factor: 1.5, maxTimeout: 50 },
    shouldRetry: ({ error }) => codeOf(error) === "CONCURRENT_TRANSACTIONS" && !signal.aborted,
  });
}

/** The protocol's name for an error, such as REBALANCE_IN_PROGRESS. */
export function codeOf(error: unknown): string {
  const { type, cause } = (error ?? {}) as { type?: string; cause?: unknown };
  return type ?? (cause ? codeOf(cause) : "");
}

function tlsOf({ kafkaTls, kafkaCa, kafkaCert, kafkaKey }: KafkaLogOptions): Pick<KafkaConfig, "ssl"> {
  if (!kafkaCert !== !kafkaKey) throw new OnbookError("Pass --kafka-cert and --kafka-key together.");
  if (!kafkaTls && !kafkaCa && !kafkaCert) return {};
  const read = (path: string | undefined): Buffer | undefined => (path ? readFileSync(path) : undefined);
  try {
    const secureContext = tls.createSecureContext({
      ca: read(kafkaCa),
      cert: read(kafkaCert),
      key: read(kafkaKey),
    });
    return { ssl: { secureContext } };
  } catch (error) {
    throw new OnbookError(`Cannot use --kafka-ca, --kafka-cert or --kafka-key: ${messageOf(error)}.`);
  }
}
