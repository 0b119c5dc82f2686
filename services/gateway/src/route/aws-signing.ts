import { messageOf, OnbookError, oneLine } from "@onbook/service";
import { bedrockServiceOf, createAwsSigner } from "@onbook/service/aws";
import { HttpError } from "../http-error.ts";
import type { UpstreamRequest } from "./upstream.ts";

export type Signer = (request: UpstreamRequest) => Promise<UpstreamRequest>;

/** The caller's own signature was made for the gateway's host and for the body without reminders. */
const CALLERS_CREDENTIALS = /^(?:authorization|x-api-key|x-amz-(?:date|security-token|content-sha256))$/;
const SIGNED = /^(?:content-type$|x-amzn?-)/;

/** Signs requests to `address` as the gateway. Throws if neither the address nor the environment names a region. */
export function signerFor(address: URL, flag: string): Signer {
  const inHost = address.hostname
    .split(".")
    .slice(1)
    .find((label) => /^[a-z]{2}(?:-[a-z]+)+-\d$/.test(label));
  const region = inHost || process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION;
  if (!region)
    throw new OnbookError(`--aws-sign needs AWS_REGION, since the address in ${flag} names no region.`);
  const sign = createAwsSigner(region, bedrockServiceOf(address));

  return async (request) => {
    const url = new URL(address.origin + request.url);
    const kept = Object.entries(request.headers).filter(([name]) => !CALLERS_CREDENTIALS.test(name));
    const headers = Object.fromEntries(
      kept.flatMap(([name, value]) => (SIGNED.test(name) ? [[name, `${value}`]] : [])),
    );
    const signed = await sign({
      method: request.method,
      url,
      headers,
      body: request.body ?? undefined,
    }).catch((error) => {
      throw new HttpError(
        502,
        `Onbook has no AWS credentials for --aws-sign (${oneLine(messageOf(error), 200)}).`,
      );
    });
    return {
      ...request,
      url: url.pathname + url.search,
      headers: { ...Object.fromEntries(kept), ...signed },
    };
  };
}
