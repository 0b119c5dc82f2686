// AWS's binary event stream: https://docs.aws.amazon.com/transcribe/latest/dg/streaming-setting-up.html
import { createRequire } from "node:module";
import { awsErrorOf, type Fields, fieldsOf, stringOf } from "@onbook/transcripts";
import type * as EventStreams from "@smithy/core/event-streams";
import type { EventSplitter, StreamFormat } from "../adapter.ts";

const LENGTH_BYTES = 4;

let loaded: EventStreams.EventStreamCodec | undefined;

/** AWS's codec is loaded with the first such stream. */
function codec(): EventStreams.EventStreamCodec {
  if (!loaded) {
    const { EventStreamCodec }: typeof EventStreams = createRequire(import.meta.url)(
      "@smithy/core/event-streams",
    );
    loaded = new EventStreamCodec(
      (text) => Buffer.from(text).toString(),
      (text) => Buffer.from(text),
    );
  }
  return loaded;
}

/** Throws for a message whose checksum is wrong. */
function decode(bytes: Buffer): Fields {
  const { headers, body } = codec().decode(bytes);
  const header = (name: string): string => stringOf(headers[name]?.value);
  const payload = body.length > 0 ? fieldsOf(JSON.parse(Buffer.from(body).toString())) : {};
  if (header(":message-type") !== "event") {
    return {
      type: "error",
      error: awsErrorOf(payload) ?? (header(":error-message") || header(":exception-type")),
    };
  }
  // InvokeModel wraps the model's own event. Converse names its event in a header.
  const type = header(":event-type");
  if (type !== "chunk") return { ...payload, type };
  return fieldsOf(JSON.parse(Buffer.from(stringOf(payload.bytes), "base64").toString()));
}

function splitter(onEvent: (bytes: Buffer) => void): EventSplitter {
  let pieces: Uint8Array[] = [];
  let size = 0;
  /** How many bytes there must be before anything more can be read. A message starts with its length. */
  let needed = LENGTH_BYTES;
  return {
    feed(bytes) {
      pieces.push(bytes);
      size += bytes.length;
      if (size < needed) return;
      let rest = Buffer.concat(pieces);
      // If a message is damaged, those before it must not be read again with the next piece.
      [pieces, size] = [[], 0];
      for (;;) {
        needed = rest.length < LENGTH_BYTES ? LENGTH_BYTES : rest.readUInt32BE();
        if (needed < LENGTH_BYTES) throw new RangeError("A message of the stream has no length.");
        if (rest.length < needed) break;
        onEvent(rest.subarray(0, needed));
        rest = rest.subarray(needed);
      }
      [pieces, size] = [[rest], rest.length];
    },
    end() {
      if (size > 0) onEvent(Buffer.concat(pieces));
    },
  };
}

const FORMAT: StreamFormat = {
  parser: (onEvent) => splitter((bytes) => onEvent(decode(bytes))).feed,
  splitter,
  keepAlive: null,
};

/** `Adapter.streamError` for Bedrock's own APIs. */
export function validationException(message: string): Uint8Array {
  const text = (value: string): { type: "string"; value: string } => ({ type: "string", value });
  const headers = {
    ":message-type": text("exception"),
    ":exception-type": text("validationException"),
    ":content-type": text("application/json"),
  };
  return codec().encode({ headers, body: Buffer.from(JSON.stringify({ message })) });
}

/** `Adapter.streamFormat` for Bedrock's own APIs. */
export function awsEventStream(contentType: string): StreamFormat | null {
  return contentType.includes("application/vnd.amazon.eventstream") ? FORMAT : null;
}
