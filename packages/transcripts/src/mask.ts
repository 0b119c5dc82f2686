import { runWithin } from "@onbook/service";
import { MASK, maskHttpCredentials } from "./mask-http.ts";

/** Agents' text is hostile to regular expressions, so no pattern here can rescan what it has passed. */
const KEY_SHAPES = [
  /[sr]k[-_](?:ant|proj|or|live|test|svcacct|admin)[-_][\w-]{12}[\w-]*/,
  /sk-(?=[\w-]{0,40}\d)[\w-]{20}[\w-]*/,
  /(?:gh[pousr]|github_pat|hf|npm|gsk|whsec)_(?=[a-zA-Z\d]{20})\w*/,
  /(?:glpat|xai|xox[abeprs]|pypi)-(?=[\w-]{0,40}\d)[\w-]{20}[\w-]*/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /AIza[\w-]{35}/,
  /eyJ[\w-]{8,500}\.eyJ[\w-]*(?:\.[\w-]*)?/,
];
/** A key starts a word. In JSON text it may instead follow the letter of an escaped line break. */
const KEY = new RegExp(
  String.raw`(?:\b|(?<=\\[nt]))(?:${KEY_SHAPES.map(({ source }) => source).join("|")})`,
  "g",
);
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w\s+/=\\:,]|-(?!----)){0,20000}(?:-----END [A-Z ]{1,40}-----)?/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"']{0,100}:)[^\s/@"']{1,200}(?=@)/g;
const AUTHORIZATION =
  /(authorization\\?["']?[:=] ?\\?["']?(?:bearer|basic|token) |\bbearer (?=[\w.~+/-]{20}))[\w.~+/=-]{6}[\w.~+/=-]*/gi;

const SECRET_NAME = "(?:password|passwd|passphrase|secret|token|(?:api|access|secret|private)[_-]?key)";
const QUOTED_VALUE = new RegExp(
  String.raw`(${SECRET_NAME}(?:\\?["'])?[ \t]{0,3}[:=][ \t]{0,3}\\?["'])(?![$<{])[^"'\\\n]{4,500}(?=\\?["'])`,
  "gi",
);
/** `password=hunter` and `password: hunter2` hold secrets. `password: string` and `token = next()` are code. */
const BARE_VALUE = new RegExp(
  String.raw`(${SECRET_NAME}(?:=|(?:: | = )(?=[^\s"'\\]{0,40}\d))|--${SECRET_NAME} (?!-))(?![$<{=[])[^\s"'\\&,;()[\]]{4}[^\s"'\\&,;()[\]]*(?=([([\]]?))`,
  "gi",
);
const DATA_URL = /(data:[\w/+.-]{1,60};base64,)[A-Za-z\d+/=]{200}[A-Za-z\d+/=]*/g;
/** A whole string of base64 in JSON or in a printed Python value, with any line breaks and slashes escaped. */
const QUOTED_BASE64 = /(?<=["'])[\w+/=\\-]{1000}[\w+/=\\-]*(?<!\\)/g;

/** A secret that is known word for word, a global pattern, a function that masks, or the masks of personal data. */
export type Secret =
  string | RegExp | ((text: string) => string) | { personal(text: string, runId: string): string };

/** The time that users' patterns get for one event: this, and so much more for each pattern and character. */
export const MASK_BASE_MS = 250;
export const MASK_MS_PER_CHARACTER = 0.005;
export const TOO_SLOW = "[masked: a --mask pattern took too long]";

/**
 * Gives `apply` a function that masks. Users' patterns can take more than linear time: by look-around, or in finding
 * every match. If they run out of time it is not known what is secret, so `apply` runs again and every text is withheld.
 */
export function withMask<T>(
  secrets: readonly Secret[],
  runId: string,
  sizeOf: () => number,
  apply: (mask: (text: string) => string) => T,
): T {
  const work = (): T => apply((text) => maskText(text, secrets, runId));
  const patterns = secrets.filter((secret) => secret instanceof RegExp || typeof secret === "function");
  if (patterns.length === 0) return work();
  const allowedMs = MASK_BASE_MS + MASK_MS_PER_CHARACTER * patterns.length * sizeOf();
  return runWithin(allowedMs, work, () => apply((text) => text && TOO_SLOW));
}

/** The text without the keys, tokens, passwords and cookies that can be told by their shape or their name. */
export function mask(text: string, secrets: readonly Secret[] = [], runId = ""): string {
  return withMask(
    secrets,
    runId,
    () => text.length,
    (masked) => masked(text),
  );
}

function maskText(text: string, secrets: readonly Secret[], runId: string): string {
  let masked = text;
  for (const secret of secrets) {
    if (typeof secret === "function") masked = secret(masked);
    else if (typeof secret === "string" || secret instanceof RegExp)
      masked = masked.replaceAll(secret, (match) => match && MASK);
  }
  masked = maskHttpCredentials(maskKeys(masked));
  // Last, so that the password in `user:password@host` is not taken for an address.
  for (const secret of secrets)
    if (typeof secret === "object" && "personal" in secret) masked = secret.personal(masked, runId);
  return masked;
}

function maskKeys(text: string): string {
  return text
    .replace(DATA_URL, (url, head: string) => `${head}[… ${url.length - head.length} characters cut …]`)
    .replace(QUOTED_BASE64, (data) => (isBinary(data) ? `[… ${data.length} characters cut …]` : data))
    .replace(PRIVATE_KEY, MASK)
    .replace(KEY, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(AUTHORIZATION, `$1${MASK}`)
    .replace(QUOTED_VALUE, `$1${MASK}`)
    .replace(BARE_VALUE, (all, name: string, bracket: string) => (bracket ? all : name + MASK));
}

/** Long words that are no base64, such as a hash, a DNA sequence or a list of names, have one case or no digit. */
function isBinary(data: string): boolean {
  // Base64 is broken into lines of at least 64 characters, if at all.
  const [line = ""] = data.split("\\n", 1);
  return line.length >= 64 && /[a-z]/.test(data) && /[A-Z]/.test(data) && /\d/.test(data);
}
