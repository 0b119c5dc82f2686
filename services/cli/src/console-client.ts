import { httpUrl, messageOf, OnbookError, setting, token } from "@onbook/service";
import { toPathSegment } from "@onbook/service/path-segment";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { fetch, type Response } from "undici";
import { z } from "zod";

/** How a command finds a running Onbook. */
export const consoleClientSettings = z.object({
  url: setting(httpUrl.prefault("http://127.0.0.1:4781"), { value: "URL", help: "the console's address" }),
  token: setting(z.array(token).prefault([]), { value: "TOKEN", repeat: true, help: "the console's token" }),
});

export type Query = Record<string, string | number | boolean | string[] | undefined>;

export class ConsoleUnreachable extends OnbookError {}

/** The console's JSON API. Every failure is an `OnbookError`. */
export class ConsoleClient {
  readonly #settings: z.output<typeof consoleClientSettings>;

  constructor(settings: z.output<typeof consoleClientSettings>) {
    this.#settings = settings;
  }

  async get<T>(path: string, query: Query = {}): Promise<T> {
    return this.#json(await this.send("GET", path, query));
  }

  async post<T>(path: string, body: unknown): Promise<T> {
    return this.#json(await this.send("POST", path, {}, body));
  }

  async delete<T>(path: string): Promise<T> {
    return this.#json(await this.send("DELETE", path, {}));
  }

  /** The messages of an event stream, until the console ends it. */
  async *stream<T>(method: "GET" | "POST", path: string, query: Query = {}): AsyncGenerator<T> {
    const { body } = await this.send(method, path, query);
    if (!body) return;
    try {
      const messages = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for await (const { data } of messages) yield JSON.parse(data);
    } catch (error) {
      throw this.#unreachable(error);
    }
  }

  async send(method: string, path: string, query: Query, body?: unknown): Promise<Response> {
    const url = new URL(this.#settings.url.replace(/(?<!\/)\/+$/, "") + path);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
    }
    const headers: Record<string, string> = body === undefined ? {} : { "content-type": "application/json" };
    if (this.#settings.token[0]) headers["x-onbook-token"] = this.#settings.token[0];
    const response = await fetch(url, {
      method,
      headers,
      body: JSON.stringify(body),
      redirect: "manual",
    }).catch((error) => Promise.reject(this.#unreachable(error)));
    if (response.ok) return response;
    const { error } = await this.#json<{ error?: unknown }>(response);
    throw new OnbookError(typeof error === "string" ? error : this.#stranger(response));
  }

  async #json<T>(response: Response): Promise<T> {
    return (await response
      .json()
      .catch(() => Promise.reject(new OnbookError(this.#stranger(response))))) as T;
  }

  #stranger({ status }: Response): string {
    return `${this.#settings.url} answered ${status}, and not as Onbook's console would. Check --url.`;
  }

  #unreachable(error: unknown): OnbookError {
    const cause = messageOf((error as Error).cause ?? error);
    return new ConsoleUnreachable(
      `Cannot reach Onbook at ${this.#settings.url} (${cause}). Start it with onbook up, or pass --url.`,
    );
  }
}

export function runPath(runId: string): string {
  return `/api/runs/${toPathSegment(runId)}`;
}
