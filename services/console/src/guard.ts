import type { IncomingHttpHeaders } from "node:http";
import {
  type AccessSettings,
  checkTokens,
  createAdmissionCheck,
  fingerprint,
  OnbookError,
  splitLabel,
  splitToken,
} from "@onbook/service";
import { ApiError } from "./api.ts";
import type { ConsoleSettings } from "./settings.ts";

/** Who is calling the console. */
export interface Caller {
  /** The name of the token, which its actions record. Null where no token is needed. */
  operator: string | null;
  /** Null for a caller who sees every team. */
  team: string | null;
  mayAct: boolean;
}

export interface Guard {
  isOpen: boolean;
  /** The caller, or the refusal to send. */
  admit(headers: IncomingHttpHeaders): Caller | ApiError;
}

const ANYONE: Caller = { operator: null, team: null, mayAct: true };
const NO_CONSOLE_TOKEN =
  "A token of --team opens no console. Start Onbook with --console-token, or --team-console for one team.";

/** The console shows whole runs, so agents' tokens do not open it, apart from a first --token that no team lists. */
export function guard(settings: ConsoleSettings & AccessSettings): Guard {
  checkTokens(settings);
  const ofTeams = new Set(settings.team.map((text) => splitLabel(text)[1]));
  const firstToken = settings.token.slice(0, 1).filter((token) => !ofTeams.has(token));
  const operators = settings.consoleToken.length > 0 ? settings.consoleToken : firstToken;
  if (operators.length + settings.teamConsole.length === 0 && settings.readToken.length > 0) {
    throw new OnbookError("--read-token needs --console-token or --token beside it, for those who may act.");
  }

  const callers = new Map<string, Caller>();
  const tokens: string[] = [];
  const add = (text: string, rights: { mayAct: boolean; isTeams?: boolean }): void => {
    const [name, token] = splitToken(text);
    const operator = name ?? `token-${fingerprint(token).slice(0, 8)}`;
    callers.set(fingerprint(token), { operator, team: rights.isTeams ? name : null, mayAct: rights.mayAct });
    tokens.push(token);
  };
  for (const text of settings.readToken) add(text, { mayAct: false });
  for (const text of operators) add(text, { mayAct: true });
  for (const text of settings.teamConsole) add(text, { mayAct: true, isTeams: true });
  if (tokens.length === 0 && ofTeams.size > 0) {
    return { isOpen: false, admit: () => new ApiError(401, NO_CONSOLE_TOKEN) };
  }

  const check = createAdmissionCheck({ host: settings.host, token: tokens });
  return {
    isOpen: tokens.length === 0,
    admit(headers) {
      const presented = headers["x-onbook-token"] ?? headers.authorization?.replace(/^Bearer /i, "");
      const admission = check(headers, presented?.toString());
      if ("status" in admission) return new ApiError(admission.status, admission.message);
      return admission.owner === null ? ANYONE : (callers.get(admission.owner) as Caller);
    },
  };
}
