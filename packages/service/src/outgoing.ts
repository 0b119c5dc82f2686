// Outgoing HTTP connections that follow HTTPS_PROXY, HTTP_PROXY and NO_PROXY. This is an entry point of its own,
// `@onbook/service/outgoing`, so that a command that makes no call does not load an HTTP client.
import type { Agent as NodeAgent } from "node:http";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { Agent, type Dispatcher, Pool, ProxyAgent, setGlobalDispatcher } from "undici";
import { proxyFor } from "./proxy.ts";

/** Connections to one origin, for undici. */
export function poolFor(origin: string | URL, options: Pool.Options = {}): Dispatcher {
  const proxy = proxyFor(new URL(origin));
  if (!proxy) return new Pool(origin, options);
  return new ProxyAgent({
    uri: proxy.href,
    // Most proxies allow CONNECT only to port 443, so plain HTTP is forwarded and not tunnelled.
    proxyTunnel: false,
    factory: (target, own) => new Pool(target, { ...options, ...own }),
  });
}

/** Connections to any origin, for undici. */
export function createDispatcher(options: Pool.Options = {}): Dispatcher {
  return new Agent({ factory: (origin) => poolFor(origin, options) });
}

/** Makes every `fetch` of this process follow the proxy variables. */
export function proxyGlobalFetch(): void {
  setGlobalDispatcher(createDispatcher());
}

/** For a library that calls `url` with node:http. Undefined for a direct connection. */
export function proxyAgentFor(url: string): NodeAgent | undefined {
  const target = new URL(url);
  const proxy = proxyFor(target);
  if (!proxy) return undefined;
  return target.protocol === "https:" ? new HttpsProxyAgent(proxy) : new HttpProxyAgent(proxy);
}
