import { OnbookError } from "@onbook/service";
import type { MemoryContext } from "./agent.ts";
import { type Method, methodOf } from "./method.ts";
import type { Endpoint } from "./models/model.ts";
import type { MemorySettings } from "./settings.ts";

type Env = MemoryContext["env"];

const DEFAULT_MODEL = "anthropic:claude-sonnet-5-5";
const KEY_VARIABLE = { anthropic: "ANTHROPIC_API_KEY", openai: "OPENAI_API_KEY" } as const;

export function withDefaultModel(settings: MemorySettings, env: Env): MemorySettings {
  const fallback = env.ANTHROPIC_API_KEY?.trim() ? DEFAULT_MODEL : "rules";
  return { ...settings, memoryModel: settings.memoryModel ?? fallback };
}

/** The fleet's own method, then that of each label rule. */
export function configuredMethods(settings: MemorySettings): [Method, ...Method[]] {
  return [methodOf(settings), ...(settings.byLabel ?? []).map((rule) => methodOf(settings, rule.settings))];
}

/**
 * Where a method's model is served, or null if it needs none. A replay's settings come from the log, which anyone
 * may write to, so a key goes only to its provider and to addresses that the operator gave for that provider.
 */
export function endpointOf(method: Method, configured: Method[], env: Env): Endpoint | null {
  const { provider, model, memoryUrl: url } = method;
  if (provider === "rules" || provider === "recorded") return null;
  const other = provider === "anthropic" ? "openai" : "anthropic";
  const trusted = !url || configured.some((own) => own.memoryUrl === url && own.provider !== other);
  const key = (trusted && env[KEY_VARIABLE[provider]]?.trim()) || undefined;
  if (!key && !url) {
    throw new OnbookError(
      `--memory-model ${method.memoryModel} needs ${KEY_VARIABLE[provider]}, or --memory-url for a server that takes no key.`,
    );
  }
  return { provider, model, url, key };
}
