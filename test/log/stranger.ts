import { type KafkaLogOptions, prefixed } from "@onbook/log";
import { definitionOf, type EventType, parseSchema, type Topic } from "@onbook/schemas";
import pRetry from "p-retry";
import { onTestFinished } from "vitest";
import { KafkaClient } from "../../packages/log/src/kafka/client.ts";
import { services } from "../support/services.ts";

/** Another program on the same broker and registry, which keeps none of the log's rules. */
export function stranger(options: KafkaLogOptions) {
  const life = new AbortController();
  onTestFinished(() => life.abort());
  const client = new KafkaClient({ ...options, kafka: services?.kafka });
  const name = (topic: Topic) => prefixed(options.prefix, topic);
  return {
    name,
    producer: (id?: string) => client.producer(life.signal, id && prefixed(options.prefix, id)),
    async admin() {
      const admin = client.open(life.signal).admin();
      await admin.connect();
      return admin;
    },
    register(schema: { name: string }, topic: Topic = "agent.steps") {
      const path = `/subjects/${name(topic)}-onbook.${schema.name}/versions`;
      // The registry fails a write that overlaps one from another test.
      return pRetry(
        async () => {
          const answer = await askRegistry(path, { schema: JSON.stringify(schema) });
          if (answer.status >= 500) throw new Error(`The registry answered ${JSON.stringify(answer)}.`);
          return answer;
        },
        { retries: 8, minTimeout: 30, randomize: true },
      );
    },
  };
}

export async function askRegistry(path: string, body?: object, method = body ? "POST" : "GET") {
  const headers = { "content-type": "application/vnd.schemaregistry.v1+json" };
  const response = await fetch(services?.registry + path, { method, headers, body: JSON.stringify(body) });
  return { status: response.status, ...(await response.json()) };
}

export function schemaOf(type: EventType, ...moreFields: object[]) {
  const schema = definitionOf(type).schema as { name: string; fields: object[] };
  return { ...schema, fields: [...schema.fields, ...moreFields] };
}

export function framed(id: number, schema: object, value: object) {
  const header = Buffer.alloc(5);
  header.writeInt32BE(id, 1);
  return Buffer.concat([header, parseSchema(schema).toBuffer(value)]);
}
