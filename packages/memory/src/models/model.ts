import type { Usage } from "@onbook/schemas";
import type { Prompt } from "../prompt/prompt.ts";
import type { ModelProvider } from "./providers.ts";

export interface Endpoint {
  provider: ModelProvider;
  model: string;
  /** Undefined for the provider's own address. */
  url: string | undefined;
  key: string | undefined;
  /** For Bedrock and Vertex. */
  region?: string;
  /** For Vertex. */
  project?: string;
}

/** A call's HTTP request, in its provider's form. */
export interface ModelRequest {
  url: string | URL;
  /** Those that authenticate it, and any others that the provider asks for. */
  headers: Record<string, string>;
  body: string;
}

export interface Call {
  name: string;
  /** An object, or the text that the model wrote for one. */
  arguments: unknown;
}

export interface Reply {
  text: string;
  calls: Call[];
  /** As the provider sent it. */
  raw: string;
  stopReason: string | null;
  /** False if it was cut off or refused. */
  whole: boolean;
  usage: Usage | null;
}

/** Retries are the model's own business. The signal ends them too. */
export type Model = (endpoint: Endpoint, prompt: Prompt, signal: AbortSignal) => Promise<Reply>;

/** The server answered with an error. */
export class ModelHttpError extends Error {
  readonly status: number;

  constructor(status: number, detail: string) {
    super(`HTTP ${status}: ${detail}`);
    this.status = status;
  }
}

/** A cloud's library found no credentials, or could not renew them. */
export class ModelCredentialsError extends Error {}

export const RETRIES = 4;

/** Tells a gateway that this is no agent's call, should it pass through one. */
export const OWN_CALL = { "x-onbook-internal": "memory" };

/** A server's address without the `/v1` that some people add and some leave out. */
export function originOf(url: string): string {
  return url.replace(/(?<!\/)\/+$/, "").replace(/\/v1$/, "");
}
