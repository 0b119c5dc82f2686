import { createParser } from "eventsource-parser";
import type { StreamFormat } from "./adapter.ts";

const FORMAT: StreamFormat = {
  parser(onEvent, onEnd) {
    const text = new TextDecoder();
    const parser = createParser({
      onEvent({ data }) {
        if (data === "[DONE]") onEnd();
        else if (data.startsWith("{")) onEvent(JSON.parse(data));
      },
    });
    return (bytes) => parser.feed(text.decode(bytes, { stream: true }));
  },
  keepAlive: ": keep-alive\n\n",
};

/** `Adapter.streamFormat` for an API that streams JSON in server-sent events. */
export function serverSentEvents(contentType: string): StreamFormat | null {
  return contentType.includes("text/event-stream") ? FORMAT : null;
}
