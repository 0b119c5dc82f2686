import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beside, type Child, type Rig } from "./rig.ts";

const PACKAGE = "@portkey-ai/gateway";
const VERSION = "1.15.2";
const FOLDER = join(homedir(), `.cache/onbook/peers/portkey-${VERSION}`);

/** Portkey's gateway in its leanest form: production mode, no console, and no retries, cache or guardrails. */
export async function startPortkey(rig: Rig): Promise<Child> {
  if (!existsSync(join(FOLDER, "installed"))) {
    execFileSync("npm", [
      "install",
      "--prefix",
      FOLDER,
      "--no-audit",
      "--ignore-scripts",
      `${PACKAGE}@${VERSION}`,
    ]);
    writeFileSync(join(FOLDER, "installed"), "");
  }
  const server = join(FOLDER, "node_modules", PACKAGE, "build/start-server.js");
  return rig.node(["--import", beside("loopback.mjs"), server, "--headless"]).announces(/listening (\S+)\n/);
}

export function portkeyHeaders(upstream: string): Record<string, string> {
  return { "x-portkey-provider": "openai", "x-portkey-custom-host": `${upstream}/v1` };
}
