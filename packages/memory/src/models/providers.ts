/** The prefixes of `--memory-model` that call a model: the API that each speaks, and where its key is. */
export const MODEL_PROVIDERS = {
  anthropic: { api: "messages", keyVariable: "ANTHROPIC_API_KEY" },
  bedrock: { api: "messages", keyVariable: "AWS_BEARER_TOKEN_BEDROCK" },
  vertex: { api: "messages", keyVariable: null },
  openai: { api: "chat", keyVariable: "OPENAI_API_KEY" },
  azure: { api: "chat", keyVariable: "AZURE_OPENAI_API_KEY" },
  gemini: { api: "chat", keyVariable: "GEMINI_API_KEY" },
} as const;

export type ModelProvider = keyof typeof MODEL_PROVIDERS;

export function isModelProvider(name: string): name is ModelProvider {
  return Object.hasOwn(MODEL_PROVIDERS, name);
}

export function servesClaude(name: string): boolean {
  return isModelProvider(name) && MODEL_PROVIDERS[name].api === "messages";
}

/** Whether the name is that of a hosted model which reasons before it answers: GPT-5 and later, o1 and later, Gemini. */
export function isReasoningModel(model: string): boolean {
  return /^(?:gpt-[5-9]|o[1-9](?:-|$)|(?:models\/|google\/)?gemini-(?!1\.|2\.0))/.test(model);
}
