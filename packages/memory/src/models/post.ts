import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { type Dispatcher, request } from "undici";
import { parseJson } from "../steps/noise.ts";
import { withPool } from "./connections.ts";
import { ModelCredentialsError, ModelHttpError, type ModelRequest, OWN_CALL, RETRIES } from "./model.ts";

const LONGEST_PAUSE_MS = 600_000;

/** The body is a stream so that it is gone once it is sent. Otherwise it would be held until the answer came. */
function send(
  { url, headers, body }: ModelRequest,
  signal: AbortSignal,
  dispatcher: Dispatcher,
): Promise<Dispatcher.ResponseData> {
  const bytes = Buffer.from(body);
  return request(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "content-length": `${bytes.length}`,
      "user-agent": "onbook",
      ...headers,
      ...OWN_CALL,
    },
    body: new PassThrough().end(bytes),
    dispatcher,
    signal,
  });
}

function isWorthRetrying(error: Error): boolean {
  if (error instanceof ModelHttpError) return error.status >= 500 || [408, 429].includes(error.status);
  return !(error instanceof ModelCredentialsError);
}

/**
 * One request to a model's server, tried again while the server is busy or away. It follows no redirect, which would
 * take the key to another host. Each try writes the request anew, since thousands may be waiting for their answers.
 */
export function post(
  write: () => ModelRequest | Promise<ModelRequest>,
  signal: AbortSignal,
): Promise<unknown> {
  let pause = 0;
  /** The last answer's `x-should-retry`, which Anthropic and OpenAI send. It counts for more than the status. */
  let advice: unknown;
  let sessionToken: string | undefined;
  const start = async (dispatcher: Dispatcher): Promise<Dispatcher.ResponseData> => {
    const written = await write();
    sessionToken = written.headers["x-amz-security-token"];
    return send(written, signal, dispatcher);
  };
  const attempt = async (dispatcher: Dispatcher): Promise<unknown> => {
    if (pause > 0) await sleep(Math.min(pause, LONGEST_PAUSE_MS), undefined, { signal });
    advice = undefined;
    const response = await start(dispatcher);
    const text = await response.body.text();
    advice = response.headers["x-should-retry"];
    pause = Number(response.headers["retry-after-ms"]) || Number(response.headers["retry-after"]) * 1000;
    if (response.statusCode < 300) return parseJson(text);
    // AWS quotes the request that it expected when a signature is wrong, and the session's token is part of that.
    throw new ModelHttpError(
      response.statusCode,
      sessionToken ? text.replaceAll(sessionToken, "[key]") : text,
    );
  };
  return pRetry(() => withPool(attempt), {
    retries: RETRIES,
    minTimeout: 250,
    randomize: true,
    signal,
    shouldRetry: ({ error }) => advice === "true" || (advice !== "false" && isWorthRetrying(error)),
  });
}
