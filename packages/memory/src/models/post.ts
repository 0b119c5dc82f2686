import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { type Dispatcher, request } from "undici";
import { parseJson } from "../steps/noise.ts";
import { addressOf } from "./chat-dialect.ts";
import { withPool } from "./connections.ts";
import { type Endpoint, ModelHttpError, OWN_CALL, RETRIES } from "./model.ts";

const LONGEST_PAUSE_MS = 600_000;

/** The body is a stream so that it is gone once it is sent. Otherwise it would be held until the answer came. */
function send(
  endpoint: Endpoint,
  path: string,
  fields: object,
  signal: AbortSignal,
  dispatcher: Dispatcher,
): Promise<Dispatcher.ResponseData> {
  const body = new PassThrough();
  const bytes = Buffer.from(JSON.stringify({ model: endpoint.model, ...fields }));
  const { url, credentials } = addressOf(endpoint, path);
  const headers = {
    "content-type": "application/json",
    "content-length": `${bytes.length}`,
    "user-agent": "onbook",
    ...credentials,
    ...OWN_CALL,
  };
  return request(url, {
    method: "POST",
    headers,
    body: body.end(bytes),
    dispatcher,
    signal,
  });
}

/** One request to an OpenAI-compatible server, tried again while the server is busy or away. */
export function post(
  endpoint: Endpoint,
  path: string,
  fields: () => object,
  signal: AbortSignal,
): Promise<unknown> {
  const start = (dispatcher: Dispatcher): Promise<Dispatcher.ResponseData> =>
    send(endpoint, path, fields(), signal, dispatcher);
  let pause = 0;
  const attempt = async (dispatcher: Dispatcher): Promise<unknown> => {
    if (pause > 0) await sleep(Math.min(pause, LONGEST_PAUSE_MS), undefined, { signal });
    const response = await start(dispatcher);
    const text = await response.body.text();
    pause = Number(response.headers["retry-after"]) * 1000;
    if (response.statusCode >= 300) throw new ModelHttpError(response.statusCode, text);
    return parseJson(text);
  };
  return pRetry(() => withPool(attempt), {
    retries: RETRIES,
    minTimeout: 250,
    randomize: true,
    signal,
    shouldRetry: ({ error }) =>
      !(error instanceof ModelHttpError) || error.status >= 500 || [408, 429].includes(error.status),
  });
}
