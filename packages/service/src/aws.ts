// Signs requests with this process's AWS identity. AWS's libraries are loaded at the first request.
import { proxyAgentFor } from "./outgoing.ts";

export interface AwsRequest {
  method: string;
  url: URL;
  /** All of these are signed, so they must be sent as they are. */
  headers: Record<string, string>;
  body: string | Uint8Array | undefined;
}

/** The request's headers, with those of Signature Version 4 added. Rejects if there are no credentials. */
export type AwsSigner = (request: AwsRequest) => Promise<Record<string, string>>;

/** Bedrock has two endpoints, and each is signed for under its own service name. */
export function bedrockServiceOf(url: URL): string {
  return url.hostname.split(".").includes("bedrock-mantle") ? "bedrock-mantle" : "bedrock";
}

async function loadSigner(region: string, service: string): Promise<AwsSigner> {
  const [{ defaultProvider }, { SignatureV4 }, { Sha256 }] = await Promise.all([
    import("@aws-sdk/credential-provider-node"),
    import("@smithy/signature-v4"),
    import("@smithy/core/checksum"),
  ]);
  // Roles and single sign-on get their credentials from AWS over HTTPS.
  const httpsAgent = proxyAgentFor(`https://sts.${region}.amazonaws.com`);
  const credentials = defaultProvider(httpsAgent ? { clientConfig: { requestHandler: { httpsAgent } } } : {});
  const signer = new SignatureV4({ service, region, credentials, sha256: Sha256 });
  return async ({ method, url, headers, body }) => {
    const { protocol, hostname, host, pathname: path, searchParams } = url;
    const query = Object.fromEntries(
      [...searchParams.keys()].map((name) => [name, searchParams.getAll(name)]),
    );
    const request = { method, protocol, hostname, path, query, headers: { ...headers, host }, body };
    return (await signer.sign(request)).headers;
  };
}

/** Takes credentials from AWS's default chain: variables, profiles, single sign-on, web identity, ECS and EC2. */
export function createAwsSigner(region: string, service: string): AwsSigner {
  let loading: Promise<AwsSigner> | undefined;
  return async (request) => {
    loading ??= loadSigner(region, service);
    return (await loading)(request);
  };
}
