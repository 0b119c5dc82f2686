import type { FastifyReply } from "fastify";

/** A reader that falls this far behind is cut off, so that it cannot fill the console's memory. */
const MOST_BUFFERED_BYTES = 16 * 2 ** 20;
const PING_MS = 15_000;

export interface EventStream {
  send(message: object): void;
  end(): void;
  /** Aborted when the reader has gone. */
  signal: AbortSignal;
}

/** Answers with server-sent events, each one a JSON object. */
export function openEventStream(reply: FastifyReply): EventStream {
  const { raw } = reply.hijack();
  raw.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-store",
    "x-accel-buffering": "no",
  });
  raw.flushHeaders();
  const gone = new AbortController();
  const write = (text: string): void => {
    if (raw.writableLength > MOST_BUFFERED_BYTES) raw.destroy();
    else if (!raw.writableEnded) raw.write(text);
  };
  const ping = setInterval(() => write(":\n\n"), PING_MS);
  const close = (): void => {
    clearInterval(ping);
    gone.abort();
  };
  if (raw.destroyed) close();
  raw.on("close", close);
  return {
    send: (message) => write(`data: ${JSON.stringify(message)}\n\n`),
    end: () => raw.end(),
    signal: gone.signal,
  };
}
