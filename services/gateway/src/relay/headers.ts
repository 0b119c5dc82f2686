import type { IncomingHttpHeaders } from "node:http";

/** These describe one connection, not the message (RFC 9110, section 7.6.1). */
const HOP_BY_HOP = ["connection", "keep-alive", "proxy-connection", "te", "transfer-encoding", "upgrade"];
const NOT_FORWARDED = new Set([
  ...HOP_BY_HOP,
  "host",
  "content-length",
  "expect",
  "http2-settings",
  "proxy-authorization",
]);

export function requestHeaders(received: IncomingHttpHeaders): IncomingHttpHeaders {
  const headers: IncomingHttpHeaders = {};
  for (const [name, value] of Object.entries(received)) {
    if (!NOT_FORWARDED.has(name) && !name.startsWith("x-onbook-")) headers[name] = value;
  }
  return headers;
}

export function replyHeaders(received: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(received).filter(([name]) => !HOP_BY_HOP.includes(name)));
}
