// The credentials of an HTTP exchange, as tools print them: header lines, JSON, curl commands, URLs and cookie jars.
// Each pattern takes its value whole and cannot fail after it, so no text is scanned twice.

export const MASK = "[masked]";

/** Between a header's name and its value, in a header line, JSON, a Python dict or a list of pairs. */
const SEPARATOR = String.raw`(?::[ \t]{0,3}|\\{0,3}["'](?:[ \t]?[:=,]| =>)[ \t]?\[?b?\\{0,3}["'])`;
/** A variable, a placeholder or a mark, which holds no secret. */
const NO_PLACEHOLDER = "(?![$<{[])";
const REST_OF_HEADER = String.raw`(?:[^\r\n"'\\]{1,1000}|(?<==)\\{0,3}"[^\r\n"\\]{1,1000}\\{0,3}"(?=[;,\s"'\\]|$)){1,200}`;

const COOKIE_HEADER = new RegExp(
  String.raw`((set-)?cookie2?${SEPARATOR}|(?:--cookie|\s-b) \\?["']?|\.cookie = \\?["'])(?=[\w.%~-]{1,100}=)(${REST_OF_HEADER})`,
  "gi",
);
const COOKIE_VALUE = /=(?![$<{[])(?:\\*"[^"]*"|[^;\s]+)/g;
const COOKIE_ATTRIBUTE = /\b(?:path|domain|expires|max-age|samesite|priority|version)$/i;
/** A line of a Netscape cookie file, as curl and wget write it. */
const COOKIE_JAR = /((?:TRUE|FALSE)(?:\t|\\t)\d{1,20}(?:\t|\\t)[^\s\\]{1,100}(?:\t|\\t))[^\s"\\]+/g;
/** As Python's requests and httpx print one. */
const COOKIE_OBJECT = /(<Cookie [^\s=]{1,100}=)[^\s>]+/g;
/** A cookie as browsers' tools list it, which a domain or an expiry tells from other names and values. */
const LISTED_COOKIE =
  /(\bvalue\\?["']?: ?\\?["'])[^"'\\\n]{1,4096}(?=\\?["'],(?:\s|\\n){0,40}\\?["']?(?:domain|expires|expiry|httpOnly)\b)/g;

const CREDENTIAL_HEADER = String.raw`(?:authorization|authentication|(?<![a-z]-)\bx-[a-z-]{0,30}(?:auth|key|token|secret|signature(?:-\d{1,3})?|session(?:-id)?|assertion|credential)|(?:api|subscription)-key|private-token|mcp-session-id|dpop)`;
/** Schemes whose credential is a list of parameters. */
const AUTH_PARAMETERS = new RegExp(
  `(authorization${SEPARATOR}(?:digest|oauth|hawk|signature|aws4-hmac-sha256) )${NO_PLACEHOLDER}${REST_OF_HEADER}`,
  "gi",
);
const AUTH_SCHEME = "(?:bearer|basic|token|negotiate|ntlm|api-?key|key|bot|dpop|ssws|sharedkey|splunk|aws)";
/** With no scheme, a value must have a digit or be long, so that `authorization: required` stays. */
const HEADER_VALUE = new RegExp(
  String.raw`(${CREDENTIAL_HEADER}${SEPARATOR}(?:${AUTH_SCHEME} |(?!aws4-)(?=[\w.~+/=:-]{0,15}\d|[\w.~+/=:-]{16})))[\w.~+/=:-]{6}[\w.~+/=:,-]*`,
  "gi",
);
/** A header in a HAR file. */
const LISTED_HEADER = new RegExp(
  String.raw`((?:cookie|${CREDENTIAL_HEADER})\\?",(?:\s|\\n){0,40}\\?"value\\?": ?\\?")[^"\\\n]+`,
  "gi",
);
const CURL_USER =
  /(\bcurl (?:(?!curl )[^\n]){0,200}?(?<= )(?:-u|--user|--proxy-user) \\?["']?[^\s:"']{0,100}:)(?![$<{[])[^\s"'\\]+/g;
/** Signed URLs, OAuth and SAML exchanges, and session ids, in a query or a form. */
const QUERY_VALUE =
  /((?:[?&;]|\\u0026)(?:sig|(?:x-amz-|x-goog-|oauth_)?signature|x-(?:amz|goog)-credential|auth|jwt|sid|(?:j|php)?sess(?:ion)?(?:_?id)?|code_verifier|(?:client_)?assertion|saml(?:response|art)|(?:code|key|ticket)(?==[\w.~%+/-]{16}))=)[\w.~%+/=-]{6}[\w.~%+/=-]*/gi;

export function maskHttpCredentials(text: string): string {
  return [
    COOKIE_JAR,
    COOKIE_OBJECT,
    LISTED_COOKIE,
    LISTED_HEADER,
    AUTH_PARAMETERS,
    HEADER_VALUE,
    CURL_USER,
    QUERY_VALUE,
  ].reduce(
    (masked, pattern) => masked.replace(pattern, `$1${MASK}`),
    text.replace(COOKIE_HEADER, maskCookies),
  );
}

/** Cookies keep their names, and those being set their attributes, which an agent may need to debug a session. */
function maskCookies(_header: string, head: string, isSet: string | undefined, cookies: string): string {
  const masked = cookies.replace(COOKIE_VALUE, (value, at: number) =>
    isSet && COOKIE_ATTRIBUTE.test(cookies.slice(Math.max(0, at - 10), at)) ? value : `=${MASK}`,
  );
  return head + masked;
}
