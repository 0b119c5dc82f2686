// Servers of Chat Completions differ in their paths, in where the key goes, and in the parameters that they accept.
import { type Endpoint, type ModelRequest, originOf } from "./model.ts";
import { isReasoningModel } from "./providers.ts";

const OPENAI = "https://api.openai.com";
const GEMINI = "https://generativelanguage.googleapis.com";
/** Reasoning counts against a reply's limit, so a model that reasons gets this much more. */
const REASONING_TOKENS = 8192;

const AZURE_DEPLOYMENT = /\/openai\/deployments\/[^/]+$/;
/** Paths that take no `/v1` after them: Gemini's and Vertex's compatible APIs, and any other that ends in a version. */
const COMPLETE_PATH = /\/v\d+(?:(?:alpha|beta)\d*)?(?:\/openai)?$|\/endpoints\/openapi$/;

function baseOf({ provider, url }: Endpoint): URL {
  const base = new URL(url ?? (provider === "gemini" ? GEMINI : OPENAI));
  const path = base.pathname.replace(/(?<!\/)\/+$/, "");
  const usual = provider === "gemini" ? "/v1beta/openai" : provider === "azure" ? "/openai/v1" : "/v1";
  if (COMPLETE_PATH.test(path) || AZURE_DEPLOYMENT.test(path)) base.pathname = path;
  else base.pathname = (provider === "azure" ? path.replace(/\/openai$/, "") : path) + usual;
  return base;
}

/** A request to a path such as `chat/completions`, with the key in the header that its server reads. */
export function requestTo(endpoint: Endpoint, path: string, fields: object): ModelRequest {
  const url = baseOf(endpoint);
  const isAzure = endpoint.provider === "azure" || AZURE_DEPLOYMENT.test(url.pathname);
  url.pathname += `/${path}`;
  const { key, model } = endpoint;
  const body = JSON.stringify({ model, ...fields });
  if (!key) return { url, body, headers: {} };
  return { url, body, headers: isAzure ? { "api-key": key } : { authorization: `Bearer ${key}` } };
}

/** The parameters that one model is believed to accept. */
export interface Dialect {
  limit: "max_tokens" | "max_completion_tokens";
  /** The values of `reasoning_effort` that are left to try, best first. Undefined leaves the parameter out. */
  efforts: ("none" | "low" | undefined)[];
  /** Whether it reasons unless its effort is `none`. */
  reasons: boolean;
}

/** The first guess, from the model's name and address. An Azure deployment's name need not say what it is. */
export function guessDialect(endpoint: Endpoint): Dialect {
  const { model, provider, url } = endpoint;
  const reasons = isReasoningModel(model);
  const isGemini = model.includes("gemini-");
  const { hostname, pathname } = baseOf(endpoint);
  const isAzure = provider === "azure" || hostname.endsWith(".azure.com") || /^\/openai\//.test(pathname);
  const isOpenAi = provider === "openai" && originOf(url ?? OPENAI) === OPENAI;
  // OpenAI's newer models refuse the older name, and many compatible servers know no other.
  const limit = isOpenAi || isAzure || (reasons && !isGemini) ? "max_completion_tokens" : "max_tokens";
  if (!reasons) return { limit, efforts: [undefined, "none"], reasons };
  // GPT-5.1 added `none`, and later models take function tools in Chat Completions with no other value.
  const takesNone = /^gpt-(?:5\.[1-9]|[6-9])/.test(model);
  return { limit, efforts: takesNone ? ["none", "low", undefined] : ["low", "none", undefined], reasons };
}

export function replyLimit({ efforts, reasons }: Dialect, replyTokens: number): number {
  return reasons && efforts[0] !== "none" ? replyTokens + REASONING_TOKENS : replyTokens;
}

/** The dialect to try after a 400 with this text, or null if the refusal is not about a parameter's form. */
export function afterRefusal(dialect: Dialect, refusal: string): Dialect | null {
  if (/reasoning[_. ]effort/i.test(refusal) && dialect.efforts.length > 1) {
    return { ...dialect, efforts: dialect.efforts.slice(1) };
  }
  const isUnknown = /unsupported|not supported|unrecognized|unknown|not permitted/i.test(refusal);
  if (!isUnknown || !refusal.includes(dialect.limit)) return null;
  return { ...dialect, limit: dialect.limit === "max_tokens" ? "max_completion_tokens" : "max_tokens" };
}

/**
 * The dialect to try after reasoning used up a reply's limit, or null. A server that takes only `max_tokens` is
 * usually one's own, whose context has no more room than `--context-tokens` says.
 */
export function afterReasoningOverrun(dialect: Dialect): Dialect | null {
  return !dialect.reasons && dialect.limit === "max_completion_tokens" ? { ...dialect, reasons: true } : null;
}
