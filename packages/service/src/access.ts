import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIPv4 } from "node:net";
import { z } from "zod";
import { OnbookError } from "./error.ts";
import { setting, splitLabel } from "./settings.ts";
import { namedToken, ownerOfTeam } from "./teams.ts";

export const token = z.string().regex(/^[\w.~-]{16,}$/, "must be at least 16 letters, digits or any of _.~-");

export const accessSettings = z.object({
  host: setting(z.string().min(1).prefault("127.0.0.1"), {
    value: "ADDRESS",
    help: "address to listen on; any but loopback needs --token or --team",
  }),
  token: setting(z.array(token).prefault([]), {
    value: "TOKEN",
    repeat: true,
    help: "token that callers must present",
  }),
  team: setting(z.array(namedToken).prefault([]), {
    value: "NAME=TOKEN",
    repeat: true,
    help: "token that a team's agents present; its runs belong to the team",
  }),
});
export type AccessSettings = z.output<typeof accessSettings>;

/** The token settings of a listener. Those of a console are here so that all can be checked against each other. */
type TokenSettings = Pick<AccessSettings, "host" | "token"> &
  Partial<Record<"team" | "teamConsole" | "consoleToken" | "readToken", string[]>>;

/** An admitted caller, named by its team or by the fingerprint of its plain token, or the refusal to send. */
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

/** A token that may be given with or without a name. */
export function splitToken(text: string): [name: string | null, token: string] {
  return text.includes("=") ? splitLabel(text) : [null, text];
}

/** Throws if one token would stand for two teams, or for both a team's agents and a console. */
export function checkTokens(settings: TokenSettings): void {
  const { token, team = [], teamConsole = [], consoleToken = [], readToken = [] } = settings;
  const uses = new Map<string, string>();
  const note = (secret: string, use: string): void => {
    const other = uses.get(secret) ?? use;
    if (other !== use) throw new OnbookError(`${other} and ${use} have the same token. Give each its own.`);
    uses.set(secret, use);
  };
  for (const [name, secret] of teamConsole.map(splitLabel)) note(secret, `--team-console ${name}`);
  for (const secret of token) if (uses.has(secret)) note(secret, "--token");
  for (const [name, secret] of team.map(splitLabel)) note(secret, `--team ${name}`);
  for (const [, secret] of consoleToken.map(splitToken))
    if (uses.has(secret)) note(secret, "--console-token");
  for (const [, secret] of readToken.map(splitToken)) if (uses.has(secret)) note(secret, "--read-token");
}

/** Throws if the tokens clash, or if a listener would be open to the network without one. */
export function checkAccess(settings: TokenSettings): void {
  checkTokens(settings);
  if (settings.token.length === 0 && !settings.team?.length && !isLoopback(settings.host)) {
    throw new OnbookError(`--host ${settings.host} is reachable from other machines, so it needs --token.`);
  }
}

/** Decides who may use a listener. Throws as `checkAccess` does. */
export function createAdmissionCheck(
  settings: TokenSettings,
): (headers: IncomingHttpHeaders, presented: string | undefined) => Admission {
  checkAccess(settings);
  const owners = new Map(settings.token.map(fingerprint).map((print) => [print, print]));
  for (const [team, secret] of (settings.team ?? []).map(splitLabel)) {
    owners.set(fingerprint(secret), ownerOfTeam(team));
  }
  return (headers, presented) => {
    if (owners.size === 0) return isFromThisMachine(headers) ? { owner: null } : FOREIGN_PAGE;
    const owner = owners.get(fingerprint(presented ?? ""));
    return owner ? { owner } : NO_TOKEN;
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
