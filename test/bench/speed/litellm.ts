import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beside, Child, type Rig, until } from "./rig.ts";

const VERSION = "1.108.22";
const FOLDER = join(homedir(), `.cache/onbook/peers/litellm-${VERSION}`);
const NOWHERE = "http://127.0.0.1:1";
/** It would otherwise fetch each of these at its start. */
const LISTS = [
  "MODEL_COST_MAP",
  "ANTHROPIC_BETA_HEADERS",
  "AUTOROUTER_PRESETS",
  "BLOG_POSTS",
  "POLICY_TEMPLATES",
];
const ENV = {
  ...Object.fromEntries(LISTS.map((list) => [`LITELLM_LOCAL_${list}`, "True"])),
  LITELLM_TELEMETRY_DISABLED: "true",
  LITELLM_MODE: "PRODUCTION",
  LITELLM_LOG: "ERROR",
  HTTP_PROXY: NOWHERE,
  HTTPS_PROXY: NOWHERE,
  NO_PROXY: "127.0.0.1",
};

export const LITELLM_HEADERS = { authorization: "Bearer sk-dummy-key-for-benchmarks" };

/** LiteLLM's proxy in its leanest form: one worker, and no database, retries, cache or callbacks. */
export async function startLitellm(rig: Rig, upstream: string): Promise<Child> {
  const python = join(FOLDER, "bin/python");
  if (!existsSync(join(FOLDER, "installed"))) {
    execFileSync("python3", ["-m", "venv", FOLDER]);
    execFileSync(python, ["-m", "pip", "install", "--quiet", `litellm[proxy]==${VERSION}`]);
    writeFileSync(join(FOLDER, "installed"), "");
  }
  const child = new Child([beside("litellm-on-loopback.py"), upstream], { path: python, env: ENV });
  rig.defer(() => child.stop());
  await child.announces(/starting (\S+)\n/);
  await until("LiteLLM", () => {
    if (child.process.exitCode !== null) throw new Error(`LiteLLM ended: ${child.output}`);
    return fetch(`${child.url}/health/liveliness`).then(
      ({ ok }) => ok,
      () => false,
    );
  });
  return child;
}
