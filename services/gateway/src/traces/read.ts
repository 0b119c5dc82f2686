import { messageOf } from "@onbook/service";
import {
  callsIn,
  causeOf,
  decodeOtlp,
  type PlacedCall,
  type Span,
  spansIn,
  TooManyItems,
  UnreadCalls,
} from "@onbook/transcripts";
import { ZodError } from "zod";
import { countValues } from "../adapters/splice.ts";
import { HttpError } from "../http-error.ts";

/** Spans, attributes and events in one request. Each takes two bytes to send, and far more to hold. */
export const MAX_TRACE_ITEMS = 500_000;
/** In JSON, an attribute takes four values, and a span about ten. */
const MAX_TRACE_JSON_VALUES = 10 * MAX_TRACE_ITEMS;

export interface TraceBatch {
  calls: Iterable<PlacedCall["call"]>;
  /** The model calls whose messages cannot be read. */
  unread: { count: number; message: string };
}

/** The model calls in the body of an OTLP request. Throws an `HttpError` for one that cannot be read. */
export function readTraces(bytes: Buffer, isProtobuf: boolean): TraceBatch {
  const unread = new UnreadCalls();
  const calls = callsIn(readSpans(bytes, isProtobuf), unread);
  return { calls, unread: { count: unread.count, message: unread.message } };
}

function readSpans(bytes: Buffer, isProtobuf: boolean): Span[] {
  if (!isProtobuf && bytes.length > MAX_TRACE_JSON_VALUES && countValues(bytes) > MAX_TRACE_JSON_VALUES)
    throw new HttpError(413, "The body has too many JSON values.");
  try {
    const body = isProtobuf
      ? decodeOtlp("Request", bytes, MAX_TRACE_ITEMS)
      : JSON.parse(new TextDecoder().decode(bytes));
    return spansIn(body, MAX_TRACE_ITEMS);
  } catch (error) {
    if (error instanceof TooManyItems) throw new HttpError(413, error.message);
    // Node's message for bad JSON quotes the body, which may hold a secret.
    if (error instanceof SyntaxError) throw new HttpError(400, "The body is not JSON.");
    throw unreadable(error);
  }
}

export function unreadable(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  return new HttpError(
    400,
    `The body cannot be read: ${error instanceof ZodError ? causeOf(error) : messageOf(error)}`,
  );
}
