import { OnbookError } from "@onbook/service";
import protobuf from "protobufjs";
import type { Fields } from "../api/json.ts";
import { TooManyItems } from "./otlp.ts";

/** The fields of OTLP's trace messages that Onbook reads or writes, with the numbers that opentelemetry-proto v1 gives them. */
const SCHEMA = `syntax = "proto3";
  message Request { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
  message Scope { string name = 1; }
  message Span {
    bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4;
    fixed64 startTimeUnixNano = 7; fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9; uint32 droppedAttributesCount = 10;
    repeated Event events = 11; uint32 droppedEventsCount = 12; SpanStatus status = 15;
  }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
      ArrayValue arrayValue = 5; KeyValueList kvlistValue = 6;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Response { PartialSuccess partialSuccess = 1; }
  message PartialSuccess { int64 rejectedSpans = 1; string errorMessage = 2; }
  message Status { int32 code = 1; string message = 2; }`;

type MessageName = "Request" | "Response" | "Status";

/** An attribute has a length for itself, its key, its value and that value's text. */
const LENGTHS_PER_ITEM = 4;

let root: protobuf.Root | undefined;

function typeOf(name: MessageName): protobuf.Type {
  root ??= protobuf.parse(SCHEMA, { keepCase: true }).root;
  return root.lookupType(name);
}

/** A protobuf message in the shape that it has in OTLP's JSON, except that ids are bytes. */
export function decodeOtlp(
  name: MessageName,
  bytes: Uint8Array,
  maxItems = Number.POSITIVE_INFINITY,
): Fields {
  const type = typeOf(name);
  // Every nested message has a length, so counting the lengths stops a flood of empty ones before it fills the memory.
  const reader = protobuf.Reader.create(bytes);
  const readLength = reader.uint32.bind(reader);
  let lengthsLeft = maxItems * LENGTHS_PER_ITEM;
  reader.uint32 = (): number => {
    if (--lengthsLeft < 0) throw new TooManyItems(maxItems);
    return readLength();
  };
  try {
    return type.toObject(type.decode(reader), { longs: String });
  } catch (error) {
    if (error instanceof TooManyItems) throw error;
    throw new OnbookError("this is not OTLP protobuf, or it is cut short or nested too deeply.");
  }
}

export function encodeOtlp(name: MessageName, message: Fields): Buffer {
  const type = typeOf(name);
  return Buffer.from(type.encode(type.fromObject(message)).finish());
}
