import type { IncomingMessage } from "node:http";
import type { Adapter } from "../adapters/adapter.ts";
import type { BodyLease } from "../load/body-memory.ts";
import { ReplyLease } from "../load/reply-lease.ts";
import type { CallReminders, Rewrite } from "../remind/call-reminders.ts";
import type { Route } from "../route/route.ts";
import { requestHeaders } from "./headers.ts";
import { ProviderReply } from "./provider-reply.ts";

/** A request as it came from the agent. */
export interface AgentRequest {
  route: Route;
  request: IncomingMessage;
  body: Buffer;
  lease: BodyLease;
  /** Aborted when the agent hangs up. */
  signal: AbortSignal;
  /** The adapter that reads the reply, if the reply is to be recorded. */
  readWith: Adapter | undefined;
}

/** A new reminder may be the cause: it can overflow the context, or break a chat template's order of roles. */
const REJECTIONS = [400, 413, 422];

/** The relay stage: calls the provider, and calls again in another form if a reminder may have caused its error. */
export async function callProvider(
  agent: AgentRequest,
  reminders: CallReminders | null,
): Promise<ProviderReply> {
  let reply = await (reminders ? sendInAcceptedOrder(agent, reminders) : send(agent, null));
  if (reminders && reply.status === 400 && agent.route.adapter?.isSignatureError?.(await reply.errorText())) {
    const rewrite = await reminders.withDropBlock();
    if (rewrite) reply = await send(agent, rewrite);
  }
  if (!reminders?.hasNew || !REJECTIONS.includes(reply.status)) return reply;
  await reply.hold();
  reminders.withdrawNew();
  return send(agent, reminders.rewrite());
}

/** If the server refuses a reminder as a message of its own, puts it inside the tool's result, now and from then on. */
async function sendInAcceptedOrder(agent: AgentRequest, reminders: CallReminders): Promise<ProviderReply> {
  const { adapter, upstream } = agent.route;
  reminders.isStrictOrder = upstream.strictModels.has(reminders.model);
  const usual = reminders.rewrite();
  const reply = await send(agent, usual);
  // llama.cpp answers 500 when a chat template refuses.
  const mayBeOrder = usual && !reminders.isStrictOrder && [...REJECTIONS, 500].includes(reply.status);
  if (!mayBeOrder || !adapter?.strictOrder?.isError(await reply.errorText())) return reply;

  reminders.isStrictOrder = true;
  const strict = reminders.rewrite();
  if (strict?.body.equals(usual.body)) return reply;
  const second = await send(agent, strict);
  if (second.status < 300) upstream.strictModels.set(reminders.model, true);
  return second;
}

/** Sends the body as it came, or else the rewritten one, which is never compressed. */
export async function send(agent: AgentRequest, rewrite: Rewrite | null | undefined): Promise<ProviderReply> {
  const { route, request, signal } = agent;
  const headers = Object.assign(requestHeaders(request.headers), rewrite?.headers);
  if (rewrite) delete headers["content-encoding"];
  const body = rewrite?.body ?? (agent.body.length > 0 ? agent.body : null);
  const method = request.method ?? "GET";
  return new ProviderReply(
    await route.upstream.send({ method, url: route.url, headers, body, signal }),
    agent.readWith,
    new ReplyLease(agent.lease),
  );
}
