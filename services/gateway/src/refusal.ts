import type { ServerResponse } from "node:http";

export type Provider = "anthropic" | "openai";

/** A request that the gateway answers itself. */
export class Refusal extends Error {
  constructor(
    readonly status: keyof typeof ERROR_TYPES,
    message: string,
  ) {
    super(message);
  }
}

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  426: "invalid_request_error",
  502: "api_error",
  503: "api_error",
};

/** Answers in the provider's error shape, so that the agent's SDK shows the message. */
export function refuse(response: ServerResponse, provider: Provider, { status, message }: Refusal): void {
  const type = ERROR_TYPES[status];
  const body =
    provider === "anthropic"
      ? { type: "error", error: { type, message } }
      : {
          error: {
            message,
            type: status < 500 ? "invalid_request_error" : "server_error",
            param: null,
            code: type,
          },
        };
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
