import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "@onbook/service";
import {
  causeOf,
  decodeOtlp,
  encodeOtlp,
  type Fields,
  type Span,
  spansIn,
  TooManyItems,
} from "@onbook/transcripts";
import { ZodError } from "zod";
import type { Core } from "../core/core.ts";
import { HttpError } from "../http-error.ts";
import { decodeBody, readBody } from "../read/body.ts";
import { readCaller } from "../read/caller.ts";
import { TraceRecorder } from "./recorder.ts";

const PROTOBUF = "application/x-protobuf";
/** Spans, attributes and events in one request. Each takes two bytes to send, and far more to hold. */
const MAX_ITEMS = 500_000;
const SEND_LESS =
  "Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE in the agent, or send_batch_max_size in the Collector.";
/** The `google.rpc.Code` of each status. */
const RPC_CODES: Record<number, number> = { 401: 16, 403: 7, 405: 12, 413: 8, 500: 13, 503: 14 };
const INVALID_ARGUMENT = 3;

export function isTracesPath(path: string): boolean {
  return /^\/v1\/traces\/?(?:\?|$)/.test(path);
}

/** `POST /v1/traces`: OTLP over HTTP. See https://opentelemetry.io/docs/specs/otlp/#otlphttp. */
export class TracesRoute {
  readonly #core: Core;
  readonly #recorder: TraceRecorder;

  constructor(core: Core) {
    this.#core = core;
    this.#recorder = new TraceRecorder(core);
  }

  async handle(request: IncomingMessage, response: ServerResponse, owner: string | null): Promise<void> {
    if (request.method !== "POST") {
      response.setHeader("allow", "POST");
      return sendOtlpError(request, response, 405, "Send traces with POST.");
    }
    if (![PROTOBUF, "application/json"].includes(contentTypeOf(request)))
      return sendOtlpError(
        request,
        response,
        415,
        `The content-type must be ${PROTOBUF} or application/json.`,
      );
    try {
      const caller = readCaller(request.headers, owner);
      const rejected = await this.#recorder.record(await this.#readSpans(request), caller);
      const partialSuccess = rejected && {
        rejectedSpans: String(rejected.count),
        errorMessage: rejected.message,
      };
      send(request, response, 200, "Response", partialSuccess ? { partialSuccess } : {});
    } catch (error) {
      this.#core.metrics.unparsed.inc({ side: "request" });
      const [status, message] = this.#explain(error);
      sendOtlpError(request, response, status, message);
    }
  }

  async #readSpans(request: IncomingMessage): Promise<Span[]> {
    const { maxBodyMb } = this.#core.settings;
    const encoding = request.headers["content-encoding"];
    try {
      const bytes = await decodeBody(await readBody(request, maxBodyMb), encoding, maxBodyMb);
      const isProtobuf = contentTypeOf(request) === PROTOBUF;
      const body = isProtobuf
        ? decodeOtlp("Request", bytes, MAX_ITEMS)
        : JSON.parse(new TextDecoder().decode(bytes));
      return spansIn(body, MAX_ITEMS);
    } catch (error) {
      if (error instanceof HttpError) throw error;
      if (error instanceof TooManyItems) throw new HttpError(413, error.message);
      // Node's message for bad JSON quotes the body, which may hold a secret.
      if (error instanceof SyntaxError) throw new HttpError(400, "The body is not JSON.");
      throw new HttpError(
        400,
        `The body cannot be read: ${error instanceof ZodError ? causeOf(error) : messageOf(error)}`,
      );
    }
  }

  #explain(error: unknown): [status: number, message: string] {
    if (error instanceof HttpError)
      return [error.status, error.status === 413 ? `${error.message} ${SEND_LESS}` : error.message];
    if (error instanceof RangeError) return [400, "A span's messages are nested too deeply."];
    this.#core.context.logger.error(`Traces could not be recorded (${messageOf(error)}).`);
    return [500, "Onbook could not record the traces. Its log says why."];
  }
}

export function sendOtlpError(
  request: IncomingMessage,
  response: ServerResponse,
  status: number,
  message: string,
): void {
  send(request, response, status, "Status", { code: RPC_CODES[status] ?? INVALID_ARGUMENT, message });
}

/** OTLP answers in the encoding of the request. */
function send(
  request: IncomingMessage,
  response: ServerResponse,
  status: number,
  name: "Response" | "Status",
  body: Fields,
): void {
  const isProtobuf = contentTypeOf(request) === PROTOBUF;
  response.writeHead(status, { "content-type": isProtobuf ? PROTOBUF : "application/json" });
  response.end(isProtobuf ? encodeOtlp(name, body) : JSON.stringify(body));
}

function contentTypeOf({ headers }: IncomingMessage): string {
  return headers["content-type"]?.split(";")[0]?.trim().toLowerCase() ?? "";
}
