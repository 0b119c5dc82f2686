/** How a missed review affects its run. Null when no review was due. */
export type Trouble = "over-budget" | "memory-failing" | null;

/** Why a verdict is `skipped` or `failed`. The codes are public, and `docs/memory.md` explains each. */
const REASON_CODES = {
  "no-cue": null,
  "arm-off": null,
  "not-recorded": null,
  "run-tokens": "over-budget",
  "run-usd": "over-budget",
  "daily-tokens": "over-budget",
  "daily-usd": "over-budget",
  "tokens-per-minute": "memory-failing",
  "breaker-open": "memory-failing",
  overloaded: "memory-failing",
  "too-late": "memory-failing",
  "key-refused": "memory-failing",
  "quota-spent": "memory-failing",
  "rate-limited": "memory-failing",
  "model-not-found": "memory-failing",
  "request-refused": "memory-failing",
  "provider-error": "memory-failing",
  unreachable: "memory-failing",
  timeout: "memory-failing",
  "reply-cut-off": "memory-failing",
  "unreadable-reply": "memory-failing",
  "prompt-too-long": "memory-failing",
  other: "memory-failing",
} as const satisfies Record<string, Trouble>;

export type ReasonCode = keyof typeof REASON_CODES;

/** Why there is no verdict from the memory agent: a sentence for people, and a code for programs. */
export interface Reason {
  reason: string;
  reasonCode: ReasonCode;
}

/** Causes that pass, or that an operator can mend. An import or a replay waits them out, where a live step is skipped. */
export const PASSING_CAUSES: readonly string[] = [
  ...([
    "run-tokens",
    "run-usd",
    "daily-tokens",
    "daily-usd",
    "breaker-open",
    "key-refused",
    "quota-spent",
  ] as const),
  ...(["rate-limited", "model-not-found", "provider-error", "unreachable", "timeout"] as const),
] satisfies ReasonCode[];

/** A code from a later release counts as a failure. */
export function troubleOf(reasonCode: string | null): Trouble {
  if (reasonCode === null) return null;
  return Object.hasOwn(REASON_CODES, reasonCode) ? REASON_CODES[reasonCode as ReasonCode] : "memory-failing";
}

/**
 * Providers have no status of their own for an empty account or a day's allowance: OpenAI, Gemini and Bedrock answer
 * 429, Anthropic 400, and Vertex 403.
 */
const QUOTA_SPENT =
  /insufficient_quota|exceeded your current quota|credit balance|usage limit|spend(?:ing)? (?:limit|cap)|tokens per day|BILLING_DISABLED|billing to be enabled/i;
/** Gemini words a limit for a minute as it does one for a day. Only the quota's id tells them apart. */
const isLimitForAMinute = (body: string): boolean => body.includes("PerMinute") && !body.includes("PerDay");
/** Gemini answers 400 to a bad key, and Bedrock to a model that it does not serve. */
const BAD_KEY = /API_KEY_INVALID|API key not valid|API key expired|pass a valid API key/i;
const UNKNOWN_MODEL = /model identifier is invalid|on-demand throughput isn/i;

/** The code for a provider's error reply. */
export function reasonCodeOfReply(status: number, body: string): ReasonCode {
  if (status === 402 || (status < 500 && QUOTA_SPENT.test(body) && !isLimitForAMinute(body)))
    return "quota-spent";
  if (status === 401 || status === 403 || (status === 400 && BAD_KEY.test(body))) return "key-refused";
  if (status === 404 || (status === 400 && UNKNOWN_MODEL.test(body))) return "model-not-found";
  if (status === 429) return "rate-limited";
  return [400, 413, 422].includes(status) ? "request-refused" : "provider-error";
}
