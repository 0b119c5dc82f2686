import { STATUS_CODES } from "node:http";
import { jsonrepair } from "jsonrepair";
import { parseJson } from "../steps/noise.ts";

type Fields = Record<string, unknown>;

const EXIT_CODE =
  /<returncode>(-?\d{1,9})<|"(?:returncode|exit_code|exitCode)":\s*(-?\d{1,9})\b|^(?:Error: )?(?:Exit code:?|Process exited with code) (-?\d{1,9})\b/m;

/** The exit code that a harness has put first or last. Further in, it is more likely a file that the agent printed. */
export function exitCodeIn(text: string): number | null {
  const match = EXIT_CODE.exec(text.slice(0, 300)) ?? EXIT_CODE.exec(text.slice(-100));
  return match ? Number(match[1] ?? match[2] ?? match[3]) : null;
}

const REASON_PHRASES = Object.entries(STATUS_CODES).flatMap(([code, phrase]) =>
  Number(code) >= 400 ? `${code}:? ${phrase}` : [],
);
/** An HTTP error status as servers and the common clients word it. */
export const HTTP_ERROR = new RegExp(
  [
    ...REASON_PHRASES,
    String.raw`[45]\d\d (?:Client|Server) Error`,
    String.raw`(?:HTTP(?:/[\d.]{1,3}| error| status)?|status(?:[ _]?code)?|error code)[:=]? ?[45]\d\d\b`,
  ].join("|"),
  "i",
);
const OPENS_WITH_HTTP_ERROR = new RegExp(
  String.raw`^\s{0,20}(?:(?:Client|Server) error '|Request failed with |<Response \[(?=[45]))?(?:${HTTP_ERROR.source}|[45]\d\d\]>)`,
  "i",
);

/** Most results are not errors, and this spares parsing them. */
const MAY_BE_ERROR =
  /rror|["'](?:ok|success)["']: ?false|["']fail|(?:status|code)\w{0,5}["']: ?"?[45]\d\d\b/i;
const LONGEST_OBJECT = 64_000;
const LONGEST_PYTHON_DICT = 4000;
const HTTP_FIELDS = ["status", "status_code", "statusCode", "http_status", "httpStatus"];
const MESSAGE_FIELDS = ["error", "errors", "error_message", "errorMessage", "message", "detail", "reason"];

/** What the result's own structure says went wrong: an HTTP status line, or the fields of an object. Else null. */
export function structuredError(text: string): string | null {
  const opening = text.slice(0, 400);
  if (OPENS_WITH_HTTP_ERROR.test(opening)) return opening.trim().split(/\r?\n/, 1)[0] ?? "";
  const fields = objectIn(text);
  if (!fields || !reportsError(fields)) return null;
  const inner = isObject(fields.error) ? fields.error : {};
  const status = httpStatusOf(fields) ?? httpStatusOf(inner) ?? httpError(inner.code ?? fields.code);
  const message = messageIn(fields, 0) ?? text;
  return status === undefined ? message : `status ${status}: ${message}`;
}

function objectIn(text: string): Fields | null {
  if (text.length > LONGEST_OBJECT || !/^\s{0,20}\{/.test(text) || !MAY_BE_ERROR.test(text)) return null;
  const value = parseJson(text) ?? pythonDictIn(text);
  return isObject(value) ? value : null;
}

/** Python frameworks pass a tool's `dict` through `str`. */
function pythonDictIn(text: string): unknown {
  if (text.length > LONGEST_PYTHON_DICT || !text.startsWith("{'")) return undefined;
  try {
    return JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}

function reportsError(fields: Fields): boolean {
  const flag = fields.isError ?? fields.is_error;
  if (typeof flag === "boolean") return flag;
  const success = fields.ok ?? fields.success;
  if (typeof success === "boolean") return !success;
  const status = typeof fields.status === "string" ? fields.status.toLowerCase() : "";
  if (status === "ok" || status === "success") return false;
  if (status === "error" || fields.type === "error") return true;
  // With an id, it is the record of something that failed, such as a job or a payment, and was read without trouble.
  const isRecord = Object.keys(fields).some((name) => /(?:^|_)id$|[a-z]Id$/.test(name) && !/^req/.test(name));
  if (isRecord && (status !== "" || httpStatusOf(fields) !== undefined)) return false;
  return (
    status.startsWith("fail") ||
    httpStatusOf(fields) !== undefined ||
    (httpError(fields.code) !== undefined && typeof fields.message === "string") ||
    hasContent(fields.error) ||
    (Array.isArray(fields.errors) && fields.errors.length > 0 && !hasContent(fields.data))
  );
}

function httpError(value: unknown): number | undefined {
  const code = typeof value === "string" || typeof value === "number" ? Number(value) : Number.NaN;
  return Number.isInteger(code) && code >= 400 && code < 600 ? code : undefined;
}

function httpStatusOf(fields: Fields): number | undefined {
  return HTTP_FIELDS.map((name) => httpError(fields[name])).find(Boolean);
}

function messageIn(value: unknown, depth: number): string | undefined {
  if (typeof value === "string") return value || undefined;
  if (depth > 4 || typeof value !== "object" || value === null) return undefined;
  const places = Array.isArray(value)
    ? value.slice(0, 1)
    : [...MESSAGE_FIELDS, "content", "text", "body"].map((name) => (value as Fields)[name]);
  return places.map((place) => messageIn(place, depth + 1)).find(Boolean);
}

function hasContent(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length > 0;
  return value === true || (typeof value === "string" && value !== "");
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
