import { kafkaSettings, prefixSettings } from "@onbook/log";
import { TOPICS } from "@onbook/schemas";
import { httpUrl, OnbookError } from "@onbook/service";
import { z } from "zod";

const handler = z.custom((value) => typeof value === "function", "must be a function");

const embedded = z.strictObject({
  data: z.string("must be a folder, unless log.kafka is given").min(1, "must not be empty"),
  kafka: z.undefined().optional(),
});

const onKafka = z.strictObject({
  ...kafkaSettings.omit({ partitions: true, replication: true, retention: true }).shape,
  ...prefixSettings.shape,
  registry: httpUrl,
  data: z.undefined("must be left out when log.kafka is given").optional(),
});

const reading = z
  .strictObject({
    log: z.looseObject({}, "must be { data } or { kafka, registry }"),
    topics: z
      .array(z.enum(TOPICS, `must be one of ${TOPICS.join(", ")}`), "must be a list of topics")
      .min(1, "must name a topic"),
    checks: z.boolean("must be true or false").optional(),
    group: z
      .string()
      .regex(/^[\w.-]{1,100}$/, "must be 1 to 100 letters, digits, dots, hyphens and underscores")
      .optional(),
    from: z.union([z.enum(["start", "now"]), handler], 'must be "start", "now" or a function').optional(),
    onEvent: handler.optional(),
    onBatch: handler.optional(),
    onWarning: handler.optional(),
  })
  .refine(({ onEvent, onBatch }) => !onEvent !== !onBatch, "give either onEvent or onBatch");

export type Address = z.output<typeof embedded> | z.output<typeof onKafka>;

/** Checks options that may come from plain JavaScript, and returns the address of their log. */
export function addressIn(options: unknown): Address {
  const { log } = parsed(reading, options, []);
  return log.kafka === undefined ? parsed(embedded, log, ["log"]) : parsed(onKafka, log, ["log"]);
}

function parsed<Schema extends z.ZodType>(schema: Schema, value: unknown, at: string[]): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0] as z.core.$ZodIssue;
  const place = z.core.toDotPath([...at, ...path]);
  throw new OnbookError(
    `consume(): ${place}${place && (message.startsWith("must ") ? " " : ": ")}${message}.`,
  );
}
