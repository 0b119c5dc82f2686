import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { Provider } from "./adapters/adapter.ts";

/** An error that the gateway answers a request with. */
export class HttpError extends Error {
  constructor(
    readonly status: keyof typeof ERROR_TYPES,
    message: string,
  ) {
    super(message);
  }
}

/**
 * The status for a call that an operator's order refuses. No official SDK retries a 400, and none takes it for a bad
 * key, as clients do with a 403. Claude Code answers a 400 with up to 11 more calls, each with fewer features.
 */
export function refusalStatusFor(headers: IncomingHttpHeaders): 400 | 424 {
  return headers["user-agent"]?.startsWith("claude-cli/") ? 424 : 400;
}

/** A call that a stop or a cap refuses. */
export class StoppedError extends HttpError {
  constructor(message: string) {
    super(400, message);
  }
}

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  424: "invalid_request_error",
  426: "invalid_request_error",
  502: "api_error",
  503: "api_error",
};

export function sendError(
  response: ServerResponse,
  provider: Provider,
  { status, message }: HttpError,
): void {
  const body = provider.errorBody(status, ERROR_TYPES[status], message);
  if (status === 503) response.setHeader("retry-after", "1");
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
