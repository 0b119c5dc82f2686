import type { ModelCall } from "@onbook/schemas";
import { cut, messageOf, oneLine } from "@onbook/service";
import type { Prompt } from "../prompt/prompt.ts";
import { type ReasonCode, reasonCodeOfReply } from "../reasons.ts";
import { anthropic } from "./anthropic.ts";
import { type Endpoint, ModelCredentialsError, ModelHttpError, type Reply } from "./model.ts";
import { openai } from "./openai.ts";
import { servesClaude } from "./providers.ts";

const RECORDED_REPLY = 60_000;
/** Anything shorter is a placeholder, and masking it would garble the message. */
const SHORTEST_KEY = 8;

/** One call's record, with its reply or the reason that none came. */
export type Exchange =
  | { record: ModelCall; reply: Reply; reasonCode: null }
  | { record: ModelCall; reply: null; reasonCode: ReasonCode };

/** Fetch and the SDK say only that a connection failed. Why is at the end of the chain of causes. */
function rootCause(error: unknown): string {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : messageOf(error);
}

/** Why a request failed. A server may quote the key that it refused. */
export function faultOf(error: unknown, { key = "" }: Endpoint, signal: AbortSignal): string {
  const cause = rootCause(signal.aborted ? signal.reason : error);
  return oneLine(key.length >= SHORTEST_KEY ? cause.replaceAll(key, "[key]") : cause, 400);
}

function reasonCodeOfError(error: unknown, signal: AbortSignal): ReasonCode {
  if (error instanceof ModelHttpError) return reasonCodeOfReply(error.status, error.message);
  if (error instanceof ModelCredentialsError) return "key-refused";
  if (signal.aborted) return "timeout";
  // Errors of the network have a code, such as ECONNREFUSED, or wrap one that has.
  return error instanceof Error && ("code" in error || error.cause) ? "unreachable" : "provider-error";
}

const stopsBySignal = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * What to call when a long-lived signal aborts. A listener each would cost a scan of the others, and on Node 20
 * `AbortSignal.any` leaves a reference behind for every review.
 */
function stopsOf(signal: AbortSignal): Set<() => void> {
  const known = stopsBySignal.get(signal);
  if (known) return known;
  const stops = new Set<() => void>();
  stopsBySignal.set(signal, stops);
  signal.addEventListener("abort", () => {
    for (const stop of stops) stop();
  });
  return stops;
}

/** Runs `work` with a signal that also ends at the deadline. */
export async function withReviewDeadline<T>(
  deadlineMs: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const stop = (): void => controller.abort(new Error("the review was stopped"));
  const late = `no answer within the deadline of ${deadlineMs / 1000} s (--review-deadline)`;
  const timer = setTimeout(() => controller.abort(new Error(late)), deadlineMs);
  if (outer?.aborted) stop();
  const stops = outer && stopsOf(outer).add(stop);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    stops?.delete(stop);
  }
}

/** One call, retries included. It never rejects. */
export async function callModel(
  endpoint: Endpoint,
  prompt: Prompt,
  signal: AbortSignal,
  now: () => number,
): Promise<Exchange> {
  const started = now();
  const record = (rest: Partial<ModelCall>): ModelCall => ({
    phase: prompt.phase,
    model: endpoint.model,
    reply: "",
    stopReason: null,
    usage: null,
    latencyMs: Math.max(0, Math.round(now() - started)),
    error: null,
    ...rest,
  });
  try {
    const reply = await (servesClaude(endpoint.provider) ? anthropic : openai)(endpoint, prompt, signal);
    const { raw, stopReason, usage } = reply;
    return {
      reply,
      record: record({ reply: cut(raw, RECORDED_REPLY), stopReason, usage }),
      reasonCode: null,
    };
  } catch (error) {
    const reasonCode = reasonCodeOfError(error, signal);
    return { reply: null, record: record({ error: faultOf(error, endpoint, signal) }), reasonCode };
  }
}
