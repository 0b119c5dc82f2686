import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import { decompress } from "fzstd";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { Continuity } from "./continuity.ts";
import { converse } from "./converse.ts";
import { gemini } from "./gemini.ts";
import { routeOf } from "./hosts.ts";
import { responses } from "./responses.ts";
import { Invalid, type Json, Refused, type Script, type Seen } from "./script.ts";
import { withThreads } from "./threads.ts";

export type { Json, Move, Say, Script, Seen } from "./script.ts";

export interface Provider {
  url: string;
  /** May be replaced at any time. */
  script: Script;
  requests: Seen[];
  /** Why each refused request was refused. */
  refusals: string[];
  /** Requests that did not extend the one before. A provider serves these, but its cache misses. */
  breaks: Seen[];
  stop(): Promise<void>;
}

const DECODERS: Record<string, (raw: Buffer) => Uint8Array> = {
  gzip: unzipSync,
  deflate: unzipSync,
  br: brotliDecompressSync,
  zstd: decompress,
};

/**
 * A scripted model on loopback, behind Messages (also as Vertex and Bedrock serve it), Chat Completions, Responses,
 * Gemini and Converse, streaming or not.
 * It shares no code with the gateway. On any other path the script is asked too, and `seen.api` is null.
 */
export async function startProvider(script: Script = () => ({ text: "Done." })): Promise<Provider> {
  const wires = {
    messages: withThreads(anthropic),
    chat,
    responses: responses(),
    gemini: gemini(),
    converse,
  };
  const continuities = new Map(Object.values(wires).map((wire) => [wire, new Continuity(wire)]));

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const seen = await read(request);
    provider.requests.push(seen);
    const wire = seen.api && wires[seen.api];
    const { host } = routeOf(seen.method, seen.url);
    if (wire) {
      host.admit(seen);
      if (!Array.isArray(seen.body?.messages ?? seen.body?.contents) && !seen.body?.input)
        throw new Invalid("The body holds no history.");
      const history = wire.history(seen.body);
      seen.history = history;
      seen.turn = history.filter(
        (it, index) => wire.isReply(it) && !wire.isReply(history[index - 1] ?? {}),
      ).length;
      seen.latest = JSON.stringify(history.slice(history.findLastIndex(wire.isReply) + 1));
      wire.check(seen);
      if (!continuities.get(wire)?.holds(history)) provider.breaks.push(seen);
      if (seen.url.includes("/count_tokens"))
        return send(response, 200, { input_tokens: seen.raw.length >> 2 });
    }
    const move = await provider.script(seen);
    if (typeof move === "function") return void (await move(response));
    if ("status" in move) return fail(response, move.status, move.message);
    if (!wire) return fail(response, 404, "Not found.");

    const { body, events, messages } = wire.answer(seen, move);
    continuities.get(wire)?.record(seen.history, messages);
    if (!host.streams(seen)) return send(response, 200, body);
    response.writeHead(200, { "content-type": host.streamType });
    for (const [index, [name, data]] of events.entries()) {
      if (move.midway && index === events.length >> 1) await move.midway();
      response.write(host.frame(name, data));
    }
    response.end();
  }

  // With Node's 5 s, a process that gets no CPU closes connections on which a request is already waiting.
  const server = createServer({ keepAliveTimeout: 75_000 }, (request, response) =>
    serve(request, response).catch((error) => {
      provider.refusals.push(error.message);
      if (!response.headersSent) fail(response, error instanceof Refused ? error.status : 500, error.message);
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const provider: Provider = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    script,
    requests: [],
    refusals: [],
    breaks: [],
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return provider;
}

async function read(request: IncomingMessage): Promise<Seen> {
  const { method = "", url = "", headers } = request;
  const raw = await buffer(request);
  let body: Json = null;
  try {
    body = JSON.parse(Buffer.from(DECODERS[headers["content-encoding"] ?? ""]?.(raw) ?? raw).toString());
  } catch {}
  const { api, model = body?.model } = routeOf(method, url);
  const tools = (body?.tools ?? body?.toolConfig?.tools ?? [])
    .flatMap((tool: Json) => tool.functionDeclarations ?? tool.toolSpec ?? tool)
    .map((tool: Json) => tool.name ?? tool.function?.name ?? tool.type);
  return { api, model, method, url, headers, raw, body, history: [], turn: 0, latest: "", tools };
}

function send(response: ServerResponse, status: number, body: Json): void {
  response.statusCode = status;
  response.setHeader("content-type", "application/json").end(JSON.stringify(body));
}

function fail(response: ServerResponse, status: number, message: string): void {
  const { method = "", url = "" } = response.req;
  send(response, status, routeOf(method, url).host.errorBody(status, message));
}
