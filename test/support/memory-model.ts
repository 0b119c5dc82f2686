import { readFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { plainRequest } from "./memory-model-hosts.ts";
import { type Bill, type Piece, PromptCache, type Received, receive } from "./memory-model-rules.ts";
import { Refused } from "./provider/script.ts";

export interface ModelRequest extends Received {
  headers: IncomingHttpHeaders;
  /** The newest step in the prompt. */
  step: number;
  /** What the model spends on reasoning before it writes. */
  reasoningTokens: number;
  /** In characters. Null until the request has been answered with a message. */
  bill: Bill | null;
}

export interface Answer {
  text?: string;
  /** Arguments given as a string are sent as they are, on the OpenAI API. */
  calls?: { name: string; arguments: unknown }[];
  cutOff?: boolean;
  /** Refuse with this status, such as 429 or 529. */
  status?: number;
  headers?: Record<string, string>;
  delayMs?: number;
  /** Never answer. */
  hang?: boolean;
  /** Send this in place of a well-formed message. */
  body?: string;
}

export type Script = (request: ModelRequest) => Answer | Promise<Answer>;

export interface MemoryModel {
  /** For `--memory-url`. */
  url: string;
  requests: ModelRequest[];
  /** Why each request that broke a provider's rule got its 400. */
  violations: string[];
  /** The most requests that were open at one time. */
  mostAtOnce: number;
  close(): Promise<void>;
}

export const SILENT: Answer = { text: "<no_intervention/>" };
export const CHARACTERS_PER_TOKEN = 4;

export function remind(text: string, ...cites: string[]): Answer {
  const cited = cites.length > 0 ? ` cites="${cites.join(" ")}"` : "";
  return { text: `<context_for_action${cited}>${text}</context_for_action>` };
}

export interface RecordedReview {
  after_step_id: number;
  edits: { tool: string; id?: string; content?: string }[];
  reminder: string | null;
}

export function callsOf(review: RecordedReview): NonNullable<Answer["calls"]> {
  return review.edits.map(({ tool, id, content }) => ({
    name: tool,
    arguments: tool === "memory_delete" ? { memory_id: id } : { id, content },
  }));
}

/** Answers the paper preset with a reviews.json: its edits when tools are offered, else its reminder. */
export function playBack(file: string): Script {
  const { reviews } = JSON.parse(readFileSync(file, "utf8")) as { reviews: RecordedReview[] };
  return ({ step, tools }) => {
    const review = reviews.find((candidate) => candidate.after_step_id === step);
    if (tools.length > 0) return review ? { calls: callsOf(review) } : { text: "<no_edits/>" };
    return review?.reminder ? remind(review.reminder) : SILENT;
  };
}

const tokens = (characters: number): number => Math.ceil(characters / CHARACTERS_PER_TOKEN);

function messageOf(request: ModelRequest, answer: Answer, bill: Bill): object {
  const { api, model } = request;
  const limit = request.body.max_tokens as number;
  const reasoning = Math.min(request.reasoningTokens, limit);
  const { text, calls = [], cutOff }: Answer = reasoning === limit ? { cutOff: true } : answer;
  const output = reasoning === limit ? 0 : tokens(JSON.stringify([text, calls]).length);
  if (api === "anthropic") {
    const uses = calls.map((call, n) => ({
      type: "tool_use",
      id: `toolu_${n}`,
      name: call.name,
      input: call.arguments,
    }));
    const finished = calls.length > 0 ? "tool_use" : "end_turn";
    const usage = {
      input_tokens: tokens(bill.plain),
      cache_creation_input_tokens: tokens(bill.written),
      cache_read_input_tokens: tokens(bill.read),
      output_tokens: output,
    };
    const content = [...(text ? [{ type: "text", text }] : []), ...uses];
    const stop = cutOff ? "max_tokens" : finished;
    return { id: "msg_1", type: "message", role: "assistant", model, content, stop_reason: stop, usage };
  }
  const uses = calls.map(({ name, arguments: given }, n) => ({
    id: `call_${n}`,
    type: "function",
    function: { name, arguments: typeof given === "string" ? given : JSON.stringify(given) },
  }));
  const message = {
    role: "assistant",
    content: text ?? null,
    ...(uses.length > 0 ? { tool_calls: uses } : {}),
  };
  const finished = uses.length > 0 ? "tool_calls" : "stop";
  return {
    id: "chatcmpl-1",
    object: "chat.completion",
    model,
    choices: [{ index: 0, message, finish_reason: cutOff ? "length" : finished }],
    usage: {
      prompt_tokens: tokens(bill.plain),
      total_tokens: tokens(bill.plain) + output + reasoning,
      ...(model.startsWith("gemini")
        ? { completion_tokens: output }
        : {
            completion_tokens: output + reasoning,
            completion_tokens_details: { reasoning_tokens: reasoning },
          }),
    },
  };
}

function send(response: ServerResponse, status: number, body: object | string, headers: object = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

const errorOf = (message: string): object => ({ type: "error", error: { type: "api_error", message } });

function stepIn(prompt: string): number {
  return Number([...prompt.matchAll(/^<step n="(\d+)"/gm)].at(-1)?.[1] ?? 1);
}

/** A scripted memory model on loopback. It speaks Messages and Chat Completions as each host does, and bills as Anthropic does. */
export async function startMemoryModel(
  script: Script = () => SILENT,
  { cacheMinimumTokens = 512, deployed }: { cacheMinimumTokens?: number; deployed?: string } = {},
): Promise<MemoryModel> {
  const cache = new PromptCache(cacheMinimumTokens * CHARACTERS_PER_TOKEN);
  let open = 0;

  async function answer(request: ModelRequest, pieces: Piece[], response: ServerResponse): Promise<void> {
    const given = await script(request);
    if (given.hang) return;
    if (given.delayMs) await sleep(given.delayMs);
    if (given.status) return send(response, given.status, given.body ?? errorOf("scripted"), given.headers);
    request.bill = cache.bill(request.model, pieces);
    send(response, 200, given.body ?? messageOf(request, given, request.bill), given.headers);
  }

  const server = createServer(async (incoming, response) => {
    open += 1;
    model.mostAtOnce = Math.max(model.mostAtOnce, open);
    response.on("close", () => {
      open -= 1;
    });
    try {
      const { method = "", url = "", headers } = incoming;
      const plain = plainRequest({ method, url, headers, raw: await buffer(incoming) }, deployed);
      const { pieces, ...received } = receive(plain);
      const { reasoningTokens } = plain;
      const request = { ...received, headers, reasoningTokens, step: stepIn(received.prompt), bill: null };
      model.requests.push(request);
      await answer(request, pieces, response);
    } catch (error) {
      if (incoming.complete) model.violations.push(String(error));
      send(response, error instanceof Refused ? error.status : 400, errorOf(String(error)));
    }
  });
  await new Promise<void>((resolve) => server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, resolve));
  const model: MemoryModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    violations: [],
    mostAtOnce: 0,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return model;
}
