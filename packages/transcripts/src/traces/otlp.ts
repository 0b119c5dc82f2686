import { OnbookError } from "@onbook/service";
import { z } from "zod";
import { type Fields, fieldsOf, listOf, stringOf } from "../api/json.ts";

/** What Onbook reads of an OpenTelemetry span. Times are in milliseconds. */
export interface Span {
  traceId: string;
  spanId: string;
  hasParent: boolean;
  /** The name of the instrumentation that made it. */
  scope: string;
  start: number;
  end: number;
  /** Its own, over those of its resource. */
  attributes: Fields;
  /** How many attributes and events the SDK dropped at its limits. */
  dropped: number;
  events: { name: string; attributes: Fields }[];
  /** Null unless its status is an error. */
  error: string | null;
}

const MAX_NESTING = 64;
const LAST_YEAR = Date.UTC(9999, 0);

/** Protobuf's JSON form may leave out an empty list, or write it as null. */
function list<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

const attributes = list(z.object({ key: z.string().default(""), value: z.unknown().optional() })).transform(
  (pairs) => recordOf(pairs, 0),
);
const id = z
  .union([z.string(), z.instanceof(Uint8Array).transform((bytes) => Buffer.from(bytes).toString("hex"))])
  .nullish()
  .transform((text) => text?.toLowerCase() ?? "");
const nanoseconds = z.coerce
  .number()
  .transform((nanos) => Math.round(nanos / 1e6))
  .pipe(z.number().min(0).max(LAST_YEAR))
  .default(0);
const count = z.coerce.number().catch(0);

const OtlpSpan = z.object({
  traceId: id,
  spanId: id,
  parentSpanId: id,
  startTimeUnixNano: nanoseconds,
  endTimeUnixNano: nanoseconds,
  attributes,
  droppedAttributesCount: count,
  droppedEventsCount: count,
  events: list(z.object({ name: z.string().default(""), attributes })),
  status: z.object({ code: z.unknown().optional(), message: z.string().nullish() }).nullish(),
});

const ExportRequest = z.object({
  resourceSpans: list(
    z.object({
      resource: z.object({ attributes }).nullish(),
      scopeSpans: list(
        z.object({ scope: z.object({ name: z.string().nullish() }).nullish(), spans: list(OtlpSpan) }),
      ),
    }),
  ),
});

export class TooManyItems extends OnbookError {
  constructor(limit: number) {
    super(`The request has over ${limit} spans, attributes and events.`);
  }
}

/** How many items the lists in a value have, at any depth. */
function itemsIn(value: unknown): number {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return 0;
  return Object.values(value).reduce(
    (sum, item) => sum + itemsIn(item),
    Array.isArray(value) ? value.length : 0,
  );
}

/** The spans of an OTLP `ExportTraceServiceRequest`. Throws a `ZodError` or an `OnbookError` for anything else. */
export function spansIn(request: unknown, maxItems?: number): Span[] {
  if (maxItems && itemsIn(request) > maxItems) throw new TooManyItems(maxItems);
  return ExportRequest.parse(request).resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans.flatMap(({ scope, spans }) =>
      spans.map((span) => ({
        traceId: span.traceId,
        spanId: span.spanId,
        hasParent: /[^0]/.test(span.parentSpanId),
        scope: scope?.name ?? "",
        start: span.startTimeUnixNano,
        end: Math.max(span.startTimeUnixNano, span.endTimeUnixNano),
        // A copy for each span would take time in proportion to spans times resource attributes.
        attributes: Object.setPrototypeOf(span.attributes, resource?.attributes ?? null),
        dropped: span.droppedAttributesCount + span.droppedEventsCount,
        events: span.events,
        error: errorIn(span.status ?? {}, span.attributes),
      })),
    ),
  );
}

function errorIn({ code, message }: Fields, own: Fields): string | null {
  if (code !== 2 && code !== "STATUS_CODE_ERROR") return null;
  return stringOf(message) || stringOf(own["error.type"]) || "the call failed";
}

function recordOf(pairs: readonly Fields[], depth: number): Fields {
  return Object.fromEntries(pairs.map(({ key, value }) => [stringOf(key), plainValue(value, depth)]));
}

/** An OTLP `AnyValue` as the JSON value that it stands for. Bytes become null. */
function plainValue(anyValue: unknown, depth: number): unknown {
  if (depth > MAX_NESTING) throw new OnbookError(`an attribute is nested over ${MAX_NESTING} levels deep.`);
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = fieldsOf(anyValue);
  if (arrayValue) return listOf(fieldsOf(arrayValue).values).map((item) => plainValue(item, depth + 1));
  if (kvlistValue) return recordOf(listOf(fieldsOf(kvlistValue).values), depth + 1);
  const number = intValue ?? doubleValue;
  if (typeof number === "string" || typeof number === "number") return Number(number);
  return stringValue ?? boolValue ?? null;
}
