import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beside, type Child, type Rig } from "./rig.ts";

const PACKAGE = "@portkey-ai/gateway";
const VERSION = "1.15.2";
/** With the newest releases of its HTTP server, it answers every stream with a 500. */
const SERVER_FOR_STREAMS = "@hono/node-server@1.13.8";

/** Portkey's gateway in its leanest form: production mode, no console, and no retries, cache or guardrails. */
export async function startPortkey(rig: Rig, forStreams = false): Promise<Child> {
  const folder = join(homedir(), `.cache/onbook/peers/portkey-${VERSION}${forStreams ? "-streams" : ""}`);
  if (!existsSync(join(folder, "installed"))) {
    const packages = [
      `${PACKAGE}@${VERSION}`,
      ...(forStreams ? ["--legacy-peer-deps", SERVER_FOR_STREAMS] : []),
    ];
    execFileSync("npm", ["install", "--prefix", folder, "--no-audit", "--ignore-scripts", ...packages]);
    writeFileSync(join(folder, "installed"), "");
  }
  const server = join(folder, "node_modules", PACKAGE, "build/start-server.js");
  return rig.node(["--import", beside("loopback.mjs"), server, "--headless"]).announces(/listening (\S+)\n/);
}

export function portkeyHeaders(upstream: string): Record<string, string> {
  return { "x-portkey-provider": "openai", "x-portkey-custom-host": `${upstream}/v1` };
}
