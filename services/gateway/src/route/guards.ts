// The refusals that keep a credential from a provider that it is not for.
import { HttpError } from "../http-error.ts";
import { type Credentials, isSigned, OWNERS, type Owner } from "./owners.ts";
import type { Row } from "./table.ts";
import type { Upstream } from "./upstream.ts";

/** The one provider among those whose credentials a request has. Within one company, the path decides. */
export function soleOwner(owners: Owner[], pathOwner: Owner | undefined): Owner | undefined {
  const last = owners.at(-1);
  const other = owners.find((owner) => owner.company !== last?.company);
  if (other) {
    throw new HttpError(
      400,
      `This request has credentials for both ${other.title} and ${last?.title}, so Onbook sends it to neither.`,
    );
  }
  return last && last.company === pathOwner?.company ? pathOwner : last;
}

/** Whatever the routing said, a credential does not go to a host that is known to be another company's. */
export function checkDestination(upstream: Upstream, keyOwner: Owner | undefined, isAzure: boolean): void {
  const host = OWNERS.find((owner) => owner.host.test(upstream.hostname));
  if (!host) return;
  const isWrong = keyOwner ? keyOwner.company !== host.company : isAzure && host.company === "OpenAI";
  if (!isWrong) return;
  const advice = "Start Onbook with --upstream NAME=URL, and use /u/NAME as the base URL.";
  throw new HttpError(
    400,
    `This request is for ${keyOwner?.title ?? "Azure"}, and ${upstream.flag} is ${host.title}. ${advice}`,
  );
}

export function checkSigning(upstream: Upstream, credentials: Credentials, row: Row | undefined): void {
  if (upstream.signs && !row) throw new HttpError(403, "Onbook lends its AWS identity to model calls only.");
  if (upstream.signs || !isSigned(credentials)) return;
  const advice =
    "Use a Bedrock API key, or start Onbook with --aws-sign NAME to have it sign with its own identity.";
  throw new HttpError(
    400,
    `An AWS signature covers the host and the body, so it cannot pass through Onbook. ${advice}`,
  );
}
