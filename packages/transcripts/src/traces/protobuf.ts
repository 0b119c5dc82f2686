import { OnbookError } from "@onbook/service";
import protobuf from "protobufjs";
import type { Fields } from "../api/json.ts";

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

let root: protobuf.Root | undefined;

function typeOf(name: MessageName): protobuf.Type {
  root ??= protobuf.parse(SCHEMA, { keepCase: true }).root;
  return root.lookupType(name);
}

/** A protobuf message in the shape that it has in OTLP's JSON, except that ids are bytes. */
export function decodeOtlp(name: MessageName, bytes: Uint8Array): Fields {
  const type = typeOf(name);
  try {
    return type.toObject(type.decode(bytes), { longs: String });
  } catch {
    throw new OnbookError("this is not OTLP protobuf, or it is cut short or nested too deeply.");
  }
}

export function encodeOtlp(name: MessageName, message: Fields): Buffer {
  const type = typeOf(name);
  return Buffer.from(type.encode(type.fromObject(message)).finish());
}
