import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = process.env.ONBOOK_TEST_CLIENTS ?? join(homedir(), ".cache/onbook/clients");
const CLIENTS = {
  claude: { npm: "@anthropic-ai/claude-code", version: "2.1.358" },
  codex: { npm: "@openai/codex", version: "0.177.3" },
  mini: { pypi: "mini-swe-agent", version: "2.4.6", beside: "litellm==1.114.2" },
};

/** Installs a client unless the cache has it, and returns the folder of its command. */
export function install(name: keyof typeof CLIENTS) {
  const client = CLIENTS[name];
  const folder = join(CACHE, `${name}-${client.version}`);
  const done = join(folder, "installed");
  if (!existsSync(done)) {
    if ("npm" in client) {
      execFileSync("npm", ["install", "--prefix", folder, "--no-audit", `${client.npm}@${client.version}`]);
    } else {
      execFileSync("uv", ["venv", "--allow-existing", folder]);
      const release = `${client.pypi}==${client.version}`;
      execFileSync("uv", ["pip", "install", "--quiet", "--python", folder, release, client.beside]);
    }
    writeFileSync(done, "");
  }
  return join(folder, "npm" in client ? "node_modules/.bin" : "bin");
}
