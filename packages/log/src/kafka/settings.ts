import { duration, httpUrl, label, setting, toggle, wholeNumber } from "@onbook/service";
import { z } from "zod";

const isBroker = (address: string): boolean =>
  /^[\w.-]+:\d{1,5}$/.test(address) && URL.canParse(`kafka://${address}`);

export const brokersOf = (list: string): string[] => list.split(",").map((address) => address.trim());

const brokers = z.string().refine((list) => brokersOf(list).every(isBroker), "must be HOST:PORT[,HOST:PORT]");
const text = z.string().min(1, "must not be empty").optional();

export const kafkaSettings = z.object({
  kafka: setting(brokers.optional(), { help: "Kafka brokers, separated by commas", value: "HOST:PORT" }),
  kafkaTls: setting(toggle.prefault(false), { help: "connect to Kafka over TLS" }),
  kafkaCa: setting(text, { help: "PEM certificates to trust for Kafka; turns TLS on", value: "FILE" }),
  kafkaCert: setting(text, { help: "PEM client certificate for Kafka; turns TLS on", value: "FILE" }),
  kafkaKey: setting(text, { help: "PEM key of the client certificate", value: "FILE" }),
  kafkaSasl: setting(z.enum(["plain", "scram-sha-256", "scram-sha-512", "oauthbearer"]).optional(), {
    help: "SASL mechanism: plain, scram-sha-256, scram-sha-512 or oauthbearer",
    value: "MECHANISM",
  }),
  kafkaUsername: setting(text, { help: "SASL user name, or the OAuth client id", value: "NAME" }),
  kafkaPassword: setting(text, {
    help: "SASL password, or the OAuth client secret; prefer the variable to the flag",
    value: "SECRET",
  }),
  kafkaTokenUrl: setting(httpUrl.optional(), {
    help: "for oauthbearer: an OAuth token endpoint",
    value: "URL",
  }),
  kafkaTokenScope: setting(text, { help: "the scope to ask that endpoint for", value: "SCOPE" }),
  kafkaTokenCommand: setting(text, {
    help: "for oauthbearer: a shell command that prints a token",
    value: "COMMAND",
  }),
  kafkaSaslExtension: setting(z.array(label).optional(), {
    help: "for oauthbearer: a SASL extension to send",
    value: "KEY=VALUE",
    repeat: true,
  }),
  registry: setting(httpUrl.optional(), { help: "Confluent-compatible schema registry", value: "URL" }),
  registryUsername: setting(text, { help: "user name for the registry's basic auth", value: "NAME" }),
  registryPassword: setting(text, { help: "its password; prefer the variable to the flag", value: "SECRET" }),
  partitions: setting(wholeNumber(1, 1000).prefault(4), { help: "partitions of a new log", value: "N" }),
  replication: setting(wholeNumber(1, 100).optional(), {
    help: "replicas of new topics; 3 if not given, or all brokers if there are fewer",
    value: "N",
  }),
  retention: setting(duration.refine((ms) => ms >= 1000, "must be at least 1s").optional(), {
    help: "how long a quiet run is kept, and new topics keep events; for ever if not given",
    value: "DURATION",
  }),
});

/** With no dot, hyphen or capital, it is safe in a topic's name and an unquoted SQL name alike. */
const prefix = z
  .string()
  .regex(/^([a-z][a-z0-9_]{0,39})?$/, "must be up to 40 of a-z, 0-9 and _, starting with a letter");

export const prefixSettings = z.object({
  prefix: setting(prefix.optional(), {
    help: "keeps these topics, groups and tables apart from another Onbook's",
    value: "NAME",
  }),
});

export type KafkaSettings = z.output<typeof kafkaSettings>;
export type KafkaLogOptions = Partial<KafkaSettings> & { partitions: number; prefix?: string | undefined };

/** What the broker calls a topic, a group or a transactional id. */
export function prefixed(prefix: string | undefined, name: string): string {
  return prefix ? `${prefix}.${name}` : name;
}
