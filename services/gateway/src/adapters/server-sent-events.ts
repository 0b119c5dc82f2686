import { StringDecoder } from "node:string_decoder";
import { createParser } from "eventsource-parser";
import type { EventSplitter, StreamFormat } from "./adapter.ts";

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** An event ends at an empty line, and a line at CR, LF or both: https://html.spec.whatwg.org/#parsing-an-event-stream */
function splitter(onEvent: (bytes: Uint8Array) => void): EventSplitter {
  const pieces: Uint8Array[] = [];
  let isLineEmpty = true;
  let isAfterReturn = false;
  const end = (): void => {
    if (pieces.length > 0) onEvent(Buffer.concat(pieces.splice(0)));
  };
  return {
    feed(bytes) {
      let start = 0;
      for (let at = 0; at < bytes.length; at++) {
        const byte = bytes[at];
        const isSecondHalf = isAfterReturn && byte === LINE_FEED;
        const endsLine = byte === LINE_FEED || byte === CARRIAGE_RETURN;
        // The LF after an event's last CR follows it at once, as some clients wait for it.
        const endsEvent = isSecondHalf ? at === start && pieces.length === 0 : endsLine && isLineEmpty;
        isAfterReturn = byte === CARRIAGE_RETURN;
        isLineEmpty = endsLine;
        if (!endsEvent) continue;
        if (isAfterReturn && bytes[at + 1] === LINE_FEED) [at, isAfterReturn] = [at + 1, false];
        pieces.push(bytes.subarray(start, at + 1));
        start = at + 1;
        end();
      }
      if (start < bytes.length) pieces.push(bytes.subarray(start));
    },
    end,
  };
}

const FORMAT: StreamFormat = {
  parser(onEvent, onEnd) {
    // `TextDecoder` would drop a byte order mark by itself, but is several times slower on a stream.
    const decoder = new StringDecoder();
    let isAtStart = true;
    const parser = createParser({
      onEvent({ data }) {
        if (data === "[DONE]") onEnd();
        else if (data.startsWith("{")) onEvent(JSON.parse(data));
      },
    });
    return (bytes) => {
      const text = decoder.write(bytes);
      parser.feed(isAtStart ? text.replace(/^\uFEFF/, "") : text);
      isAtStart &&= text === "";
    };
  },
  splitter,
  keepAlive: ": keep-alive\n\n",
};

/** `Adapter.streamFormat` for an API that streams JSON in server-sent events. */
export function serverSentEvents(contentType: string): StreamFormat | null {
  return contentType.includes("text/event-stream") ? FORMAT : null;
}

export function serverSentEvent(data: object, name?: string): string {
  return `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}
