// A Messages request as each of Claude's three hosts takes it: Anthropic, Amazon Bedrock and Google Vertex AI.
import { messageOf } from "@onbook/service";
import { type AwsSigner, bedrockServiceOf, createAwsSigner } from "@onbook/service/aws";
import type { GoogleAuth } from "google-auth-library";
import { LRUCache } from "lru-cache";
import { type Endpoint, ModelCredentialsError, type ModelRequest, originOf } from "./model.ts";

/** Where the body names the version, this header is left out, as in Anthropic's own clients for the clouds. */
const VERSION = { "anthropic-version": "2023-06-01" };

const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });

function toAnthropic({ url, model, key = "none" }: Endpoint, fields: object): ModelRequest {
  return {
    url: `${originOf(url ?? "https://api.anthropic.com")}/v1/messages`,
    body: JSON.stringify({ model, ...fields }),
    headers: { ...VERSION, ...bearer(key) },
  };
}

/** Each keeps its temporary credentials until they expire. */
const signers = new LRUCache<string, AwsSigner>({ max: 32 });

async function toBedrock(endpoint: Endpoint, fields: object): Promise<ModelRequest> {
  const { model, key, region = "" } = endpoint;
  const base = originOf(endpoint.url ?? `https://bedrock-runtime.${region}.amazonaws.com`);
  const isMessages = base.endsWith("/anthropic");
  const version = isMessages && VERSION;
  const { url, body } = isMessages
    ? toAnthropic(endpoint, fields)
    : {
        url: `${base}/model/${encodeURIComponent(model)}/invoke`,
        body: JSON.stringify({ anthropic_version: "bedrock-2023-05-31", ...fields }),
      };
  if (key) return { url, body, headers: { ...version, ...bearer(key) } };

  const target = new URL(url);
  const service = bedrockServiceOf(target);
  const sign = signers.get(`${region} ${service}`) ?? createAwsSigner(region, service);
  signers.set(`${region} ${service}`, sign);
  const { host: _host, ...credentials } = await sign({ method: "POST", url: target, headers: {}, body });
  return { url, body, headers: { ...version, ...credentials } };
}

let googleAuth: GoogleAuth | undefined;

function vertexOrigin(region: string): string {
  if (region === "global") return "https://aiplatform.googleapis.com";
  if (region === "us" || region === "eu") return `https://aiplatform.${region}.rep.googleapis.com`;
  return `https://${region}-aiplatform.googleapis.com`;
}

async function toVertex(endpoint: Endpoint, fields: object): Promise<ModelRequest> {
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
    headers: Object.fromEntries(await googleAuth.getRequestHeaders()),
  };
}

/** The clouds' libraries take no signal, so the wait for their credentials is given up instead. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    // The listener would keep the request in memory for as long as the call takes.
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}

/** Rejects with a `ModelCredentialsError` if the cloud's library has no credentials to give. */
export async function claudeRequest(
  endpoint: Endpoint,
  fields: object,
  signal: AbortSignal,
): Promise<ModelRequest> {
  if (endpoint.provider === "anthropic") return toAnthropic(endpoint, fields);
  signal.throwIfAborted();
  const request = endpoint.provider === "bedrock" ? toBedrock(endpoint, fields) : toVertex(endpoint, fields);
  const explained = request.catch((error: unknown) => {
    throw new ModelCredentialsError(`no credentials for ${endpoint.provider}: ${messageOf(error)}`);
  });
  return untilAborted(explained, signal);
}
