import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Adapter, CallKind, Provider } from "../adapters/adapter.ts";
import { anthropic, messages } from "../adapters/anthropic/index.ts";
import { chat, openai } from "../adapters/chat/index.ts";
import { responses } from "../adapters/responses/index.ts";
import type { GatewaySettings } from "../settings.ts";
import { Upstream } from "./upstream.ts";

/** Where a request goes, and how it is read. One without an adapter is only relayed. */
export interface Route {
  provider: Provider;
  upstream: Upstream;
  /** The path and query to ask the upstream for. */
  url: string;
  adapter?: Adapter;
  kind?: CallKind;
}

interface Row extends Pick<Route, "provider" | "adapter" | "kind"> {
  path?: RegExp;
  credentials?(headers: IncomingHttpHeaders): boolean;
}

/**
 * The first row that matches counts, and a row with an adapter matches only a POST. Model calls are matched by the
 * end of their path, because compatible servers put anything before it. Both providers have paths such as
 * `/v1/models`, so there the credentials decide: one provider's key must not reach the other.
 */
const TABLE: Row[] = [
  { path: /\/v1\/messages$/, provider: anthropic, adapter: messages },
  { path: /\/v1\/messages\/count_tokens$/, provider: anthropic, adapter: messages, kind: "side" },
  { path: /\/chat\/completions$/, provider: openai, adapter: chat },
  { path: /\/responses$/, provider: openai, adapter: responses },
  { path: /\/responses\/compact$/, provider: openai, adapter: responses, kind: "compaction" },
  { path: /\/responses\/input_tokens$/, provider: openai, adapter: responses, kind: "side" },
  { path: /^\/(?:v1\/messages|api\/hello)\b/, provider: anthropic },
  { credentials: isAnthropicClient, provider: anthropic },
];

function isAnthropicClient(headers: IncomingHttpHeaders): boolean {
  const hasBearerKey = headers.authorization?.startsWith("Bearer sk-ant-") ?? false;
  return hasBearerKey || "anthropic-version" in headers || "x-api-key" in headers;
}

/** The route stage: finds a request's row in the table, and owns the connections to the upstreams. */
export class Router {
  readonly #upstreams: Map<Provider, Upstream>;

  constructor(settings: GatewaySettings) {
    this.#upstreams = new Map([
      [anthropic, new Upstream(settings.anthropicUpstream)],
      [openai, new Upstream(settings.openaiUpstream)],
    ]);
  }

  route({ method, url = "", headers }: IncomingMessage): Route {
    const [path = ""] = url.split("?", 1);
    const matches = (row: Row): boolean =>
      (!row.adapter || method === "POST") &&
      (row.path?.test(path) ?? true) &&
      (row.credentials?.(headers) ?? true);
    const row = TABLE.find(matches) ?? { provider: openai };
    return { ...row, url, upstream: this.#upstreams.get(row.provider) as Upstream };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#upstreams.values()].map((upstream) => upstream.close()));
  }
}
