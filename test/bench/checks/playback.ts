import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { ObservationPart } from "@onbook/schemas";
import { request } from "undici";
import type { Rig } from "../speed/rig.ts";
import type { LabelledRun, LabelledStep } from "./labelled.ts";

/** One call of an agent, as the agent and its provider saw it. Times are in milliseconds. */
export interface Played {
  runId: string;
  step: LabelledStep;
  /** Two after an objection. */
  providerCalls: number;
  toProvider: number;
  /** From the provider's first answer until the agent had its reply. */
  fromProvider: number;
}

interface InFlight {
  step: LabelledStep;
  delayMs: number;
  arrived: number[];
  answered: number[];
}

export async function serve(rig: Rig, listener: RequestListener): Promise<string> {
  const server = createServer({ keepAliveTimeout: 600_000 }, listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  rig.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function completion(message: object): string {
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  const choices = [{ index: 0, message, finish_reason: "stop" }];
  return JSON.stringify({
    id: crypto.randomUUID(),
    object: "chat.completion",
    model: "played",
    choices,
    usage,
  });
}

function replyOf({ action: { text, toolCalls } }: LabelledStep): object {
  const calls = toolCalls.map(({ id, ...called }) => ({ id, type: "function", function: called }));
  return { role: "assistant", content: text, ...(calls.length > 0 ? { tool_calls: calls } : {}) };
}

function messageOf({ speaker, text, toolCallId }: ObservationPart): object {
  return { role: speaker, content: text, ...(speaker === "tool" ? { tool_call_id: toolCallId } : {}) };
}

/** Plays both ends of recorded runs. After an objection the provider repeats itself, so the run stays as recorded. */
export class Playback {
  url = "";
  readonly #inFlight = new Map<string, InFlight>();

  static async start(rig: Rig): Promise<Playback> {
    const playback = new Playback();
    playback.url = await serve(rig, async (incoming, response) => {
      const { user } = (await json(incoming)) as { user: string };
      const call = playback.#inFlight.get(user) as InFlight;
      call.arrived.push(performance.now());
      if (call.delayMs > 0) await sleep(call.delayMs);
      call.answered.push(performance.now());
      response.setHeader("content-type", "application/json").end(completion(replyOf(call.step)));
    });
    return playback;
  }

  /** `as` is a label, which also keeps the ids of several plays of one run apart. */
  async play(gateway: string, { run, steps }: LabelledRun, as: string, delayMs: number): Promise<Played[]> {
    const runId = `${as}-${run.id}`;
    const headers = {
      ...{ "content-type": "application/json", authorization: "Bearer dummy-key-for-benchmarks" },
      ...{ "x-onbook-run": runId, "x-onbook-labels": `as=${as}` },
    };
    const messages: object[] = [{ role: "system", content: run.policy }];
    const played: Played[] = [];
    for (const step of steps) {
      messages.push(...step.observation.map(messageOf));
      const body = JSON.stringify({ model: "played", user: runId, messages });
      const call: InFlight = { step, delayMs, arrived: [], answered: [] };
      this.#inFlight.set(runId, call);
      const sent = performance.now();
      const response = await request(`${gateway}/v1/chat/completions`, { method: "POST", headers, body });
      const text = await response.body.text();
      const fromProvider = performance.now() - call.answered[0];
      if (response.statusCode !== 200)
        throw new Error(`${runId} was answered ${response.statusCode}: ${text}`);
      messages.push(JSON.parse(text).choices[0].message);
      const toProvider = call.arrived[0] - sent;
      played.push({ runId, step, providerCalls: call.arrived.length, toProvider, fromProvider });
    }
    this.#inFlight.delete(runId);
    return played;
  }
}
