// Google and AWS serve a model's API in their own way: their paths, credentials, errors and framing of streams.
import { crc32 } from "node:zlib";
import { Invalid, type Json, Refused, type Seen } from "./script.ts";
import { checkAwsCredentials } from "./sigv4.ts";

export interface Host {
  /** Throws unless the host takes the request. It may put `seen` into the API's plain form. */
  admit(seen: Seen): void;
  streams(seen: Seen): boolean;
  streamType: string;
  frame(name: string | null, data: Json): string | Buffer;
  errorBody(status: number, message: string): Json;
}

const PLAIN: Host = {
  admit() {},
  streams: ({ body }) => body.stream,
  streamType: "text/event-stream",
  frame: (name, data) =>
    `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`,
  errorBody: (status, message) => ({
    type: "error",
    error: { type: status < 500 ? "invalid_request_error" : "api_error", message },
  }),
};

/** The clouds have versions of their own, and Anthropic's current SDKs send its API's instead. */
function needVersion({ body }: Seen, version: string): void {
  if (![version, "2026-10-21"].includes(body?.anthropic_version))
    throw new Invalid("anthropic_version: Field required");
}

const GEMINI: Host = {
  ...PLAIN,
  admit({ headers, url }) {
    if (!headers["x-goog-api-key"] && !headers.authorization && !/[?&]key=/.test(url)) {
      throw new Refused(403, "Method doesn't allow unregistered callers.");
    }
  },
  streams: ({ url }) => url.includes(":streamGenerateContent"),
  frame: (_name, data) => `data: ${JSON.stringify(data)}\r\n\r\n`,
  errorBody: (code, message) => ({ error: { code, message, status: "INVALID_ARGUMENT" } }),
};

const VERTEX_CLAUDE: Host = {
  ...PLAIN,
  admit(seen) {
    if (!seen.headers.authorization?.startsWith("Bearer "))
      throw new Refused(401, "No OAuth 2 access token.");
    needVersion(seen, "vertex-2023-10-16");
  },
};

/** One message of AWS's event stream: lengths, a checksum, headers of type string, the payload and a checksum. */
export function eventStreamMessage(headers: Record<string, string>, payload: Json): Buffer {
  const uint32 = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const head = Buffer.concat(
    Object.entries(headers).flatMap(([name, value]) => [
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length]),
      Buffer.from(value),
    ]),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = Buffer.concat([uint32(16 + head.length + body.length), uint32(head.length)]);
  const message = Buffer.concat([prelude, uint32(crc32(prelude)), head, body]);
  return Buffer.concat([message, uint32(crc32(message))]);
}

const BEDROCK_CONVERSE: Host = {
  admit: checkAwsCredentials,
  streams: ({ url }) => url.endsWith("-stream"),
  streamType: "application/vnd.amazon.eventstream",
  frame: (name, data) =>
    eventStreamMessage(
      { ":event-type": name ?? "", ":content-type": "application/json", ":message-type": "event" },
      data,
    ),
  errorBody: (_status, message) => ({ message }),
};

const BEDROCK_INVOKE: Host = {
  ...BEDROCK_CONVERSE,
  admit(seen) {
    checkAwsCredentials(seen);
    needVersion(seen, "bedrock-2023-05-31");
    if ("model" in seen.body || "stream" in seen.body) throw new Invalid("Extra inputs are not permitted");
    // Betas count only in the body.
    seen.headers = { ...seen.headers, "anthropic-beta": seen.body.anthropic_beta?.join() };
  },
  frame: (_name, data) =>
    BEDROCK_CONVERSE.frame("chunk", { bytes: Buffer.from(JSON.stringify(data)).toString("base64") }),
};

const ROUTES: [RegExp, Seen["api"], Host][] = [
  [/\/models\/(?<model>[^/]+):(?:generateContent|streamGenerateContent)$/, "gemini", GEMINI],
  [
    /\/publishers\/anthropic\/models\/(?<model>[^/]+):(?:rawPredict|streamRawPredict)$/,
    "messages",
    VERTEX_CLAUDE,
  ],
  [/^\/model\/(?<model>[^/]+)\/invoke(?:-with-response-stream)?$/, "messages", BEDROCK_INVOKE],
  [/^\/model\/(?<model>[^/]+)\/converse(?:-stream)?$/, "converse", BEDROCK_CONVERSE],
  [/^\/anthropic\/v1\/messages$/, "messages", { ...PLAIN, admit: checkAwsCredentials }],
  [/\/messages(?:\/count_tokens)?$/, "messages", PLAIN],
  [/\/chat(?:\/completions)?$/, "chat", PLAIN],
  [/\/responses$/, "responses", PLAIN],
];

/** `model` is set where the path names it. */
export function routeOf(method: string, url: string): { api: Seen["api"]; host: Host; model?: string } {
  const [path = ""] = url.split("?");
  const route = method === "POST" && ROUTES.find(([pattern]) => pattern.test(path));
  if (!route) return { api: null, host: PLAIN };
  const [pattern, api, host] = route;
  const model = pattern.exec(path)?.groups?.model;
  return { api, host, model: model && decodeURIComponent(model) };
}
