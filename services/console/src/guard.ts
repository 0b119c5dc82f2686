import { type AccessSettings, doorkeeper, fingerprint, OnbookError } from "@onbook/service";
import type { FastifyRequest } from "fastify";
import { ApiError } from "./api.ts";
import type { ConsoleSettings } from "./settings.ts";

/** The console shows every run, so the tokens of a gateway's other callers do not open it. */
export function guard(
  settings: ConsoleSettings & AccessSettings,
): (request: FastifyRequest) => Promise<void> {
  const operators = settings.consoleToken.length > 0 ? settings.consoleToken : settings.token.slice(0, 1);
  if (operators.length === 0 && settings.readToken.length > 0) {
    throw new OnbookError("--read-token needs --console-token or --token beside it, for those who may act.");
  }
  const admit = doorkeeper({ host: settings.host, token: [...operators, ...settings.readToken] });
  const mayAct = new Set(operators.map(fingerprint));

  return async (request) => {
    const { headers, method, routeOptions } = request;
    const presented = headers["x-onbook-token"] ?? headers.authorization?.replace(/^Bearer /i, "");
    const admission = admit(headers, presented?.toString());
    if ("status" in admission) throw new ApiError(admission.status, admission.message);
    const acts = method !== "GET" && method !== "HEAD" && !routeOptions.config.readsOnly;
    request.mayAct = admission.owner === null || mayAct.has(admission.owner);
    if (acts && !request.mayAct) throw new ApiError(403, "This token is read-only.");
  };
}
