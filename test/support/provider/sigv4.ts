// Checks AWS Signature Version 4 as AWS does, without AWS's signer:
// https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_sigv-create-signed-request.html
import { createHash, createHmac } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { Refused } from "./script.ts";

/** The one identity that the scripted AWS knows. */
export const AWS_IDENTITY = {
  accessKeyId: "AKIDDUMMYGATEWAY",
  secretAccessKey: "dummy-aws-secret",
  sessionToken: "dummy-aws-session-token",
};
export const BEDROCK_KEY = "dummy-bedrock-key";

/** Gives AWS's credential chain that identity, and nothing else to look at. */
export const AWS_ENV = {
  AWS_ACCESS_KEY_ID: AWS_IDENTITY.accessKeyId,
  AWS_SECRET_ACCESS_KEY: AWS_IDENTITY.secretAccessKey,
  AWS_SESSION_TOKEN: AWS_IDENTITY.sessionToken,
  AWS_REGION: "us-east-1",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_PROFILE: "",
  AWS_CONFIG_FILE: "/dev/null",
  AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
  AWS_WEB_IDENTITY_TOKEN_FILE: "",
  AWS_CONTAINER_CREDENTIALS_RELATIVE_URI: "",
  AWS_CONTAINER_CREDENTIALS_FULL_URI: "",
};

interface Signed {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  raw: Buffer;
}

const sha256 = (data: string | Buffer): string => createHash("sha256").update(data).digest("hex");
const hmac = (key: string | Buffer, data: string): Buffer => createHmac("sha256", key).update(data).digest();
const encode = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Throws unless the request has Bedrock's API key, or a signature over its host, path, headers and body. */
export function checkAwsCredentials({ method, url, headers, raw }: Signed): void {
  const { authorization = "" } = headers;
  if (authorization === `Bearer ${BEDROCK_KEY}` || headers["x-api-key"] === BEDROCK_KEY) return;
  const [, keyId, scope = "", names = "", signature] =
    /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), ?SignedHeaders=(\S+), ?Signature=(\w+)$/.exec(
      authorization,
    ) ?? [];
  if (keyId !== AWS_IDENTITY.accessKeyId || headers["x-amz-security-token"] !== AWS_IDENTITY.sessionToken) {
    throw new Refused(403, "The security token included in the request is invalid.");
  }
  if (!/^\d{8}\/us-east-1\/bedrock(-mantle)?\/aws4_request$/.test(scope)) {
    throw new Refused(403, "Credential should be scoped to a valid region and the correct service.");
  }
  const [path = "", query] = url.split("?");
  const canonical = [
    method,
    path.split("/").map(encode).join("/"),
    [...new URLSearchParams(query)]
      .map((pair) => pair.map(encode).join("="))
      .sort()
      .join("&"),
    ...names.split(";").map((name) => `${name}:${String(headers[name] ?? "").replace(/\s+/g, " ")}`),
    "",
    names,
    sha256(raw),
  ].join("\n");
  const key = scope.split("/").reduce<string | Buffer>(hmac, `AWS4${AWS_IDENTITY.secretAccessKey}`);
  const expected = hmac(
    key,
    ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, sha256(canonical)].join("\n"),
  );
  if (!names.split(";").includes("host") || expected.toString("hex") !== signature) {
    throw new Refused(403, "The request signature we calculated does not match the signature you provided.");
  }
}
