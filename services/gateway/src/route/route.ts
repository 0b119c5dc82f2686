import type { IncomingMessage } from "node:http";
import type { Adapter, CallKind, Provider } from "../adapters/adapter.ts";
import { HttpError } from "../http-error.ts";
import { checkDestination, checkSigning, soleOwner } from "./guards.ts";
import { credentialsOf, isForAzure, likelyProvider, OWNERS, type Owner } from "./owners.ts";
import { rowFor, storedReplyIdIn } from "./table.ts";
import type { Upstream } from "./upstream.ts";
import type { Upstreams } from "./upstreams.ts";

/** Where a request goes, and how it is read. One without an adapter is only relayed. */
export interface Route {
  /** For the shape of the gateway's own errors. */
  provider: Provider;
  upstream: Upstream;
  /** The path and query to ask the upstream for. The query may hold a key, so this is never logged. */
  url: string;
  /** The credentials in the request, to be masked if the agent prints them. */
  keys: string[];
  adapter?: Adapter;
  kind?: CallKind;
  /** The id of the stored reply that the request fetches or cancels. */
  fetchesReplyId?: string;
  /** The adapter that can read that reply. */
  fetchesWith?: Adapter;
}

/** A request that may go to no upstream. */
export interface NoRoute {
  provider: Provider;
  error: HttpError;
}

const NAMED = /^\/u\/([^/?]*)\/?/;
const TELEMETRY = /\/v1(?:development)?\/(?:traces|metrics|logs|profiles)\/?$|^\/opentelemetry\./;

/** The route stage: sends each request to the provider that its credentials are for. */
export function findRoute(
  upstreams: Upstreams,
  { method, url: given = "", headers }: Pick<IncomingMessage, "method" | "url" | "headers">,
): Route | NoRoute {
  const [prefix, name] = NAMED.exec(given) ?? [];
  const named = upstreams.named.get(name ?? "");
  const url = named?.withVersion(`/${given.slice(prefix?.length)}`) ?? given;
  const [path = ""] = url.split("?", 1);
  const credentials = credentialsOf(headers, url.slice(path.length));
  const row = rowFor(method, path);
  const pathOwner = OWNERS.find((owner) => owner.path?.test(path));
  const keyOwners = OWNERS.filter((owner) => owner.hasCredentials(credentials));
  const provider = (row ?? pathOwner ?? keyOwners.at(-1))?.provider ?? likelyProvider(path, credentials);
  try {
    if (name !== undefined && !named) {
      throw new HttpError(404, "Onbook has no upstream of that name. Start it with --upstream NAME=URL.");
    }
    if (!named && method === "POST" && TELEMETRY.test(path)) {
      throw new HttpError(404, "Onbook takes no telemetry at this path, and passes none on to a provider.");
    }
    const keyOwner = soleOwner(keyOwners, pathOwner);
    const upstream = named ?? defaultUpstream(upstreams, provider, keyOwner ?? pathOwner);
    checkDestination(upstream, keyOwner, isForAzure(path, credentials));
    checkSigning(upstream, credentials, row);
    const { keys } = credentials;
    const fetchesReplyId = row ? undefined : storedReplyIdIn(path);
    // A stored reply is fetched from under the path that made it.
    const fetchesWith = fetchesReplyId
      ? rowFor("POST", path.slice(0, path.lastIndexOf(`/${fetchesReplyId}`)))?.adapter
      : undefined;
    const { adapter, kind } = row ?? {};
    return { provider, upstream, url, keys, adapter, kind, fetchesReplyId, fetchesWith };
  } catch (error) {
    if (error instanceof HttpError) return { provider, error };
    throw error;
  }
}

/** The upstream of the request's owner, unless the operator has pointed the API's own at that owner's host. */
function defaultUpstream({ byProvider }: Upstreams, api: Provider, owner: Owner | undefined): Upstream {
  const usual = byProvider.get(api.name);
  if (usual && owner?.host.test(usual.hostname)) return usual;
  const provider = owner?.provider ?? api;
  const { name } = provider;
  const upstream = byProvider.get(name);
  if (upstream) return upstream;
  const title = OWNERS.find((it) => it.provider === provider)?.title;
  throw new HttpError(
    404,
    `This request is for ${title}, for which Onbook has no upstream. Start it with --upstream ${name}=URL.`,
  );
}
