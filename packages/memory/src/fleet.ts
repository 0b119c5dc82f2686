import { OnbookError } from "@onbook/service";
import type { MemoryContext } from "./agent.ts";
import { isServed, type Method, methodOf } from "./method.ts";
import type { Endpoint } from "./models/model.ts";
import { isModelProvider, MODEL_PROVIDERS } from "./models/providers.ts";
import type { MemorySettings } from "./settings.ts";

type Env = MemoryContext["env"];

const DEFAULT_MODEL = "anthropic:claude-sonnet-5-5";

export function withDefaultModel(settings: MemorySettings, env: Env): MemorySettings {
  const fallback = env.ANTHROPIC_API_KEY?.trim() ? DEFAULT_MODEL : "rules";
  return { ...settings, memoryModel: settings.memoryModel ?? fallback };
}

/** The fleet's own method, then that of each label rule. */
export function configuredMethods(settings: MemorySettings): [Method, ...Method[]] {
  return [methodOf(settings), ...(settings.byLabel ?? []).map((rule) => methodOf(settings, rule.settings))];
}

/** The first of these variables that is set. */
function firstOf(env: Env, ...names: string[]): string | undefined {
  return names.map((name) => env[name]?.trim()).find(Boolean);
}

/** The region and project of a model on Bedrock or Vertex, from the variables that the clouds' own tools read. */
function cloudLocationOf({ provider, memoryModel }: Method, env: Env): Pick<Endpoint, "region" | "project"> {
  const required = (names: string[], fallback?: string): string => {
    const value = firstOf(env, ...names) ?? fallback;
    if (value && /^[\w.:-]+$/.test(value)) return value;
    throw new OnbookError(`--memory-model ${memoryModel} needs a valid ${names.join(" or ")}.`);
  };
  if (provider === "bedrock") return { region: required(["AWS_REGION", "AWS_DEFAULT_REGION"]) };
  return {
    region: required(["CLOUD_ML_REGION", "GOOGLE_CLOUD_LOCATION"], "global"),
    project: required(["ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"]),
  };
}

/**
 * Where a method's model is served, or null if it needs none. A replay's settings come from the log, which anyone
 * may write to, so a key goes only to its provider and to addresses that the operator gave for that provider.
 */
export function endpointOf(method: Method, configured: Method[], env: Env): Endpoint | null {
  const { provider, model, memoryModel, memoryUrl: url } = method;
  if (!isModelProvider(provider)) return null;
  const { keyVariable } = MODEL_PROVIDERS[provider];
  const key = keyVariable ? firstOf(env, keyVariable) : undefined;
  const atThisAddress = configured.filter((own) => own.memoryUrl === url);

  if (provider === "bedrock" || provider === "vertex") {
    // A machine may have a cloud identity that its operator never meant Onbook to use.
    if (!atThisAddress.some((own) => own.provider === provider)) {
      throw new OnbookError(
        `A replay can use ${provider}: only at an address where the coach was started with it.`,
      );
    }
    return { provider, model, url, key, ...cloudLocationOf(method, env) };
  }
  if (provider === "azure" && !url) {
    throw new OnbookError(
      `--memory-model ${memoryModel} needs --memory-url https://RESOURCE.openai.azure.com.`,
    );
  }
  if (!key && !url) {
    throw new OnbookError(
      `--memory-model ${memoryModel} needs ${keyVariable}, or --memory-url for a server that takes no key.`,
    );
  }
  const trusted = !url || atThisAddress.some((own) => own.provider === provider || !isServed(own));
  return { provider, model, url, key: trusted ? key : undefined };
}
