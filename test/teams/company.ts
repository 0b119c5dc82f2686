import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, working } from "../gateway/agent.ts";
import { remind, SILENT, startMemoryModel } from "../support/memory-model.ts";
import { startProvider } from "../support/provider/index.ts";
import { services } from "../support/services.ts";
import { eventually, Stack } from "../support/stack.ts";

/** A token of the required length. */
export const tokenOf = (name: string) => `${name}-0123456789abcdef`;
export const ADMIN = tokenOf("admin");
export const consoleTokenOf = (team: string) => tokenOf(`${team}-console`);

/**
 * `onbook up` for the teams red, blue and green, on Kafka where there is one. Both models are scripted: the agent's signs
 * its thinking, and the memory model reminds whenever the newest step holds REMEMBER-something.
 * `settings` go into the config file, which `configure` edits.
 */
export async function startCompany(settings: Record<string, unknown> = {}) {
  const provider = await startProvider(working);
  const model = await startMemoryModel(({ prompt, step }) => {
    const [, word, at] = [...prompt.matchAll(/REMEMBER-(\w+)-AT-(\d+)/g)].at(-1) ?? [];
    return Number(at) === step ? remind(`Keep ${word} in mind.`) : SILENT;
  });
  const stack = new Stack(services ? "kafka" : "embedded");
  const file = join(stack.data, "onbook.json");
  let config: Record<string, unknown> = {
    ...{ memoryModel: "anthropic:claude-opus-4-6", memoryUrl: model.url, arm: "advisor", every: 1 },
    ...{ wait: "always", check: "never", ledgerDeadline: "20s" },
    team: ["red", "blue", "green"].map((team) => `${team}=${tokenOf(team)}`),
    teamConsole: ["red", "blue", "green"].map((team) => `${team}=${consoleTokenOf(team)}`),
    consoleToken: [`admin=${ADMIN}`],
    ...settings,
  };
  writeFileSync(file, JSON.stringify(config));
  const start = () => stack.start("up", ["--config", file, "--anthropic-upstream", provider.url]);
  let running = await start();

  async function ask(url: string, token: string, method: string, body?: unknown) {
    const headers = {
      "x-onbook-token": token,
      ...(body !== undefined && { "content-type": "application/json" }),
    };
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    return { status: response.status, text, json: isJson ? JSON.parse(text) : null };
  }

  /** Replaces the config file's text, and waits until the gateway and the console have both read it. */
  async function writeConfig(text: string) {
    const readings = () => running.stderr.match(/has read its tokens|keeps its old tokens/g)?.length ?? 0;
    const before = readings();
    writeFileSync(`${file}.new`, text);
    renameSync(`${file}.new`, file);
    await eventually(
      () => readings() >= before + 2 || Promise.reject(new Error("The file has not been read.")),
    );
  }

  return {
    ...{ stack, provider, model, writeConfig },
    log: () => running.stderr,
    configure(changes: Record<string, unknown>) {
      config = { ...config, ...changes };
      return writeConfig(JSON.stringify(config));
    },
    async restart() {
      await running.stop();
      running = await start();
    },
    agent: (token: string, headers: Record<string, string> = {}) =>
      new Agent("messages", stack.gatewayUrl, { "x-onbook-token": token, ...headers }),
    /** Calls the console's API. */
    api: (token: string, path: string, body?: unknown, method = body === undefined ? "GET" : "POST") =>
      ask(`${stack.url}/api${path}`, token, method, body),
    /** Posts to the gateway's own API. */
    gateway: (token: string, path: string, body: unknown) =>
      ask(`${stack.gatewayUrl}/onbook/v1${path}`, token, "POST", body),
    async stop() {
      await stack.stop();
      await Promise.all([provider.stop(), model.close()]);
    },
  };
}

export type Company = Awaited<ReturnType<typeof startCompany>>;
