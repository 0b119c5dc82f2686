import { expect, test } from "vitest";
import { proxyFor } from "./proxy.ts";

const PROXY = "http://proxy.example:3128/";
const via = (url: string, env: Record<string, string>) => proxyFor(new URL(url), env)?.href ?? "direct";

test("each scheme has its variable, in either case, and the proxy's own scheme may be left out", () => {
  expect(via("https://a.example", { HTTPS_PROXY: PROXY })).toBe(PROXY);
  expect(via("https://a.example", { https_proxy: "proxy.example:3128", HTTPS_PROXY: "other" })).toBe(PROXY);
  expect(via("http://a.example", { HTTP_PROXY: PROXY })).toBe(PROXY);
  expect(via("http://a.example", { HTTPS_PROXY: PROXY })).toBe("direct");
  expect(via("https://a.example", { HTTPS_PROXY: " " })).toBe("direct");
});

test.each([
  ["*", "https://a.example", "direct"],
  ["other.example, A.example", "https://a.example", "direct"],
  ["a.example", "https://api.a.example", "direct"],
  [".a.example", "https://a.example", "direct"],
  ["*.a.example", "https://api.a.example", "direct"],
  ["a.example", "https://data.example", PROXY],
  ["a.example:443", "https://a.example", "direct"],
  ["a.example:8443", "https://a.example", PROXY],
  ["192.0.2.0/24", "https://192.0.2.7:8000", "direct"],
  ["192.0.2.0/24", "https://198.51.100.7", PROXY],
  ["192.0.2.7", "https://192.0.2.7", "direct"],
  ["2001:db8::1", "https://[2001:db8::1]", "direct"],
  ["[2001:db8::1]:8443", "https://[2001:db8::1]:8443", "direct"],
  ["2001:db8::/32", "https://[2001:db8::1]", "direct"],
  ["192.0.2.0/99,192.0.2.0/x,,", "https://192.0.2.7", PROXY],
])("NO_PROXY=%s sends %s to %s", (NO_PROXY, url, route) => {
  expect(via(url, { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(route);
});

test("a loopback address goes only to a proxy on the same machine", () => {
  expect(via("http://localhost:4781", { HTTP_PROXY: PROXY })).toBe("direct");
  expect(via("http://localhost:4781", { HTTP_PROXY: "127.0.0.1:8080" })).toBe("http://127.0.0.1:8080/");
});

test("a proxy that cannot be used is named by its variable, without its password", () => {
  expect(() => via("https://a.example", { HTTPS_PROXY: "socks5://me:secret@proxy.example" })).toThrow(
    /^HTTPS_PROXY must be an http:\/\/ or https:\/\/ URL, such as http:\/\/proxy.example:3128.$/,
  );
});
