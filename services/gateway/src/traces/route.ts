import type { IncomingMessage, ServerResponse } from "node:http";
import { deserialize } from "node:v8";
import { messageOf } from "@onbook/service";
import { encodeOtlp, type Fields } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import { HttpError } from "../http-error.ts";
import type { BodyLease } from "../load/body-memory.ts";
import { LARGE_BODY_BYTES } from "../load/workers.ts";
import { decodeBody, readBody } from "../read/body.ts";
import { readCaller } from "../read/caller.ts";
import { readTraces, type TraceBatch, unreadable } from "./read.ts";
import { TraceRecorder } from "./recorder.ts";

const PROTOBUF = "application/x-protobuf";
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

  async handle(
    request: IncomingMessage,
    response: ServerResponse,
    owner: string | null,
    lease: BodyLease,
  ): Promise<void> {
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
      const rejected = await this.#recorder.record(await this.#read(request, lease), caller);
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

  async #read(request: IncomingMessage, lease: BodyLease): Promise<TraceBatch> {
    const { settings, workers } = this.#core;
    const isProtobuf = contentTypeOf(request) === PROTOBUF;
    const bytes = await readBody(request, settings.maxBodyMb, lease)
      .then((body) => decodeBody(body, request.headers["content-encoding"], settings.maxBodyMb, lease))
      .catch((error) => Promise.reject(unreadable(error)));
    if (bytes.length <= LARGE_BODY_BYTES) return readTraces(bytes, isProtobuf);
    const job = { caller: lease.caller, size: bytes.length };
    const { calls, unread } = await workers.run(job, "traces", bytes, isProtobuf);
    return { calls: oneAtATime(calls), unread };
  }

  #explain(error: unknown): [status: number, message: string] {
    if (error instanceof HttpError)
      return [error.status, error.status === 413 ? `${error.message} ${SEND_LESS}` : error.message];
    if (error instanceof RangeError) return [400, "A span's messages are nested too deeply."];
    this.#core.context.logger.error(`Traces could not be recorded (${messageOf(error)}).`);
    return [500, "Onbook could not record the traces. Its log says why."];
  }
}

function* oneAtATime(calls: Uint8Array[]): TraceBatch["calls"] {
  for (const call of calls) yield deserialize(call);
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
