import { COMPATIBILITY, SchemaRegistry, SchemaType } from "@kafkajs/confluent-schema-registry";
import { DEFINITIONS, type Decoder, type Definition, decoderFor, type EventType } from "@onbook/schemas";
import { type Logger, messageOf, OnbookError, oneLine } from "@onbook/service";
import { proxyAgentFor } from "@onbook/service/outgoing";
import type avro from "avsc";
import { LRUCache } from "lru-cache";
import pRetry from "p-retry";
import type { Schemas } from "../records.ts";
import { type KafkaLogOptions, prefixed } from "./settings.ts";

const FIRST_ANSWER_MS = 6000;
const ANSWER_MS = 20_000;
const FIRST = DEFINITIONS[0] as Definition;

const statusOf = (error: unknown): number | undefined => (error as { status?: number }).status;
const otherLevelIn = (error: unknown): COMPATIBILITY | undefined =>
  /^Compatibility does not match.* != (\w+)\)/.exec(messageOf(error))?.[1] as COMPATIBILITY | undefined;

/** The schema registry. Subjects are named by topic and record, as Confluent's TopicRecordNameStrategy has it. */
export class Registry {
  /** Without any credentials that it was given with. */
  readonly address: string;
  readonly #options: KafkaLogOptions;

  constructor(options: KafkaLogOptions) {
    this.#options = options;
    const { registry, registryUsername, registryPassword } = options;
    if (!registry) throw new OnbookError("Kafka needs a schema registry. Pass --registry URL.");
    if (!registryUsername !== !registryPassword) {
      throw new OnbookError("Pass --registry-username and --registry-password together.");
    }
    const { origin, pathname, username } = new URL(registry);
    if (username) {
      throw new OnbookError(
        "Move the credentials in --registry to --registry-username and --registry-password.",
      );
    }
    this.address = origin + pathname.replace(/(?<!\/)\/+$/, "");
  }

  /** The id of each of our schemas, or null where it is not registered. */
  async lookUp(): Promise<(number | null)[]> {
    const first = await this.#idOf(FIRST, FIRST_ANSWER_MS);
    return [first, ...(await Promise.all(DEFINITIONS.slice(1).map((definition) => this.#idOf(definition))))];
  }

  /** Registers what is missing. Afterwards the registry is needed only for records written with other schemas. */
  async open(logger: Logger): Promise<Schemas> {
    const known = await this.lookUp();
    const ids = new Map<EventType, number>();
    const ours = new Map<number, Definition>();
    // One at a time: registries take writes in turn, and some fail those that overlap.
    for (const [index, definition] of DEFINITIONS.entries()) {
      const id = known[index] ?? (await this.#register(definition, logger));
      ids.set(definition.type, id);
      ours.set(id, definition);
    }

    const decoders = new LRUCache<number, Decoder>({ max: 1000 });
    return {
      idOf: (type) => ids.get(type) as number,
      decoderOf: async (id) => {
        if (!decoders.has(id)) {
          const own = ours.get(id);
          const decoder = own
            ? decoderFor(JSON.stringify(own.schema))
            : await this.#fetch(id, ids.get(FIRST.type));
          if (decoder) decoders.set(id, decoder);
        }
        return decoders.get(id) ?? null;
      },
    };
  }

  /** The one line for a failure of `lookUp` or `open`. */
  explain(error: unknown): OnbookError {
    const advice = [401, 403].includes(statusOf(error) ?? 0)
      ? "Check --registry-username and --registry-password."
      : "Check --registry.";
    const reason = oneLine(messageOf(error).replace(/^onbook - (Error, status 400: )?/, ""), 200);
    return new OnbookError(`Cannot use the schema registry at ${this.address}: ${reason}. ${advice}`, {
      cause: error,
    });
  }

  /** A new one each time, since it keeps every schema that it ever saw. */
  #client(timeout: number = ANSWER_MS): SchemaRegistry {
    const { registryUsername: username, registryPassword: password } = this.#options;
    return new SchemaRegistry({
      host: this.address,
      clientId: "onbook",
      agent: proxyAgentFor(this.address),
      retry: { retries: 0 },
      middlewares: [() => ({ prepareRequest: async (next) => (await next()).enhance({ timeout }) })],
      ...(username && password && { auth: { username, password } }),
    });
  }

  #entryOf({ topic, type, schema }: Definition): [string, { type: SchemaType.AVRO; schema: string }] {
    const subject = `${prefixed(this.#options.prefix, topic)}-onbook.${type}`;
    return [subject, { type: SchemaType.AVRO, schema: JSON.stringify(schema) }];
  }

  async #idOf(definition: Definition, timeout?: number): Promise<number | null> {
    try {
      const id = await this.#client(timeout).getRegistryIdBySchema(...this.#entryOf(definition));
      if (!Number.isInteger(id)) throw new Error("it does not answer as a registry does");
      return id;
    } catch (error) {
      // The client gives this name to a 404 alone.
      if ((error as Error).name === "ConfluentSchemaRegistryError") return null;
      throw error;
    }
  }

  #register(definition: Definition, logger: Logger): Promise<number> {
    const [subject, schema] = this.#entryOf(definition);
    const attempt = async (compatibility: COMPATIBILITY): Promise<number> =>
      (await this.#client().register(schema, { subject, compatibility })).id;
    const once = async (attemptNumber: number): Promise<number> => {
      try {
        return await attempt(COMPATIBILITY.FULL_TRANSITIVE);
      } catch (error) {
        // The client refuses a subject that has another level. A service that is starting may be about to set ours;
        // otherwise it is the operator's choice, and stays.
        const level = otherLevelIn(error);
        if (!level) throw error;
        const id = await this.#idOf(definition);
        if (id !== null) return id;
        if (attemptNumber < 3) throw error;
        logger.warn(`The subject ${subject} has compatibility ${level}, not FULL_TRANSITIVE.`);
        return attempt(level);
      }
    };
    // When services start together, all but one can lose the race for a new subject.
    return pRetry(once, {
      retries: 6,
      minTimeout: 30,
      randomize: true,
      shouldRetry: ({ error }) =>
        !!otherLevelIn(error) || statusOf(error) === 409 || (statusOf(error) ?? 0) >= 500,
    });
  }

  async #fetch(id: number, firstId: number | undefined): Promise<Decoder | null> {
    if (id < 0) return null;
    let answer = await this.#decoderOf(id);
    // A proxy's error page, or a registry that has lost its data, is an outage and says nothing about the record.
    // So a bad answer counts only if it comes again after the registry has shown that it is sound.
    if (typeof answer === "string") {
      if ((await this.#idOf(FIRST)) !== firstId)
        throw this.explain(new Error("it no longer has Onbook's schemas"));
      answer = await this.#decoderOf(id);
    }
    if (answer === "unusable") return () => ({ flaw: `schema ${id} is not a usable Avro schema` });
    return answer === "unknown" ? null : answer;
  }

  async #decoderOf(id: number): Promise<Decoder | "unknown" | "unusable"> {
    try {
      const type = (await this.#client().getSchema(id)) as avro.Type;
      return decoderFor(JSON.stringify(type.schema({ exportAttrs: true })));
    } catch (error) {
      const status = statusOf(error);
      if (status === undefined) return "unusable";
      if (status === 404) return "unknown";
      throw this.explain(error);
    }
  }
}
