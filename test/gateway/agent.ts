import type { Json, Script, Seen } from "../support/provider/index.ts";

export type ApiName = "messages" | "chat" | "responses";
export const PATHS = { messages: "/v1/messages", chat: "/v1/chat/completions", responses: "/v1/responses" };
export const APIS = Object.keys(PATHS) as ApiName[];

/** A model that thinks, and runs a new command at every turn. */
export const working: Script = ({ turn }) => ({
  thinking: `Turn ${turn}.`,
  toolCalls: [{ name: "bash", input: { command: `step ${turn}` } }],
});

/** The text of each reminder in a request. */
export const remindersIn = (seen: Seen | undefined) =>
  [...JSON.stringify(seen?.history).matchAll(/<onbook-memory>.*?\\n\\n(.*?)\\n<\/onbook-memory>/g)].map(
    (it) => it[1],
  );

export function post(url: string, body: unknown, headers: Record<string, string> = {}, signal?: AbortSignal) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: text,
    signal,
  });
}

/** An agent loop by hand, so that a test can retry, fork and rewrite its history. */
export class Agent {
  history: Json[] = [];
  fields: Json = { model: "claude-opus-5-6", thinking: { type: "adaptive" }, tools: [{ name: "bash" }] };
  #open: string[] = [];

  constructor(
    readonly api: ApiName,
    public url: string,
    public headers: Record<string, string> = {},
  ) {}

  /** Says `text`, as the result of the last tool call if there is one, and keeps the reply. */
  async say(text: string) {
    return this.hear(text).keep(await this.call());
  }

  hear(text: string) {
    const [id] = this.#open;
    const result = {
      messages: { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: text }] },
      chat: { role: "tool", tool_call_id: id, content: text },
      responses: { type: "function_call_output", call_id: id, output: text },
    };
    this.history.push(id ? result[this.api] : { role: "user", content: text });
    return this;
  }

  call(path = PATHS[this.api], signal?: AbortSignal) {
    const history = this.api === "responses" ? { input: this.history } : { messages: this.history };
    return post(this.url + path, { ...this.fields, ...history }, this.headers, signal);
  }

  async keep(response: Response): Promise<Json> {
    const body: Json = await response.json();
    if (!response.ok) throw new Error(`${response.status}: ${body.error.message}`);
    const said = body.output ?? [body.choices?.[0].message ?? { role: "assistant", content: body.content }];
    this.history.push(...said);
    const calls = body.output ?? body.content ?? said[0].tool_calls ?? [];
    this.#open = calls.flatMap((it: Json) => it.call_id ?? (it.input || it.function ? it.id : []));
    return body;
  }

  /** Starts a history afresh. */
  forget() {
    this.history = [];
    this.#open = [];
    return this;
  }

  fork(headers = this.headers) {
    const { history, fields } = this;
    const fork = Object.assign(new Agent(this.api, this.url, headers), structuredClone({ history, fields }));
    fork.#open = [...this.#open];
    return fork;
  }
}
