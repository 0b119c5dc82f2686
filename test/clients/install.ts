import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { INSTALLER_ENV } from "../support/installers.ts";

const CACHE = process.env.ONBOOK_TEST_CLIENTS ?? join(homedir(), ".cache/onbook/clients");
const CLIENTS = {
  claude: { npm: "@anthropic-ai/claude-code", version: "2.1.358" },
  codex: { npm: "@openai/codex", version: "0.177.3" },
  mini: { pypi: ["mini-swe-agent==2.4.6", "litellm==1.114.2"] },
  frameworks: {
    pypi: [
      ...["openai-agents==0.30.0", "autogen-agentchat==0.7.5", "autogen-ext[openai]==0.7.5"],
      ...["smolagents[openai]==1.26.0", "pydantic-ai-slim[openai]==2.84.0", "litellm==1.115.1"],
      ...["langchain==1.7.1", "langchain-openai==1.8.11", "langchain-anthropic==1.9.3", "langgraph==1.3.6"],
      ...["google-adk==2.17.1", "google-genai==3.12.0", "openai==3.76.1", "anthropic==2.25.0"],
    ],
  },
  // It needs an older `openai` than the others.
  crewai: { pypi: ["crewai==1.15.44", "openai==2.54.0"] },
};

/** Installs a client unless the cache has it, and returns the folder of its command. */
export function install(name: keyof typeof CLIENTS) {
  const client = CLIENTS[name];
  const run = (program: string, args: string[]) => execFileSync(program, args, { env: INSTALLER_ENV });
  const folder = join(CACHE, "npm" in client ? `${name}-${client.version}` : name);
  const done = join(folder, "installed");
  const pins = "npm" in client ? "" : client.pypi.join("\n");
  if (!existsSync(done) || readFileSync(done, "utf8") !== pins) {
    if ("npm" in client) {
      run("npm", ["install", "--prefix", folder, "--no-audit", `${client.npm}@${client.version}`]);
    } else {
      run("uv", ["venv", "--quiet", "--allow-existing", folder]);
      run("uv", ["pip", "install", "--quiet", "--python", folder, ...client.pypi]);
    }
    writeFileSync(done, pins);
  }
  return join(folder, "npm" in client ? "node_modules/.bin" : "bin");
}
