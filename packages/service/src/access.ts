import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIPv4 } from "node:net";
import { z } from "zod";
import { OnbookError } from "./error.ts";
import { setting } from "./settings.ts";

export const token = z.string().regex(/^[\w.~-]{16,}$/, "must be at least 16 letters, digits or any of _.~-");

export const accessSettings = z.object({
  host: setting(z.string().min(1).prefault("127.0.0.1"), {
    value: "ADDRESS",
    help: "address to listen on; any but loopback needs --token",
  }),
  token: setting(z.array(token).prefault([]), {
    value: "TOKEN",
    repeat: true,
    help: "token that callers must present",
  }),
});
export type AccessSettings = z.output<typeof accessSettings>;

/** An admitted caller, named by the fingerprint of its token if it needs one, or the refusal to send. */
export type Admission = { owner: string | null } | { status: 401 | 403; message: string };

export function isLoopback(host: string): boolean {
  return (
    host === "localhost" || host === "::1" || host === "[::1]" || (isIPv4(host) && host.startsWith("127."))
  );
}

/** Stands for a token in the log. Looking tokens up by it also keeps the comparison free of timing hints. */
export function fingerprint(secret: string): string {
  return createHash("sha256").update(`onbook:${secret}`).digest("hex").slice(0, 32);
}

/** Decides who may use a listener. Throws if the listener would be open to the network without a token. */
export function doorkeeper(
  settings: AccessSettings,
): (headers: IncomingHttpHeaders, presented: string | undefined) => Admission {
  const owners = new Set(settings.token.map(fingerprint));
  if (owners.size === 0 && !isLoopback(settings.host)) {
    throw new OnbookError(`--host ${settings.host} is reachable from other machines, so it needs --token.`);
  }
  return (headers, presented) => {
    if (owners.size === 0) return isFromThisMachine(headers) ? { owner: null } : FOREIGN_PAGE;
    const owner = fingerprint(presented ?? "");
    return owners.has(owner) ? { owner } : NO_TOKEN;
  };
}

const NO_TOKEN: Admission = {
  status: 401,
  message: "Onbook needs a valid token in the x-onbook-token header.",
};
const FOREIGN_PAGE: Admission = {
  status: 403,
  message: "Without --token, Onbook answers only requests for a loopback name that no other web page sent.",
};

/** A rebound DNS name shows in Host, and another site's script or form shows in Origin. */
function isFromThisMachine({ host = "", origin }: IncomingHttpHeaders): boolean {
  return isLoopback(host.replace(/:\d+$/, "")) && (origin === undefined || origin === `http://${host}`);
}
