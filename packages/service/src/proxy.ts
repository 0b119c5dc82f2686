import { BlockList, isIP } from "node:net";
import { isLoopback } from "./access.ts";
import { OnbookError } from "./error.ts";

type Env = Record<string, string | undefined>;

/** As with curl, the lower-case spelling of a variable wins. */
const variable = (env: Env, name: string): string => (env[name.toLowerCase()] || env[name] || "").trim();

/** The proxy that the environment names for a scheme. Throws if the variable holds no usable address. */
export function configuredProxy(protocol: string, env: Env): URL | null {
  const name = protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const value = variable(env, name);
  if (!value) return null;
  const proxy = URL.parse(value.includes("://") ? value : `http://${value}`);
  if (proxy?.protocol === "http:" || proxy?.protocol === "https:") return proxy;
  // The value is not quoted, since it may hold a password.
  throw new OnbookError(`${name} must be an http:// or https:// URL, such as http://proxy.example:3128.`);
}

/** Whether one entry of NO_PROXY covers the URL: `*`, a domain, an address or a CIDR range, with an optional port. */
function isExempt(url: URL, entry: string): boolean {
  if (entry === "*") return true;
  const [, name = entry, port] = (isIP(entry) === 0 && /^(.+):(\d+)$/.exec(entry)) || [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;

  const host = url.hostname.replace(/[[\]]/g, "");
  const [address = "", bits] = name.replace(/[[\]]/g, "").split("/");
  const version = isIP(address);
  if (version === 0) return `.${host}`.endsWith(`.${address.replace(/^\*?\./, "")}`);
  const longest = version === 4 ? 32 : 128;
  if (isIP(host) !== version || !/^\d*$/.test(bits ?? "") || Number(bits) > longest) return false;
  const range = new BlockList();
  const family = version === 4 ? "ipv4" : "ipv6";
  range.addSubnet(address, Number(bits || longest), family);
  return range.check(host, family);
}

/** The proxy for a call to `url`, by HTTPS_PROXY, HTTP_PROXY and NO_PROXY. Null for a direct connection. */
export function proxyFor(url: URL, env: Env = process.env): URL | null {
  const proxy = configuredProxy(url.protocol, env);
  if (!proxy) return null;
  // To a proxy on another machine, a loopback address would mean that machine.
  if (isLoopback(url.hostname) && !isLoopback(proxy.hostname)) return null;
  const entries = variable(env, "NO_PROXY")
    .toLowerCase()
    .split(/[\s,]+/);
  return entries.some((entry) => entry && isExempt(url, entry)) ? null : proxy;
}
