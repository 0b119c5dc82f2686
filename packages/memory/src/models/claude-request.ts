// A Messages request as each of Claude's three hosts takes it: Anthropic, Amazon Bedrock and Google Vertex AI.
import { messageOf } from "@onbook/service";
import { type AwsSigner, bedrockServiceOf, createAwsSigner } from "@onbook/service/aws";
import type { GoogleAuth } from "google-auth-library";
import { LRUCache } from "lru-cache";
import { type Endpoint, ModelCredentialsError, originOf } from "./model.ts";

export interface ClaudeRequest {
  url: string;
  body: string;
  /** The headers that authenticate it. */
  credentials: Record<string, string>;
}

const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });

function toAnthropic({ url, model, key = "none" }: Endpoint, fields: object): ClaudeRequest {
  return {
    url: `${originOf(url ?? "https://api.anthropic.com")}/v1/messages`,
    body: JSON.stringify({ model, ...fields }),
    credentials: bearer(key),
  };
}

/** Each keeps its temporary credentials until they expire. */
const signers = new LRUCache<string, AwsSigner>({ max: 32 });

async function toBedrock(endpoint: Endpoint, fields: object): Promise<ClaudeRequest> {
  const { model, key, region = "" } = endpoint;
  const base = originOf(endpoint.url ?? `https://bedrock-runtime.${region}.amazonaws.com`);
  const { url, body } = base.endsWith("/anthropic")
    ? toAnthropic(endpoint, fields)
    : {
        url: `${base}/model/${encodeURIComponent(model)}/invoke`,
        body: JSON.stringify({ anthropic_version: "bedrock-2023-05-31", ...fields }),
      };
  if (key) return { url, body, credentials: bearer(key) };

  const target = new URL(url);
  const service = bedrockServiceOf(target);
  const sign = signers.get(`${region} ${service}`) ?? createAwsSigner(region, service);
  signers.set(`${region} ${service}`, sign);
  const { host: _host, ...credentials } = await sign({ method: "POST", url: target, headers: {}, body });
  return { url, body, credentials };
}

let googleAuth: GoogleAuth | undefined;

function vertexOrigin(region: string): string {
  if (region === "global") return "https://aiplatform.googleapis.com";
  if (region === "us" || region === "eu") return `https://aiplatform.${region}.rep.googleapis.com`;
  return `https://${region}-aiplatform.googleapis.com`;
}

async function toVertex(endpoint: Endpoint, fields: object): Promise<ClaudeRequest> {
  const { model, region = "", project = "" } = endpoint;
  const { GoogleAuth } = await import("google-auth-library");
  googleAuth ??= new GoogleAuth({
    projectId: project,
    scopes: "https://www.googleapis.com/auth/cloud-platform",
  });
  const name = encodeURIComponent(model).replaceAll("%40", "@");
  const path = `projects/${project}/locations/${region}/publishers/anthropic/models/${name}:rawPredict`;
  return {
    url: `${originOf(endpoint.url ?? vertexOrigin(region))}/v1/${path}`,
    body: JSON.stringify({ anthropic_version: "vertex-2023-10-16", ...fields }),
    credentials: Object.fromEntries(await googleAuth.getRequestHeaders()),
  };
}

/** Rejects with a `ModelCredentialsError` if the cloud's library has no credentials to give. */
export async function claudeRequest(endpoint: Endpoint, fields: object): Promise<ClaudeRequest> {
  if (endpoint.provider === "anthropic") return toAnthropic(endpoint, fields);
  const request = endpoint.provider === "bedrock" ? toBedrock(endpoint, fields) : toVertex(endpoint, fields);
  return request.catch((error: unknown) => {
    throw new ModelCredentialsError(`no credentials for ${endpoint.provider}: ${messageOf(error)}`);
  });
}
