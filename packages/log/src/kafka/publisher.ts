import type { Producer } from "kafkajs";
import type { Outgoing } from "../records.ts";
import type { Brokers } from "./internals/brokers.ts";
import { Reconnecting } from "./reconnecting.ts";
import { requestsOf, send } from "./send.ts";

/**
 * Keeps one send in flight, and gathers what is published meanwhile into the next. With several in flight, kafkajs
 * can reuse a sequence number after a lost reply, and the broker then drops a new record as a repeat.
 */
export class Publisher {
  readonly #producer: Reconnecting<Producer>;
  #gathering: Outgoing[][] | null = null;
  #last: Promise<void> = Promise.resolve();
  readonly #brokers: Brokers;

  constructor(brokers: Brokers, closed: AbortSignal) {
    this.#brokers = brokers;
    this.#producer = new Reconnecting((signal) => brokers.client.producer(signal), closed);
  }

  publish(records: Outgoing[]): Promise<void> {
    if (!this.#gathering) {
      this.#gathering = [];
      this.#last = this.#sendAfter(this.#last, this.#gathering);
    }
    this.#gathering.push(records);
    return this.#last;
  }

  async drain(): Promise<void> {
    await this.#last.catch(() => {});
  }

  /** A failure also fails what was gathered behind it, which would otherwise overtake the caller's retry. */
  async #sendAfter(previous: Promise<void>, gathered: Outgoing[][]): Promise<void> {
    try {
      await previous.finally(() => {
        this.#gathering = null;
      });
      for (const request of requestsOf(gathered.flat())) {
        await this.#producer.use((producer) => send(this.#brokers, producer, request));
      }
    } finally {
      if (!this.#gathering) this.#last = Promise.resolve();
    }
  }
}
