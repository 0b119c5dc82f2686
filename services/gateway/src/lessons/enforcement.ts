import type { ServerResponse } from "node:http";
import type { ReplyCheck } from "../check/reply-check.ts";
import type { Core } from "../core/core.ts";
import { refusalStatusFor } from "../http-error.ts";
import { readCaller } from "../read/caller.ts";
import type { ProviderReply } from "../relay/provider-reply.ts";
import type { AgentRequest } from "../relay/relay.ts";
import { type GateOptions, gatedReply } from "./gated-reply.ts";
import type { Enforcer } from "./lessons.ts";
import { scopeOf } from "./scope.ts";

/** The enforced lessons that reach one proxied request. */
export interface Enforcement {
  enforcer: Enforcer;
  /** The last stage before the agent. It needs nothing but the reply, so no mode, outage or fault gets round it. */
  gate(reply: ProviderReply, response: ServerResponse): Promise<ProviderReply>;
}

/** Null if there are none, or the reply can hold no call. `check` is null for a request that was not observed. */
export async function enforcementOf(
  core: Core,
  { route, request, readWith }: AgentRequest,
  owner: string | null,
  check: ReplyCheck | null,
): Promise<Enforcement | null> {
  const { lessons, metrics } = core;
  const adapter = route.kind ? undefined : (route.adapter ?? route.fetchesWith);
  if (!adapter || request.headers["x-onbook-internal"] === "memory") return null;
  await lessons.firstLook;
  if (!lessons.hasEnforced) return null;
  const scope = check?.scope ?? scopeOf({ id: "", owner }, readCaller(request.headers, owner).labels);
  const enforcer = lessons.enforcerFor(scope, check?.readsText ?? false);
  if (!enforcer) return null;

  const onRefusal: GateOptions["onRefusal"] = (withheld, passedUsage) => {
    metrics.refusedCalls.inc({ cause: "lesson" });
    try {
      if (withheld) return check?.recordRefusal(withheld, passedUsage) ?? false;
      metrics.oversizedReplies.inc();
    } catch (error) {
      core.reportUnobserved(error);
    }
    return false;
  };
  const status = refusalStatusFor(request.headers);
  const options = { adapter, provider: route.provider, enforcer, status, readWith, onRefusal };
  return { enforcer, gate: (reply, response) => gatedReply(reply, { ...options, response }) };
}
