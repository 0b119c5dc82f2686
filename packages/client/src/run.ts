import type { EventOf } from "@onbook/schemas";

export interface RunOptions {
  /** What the agent was asked to do. */
  task: string;
  /** The gateway; http://127.0.0.1:4780 by default. */
  url?: string | undefined;
  token?: string | undefined;
  /** Random by default. Give a run's id to go on with it. */
  id?: string | undefined;
  /** The agent's standing instructions, usually its system prompt. */
  policy?: string | undefined;
  labels?: Record<string, string> | undefined;
  /** Equal for runs of the same task, so that their outcomes can be paired. */
  taskKey?: string | undefined;
  /** The run that started this one as a sub-agent. */
  parentRunId?: string | undefined;
  /** The longest that a call takes; 35,000 by default, which is just over the gateway's own deadline. */
  timeoutMs?: number | undefined;
  /** Hears of each call that failed; by default, standard error does. Throw from here to make the call reject. */
  onError?: ((error: Error) => void) | undefined;
}

/** What the model answered. */
export interface Action {
  text?: string | undefined;
  reasoning?: string | undefined;
  /** Without ids, the parts of the next observation answer the calls in order. */
  toolCalls?: { id?: string | undefined; name: string; arguments?: unknown }[] | undefined;
  model?: string | undefined;
  usage?: Partial<NonNullable<EventOf<"StepActed">["usage"]>> | undefined;
  costUsd?: number | undefined;
}

export interface Step {
  /** What the model answered to the previous step. */
  action?: string | Action | undefined;
  /** What the model is about to read: tool results, or the user's next message. */
  observation?:
    | string
    | (Partial<EventOf<"StepObserved">["observation"][number]> & { text: string })[]
    | undefined;
  /** Whether the agent has just replaced its history with a summary. */
  compaction?: boolean | undefined;
  /** Whether to wait for this step's verdict. By default, the gateway's `--wait` decides. */
  wait?: boolean | undefined;
}

export interface Advice {
  /** Null if it has not come yet, or Onbook could not be reached. */
  verdict: EventOf<"VerdictIssued">["verdict"] | null;
  /** Text to add to the next model call, and to keep in the history. */
  reminder: string | null;
}

/** A tool as the model is told of it. An MCP tool can be given as it is. */
export interface Tool {
  name: string;
  description?: string | undefined;
  /** The JSON Schema of its arguments. */
  parameters?: unknown;
  /** MCP's annotations, such as `readOnlyHint`. */
  annotations?: unknown;
}

export interface Check {
  /** `unchecked` if the action needs no check, and null if Onbook could not be reached. */
  outcome: string | null;
  /** If there is one, run none of the calls, and give this text to the model as their result. */
  objection: string | null;
}

export interface Run {
  readonly id: string;
  /** Call it just before each model call; before the first, with nothing. */
  step(step?: Step): Promise<Advice>;
  /** Call it with the model's answer, before its calls run. Still send the action with the next step. */
  check(proposal: { action: string | Action; tools?: Tool[] | undefined }): Promise<Check>;
  /** Waits for the verdict on the newest step. */
  verdict(): Promise<Advice>;
  /** `action` is the model's last answer. False if Onbook did not get it. */
  end(ending?: { action?: string | Action | undefined; reason?: string | undefined }): Promise<boolean>;
  /** 1 for a pass and 0 for a fail, or anything between. False if Onbook did not get it. */
  outcome(reward: number, source?: string): Promise<boolean>;
}

/** An operator or a cap has stopped the run. `step` and `check` reject with this, and the agent should end. */
export class RunStoppedError extends Error {
  override readonly name: string = "RunStoppedError";
}

const RETRY_MS = 200;
const REST_MS = 30_000;

/** Publishes one agent's steps and gets its reminders. When Onbook fails, the agent goes on without them. */
export function openRun(options: RunOptions): Run {
  const { id = crypto.randomUUID(), url = "http://127.0.0.1:4780", token, timeoutMs = 35_000 } = options;
  const { task, policy, labels, taskKey, parentRunId, onError = warner() } = options;
  let isOpen = false;
  let restUntil = 0;

  async function send(route: string, body: object, signal: AbortSignal): Promise<Response> {
    const address = `${url.replace(/(?<!\/)\/+$/, "")}/onbook/v1/runs/${encodeURIComponent(id)}/${route}`;
    const headers = { "content-type": "application/json", ...(token && { "x-onbook-token": token }) };
    const request = {
      method: "POST",
      headers,
      body: JSON.stringify(body),
      signal,
      redirect: "error" as const,
    };
    // One retry gets past a gateway that is stopping, and every route takes a request twice without harm.
    const first = await fetch(address, request).catch(() => null);
    if (first && first.status < 500) return first;
    await first?.body?.cancel();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return fetch(address, request);
  }

  async function post(
    route: string,
    body: object,
  ): Promise<Partial<Advice & Check & { mode: string }> | null> {
    try {
      // A gateway that hangs would otherwise cost the agent a timeout at every step.
      if ((route === "steps" || route === "check") && Date.now() < restUntil)
        throw new Error("it timed out a moment ago");
      const response = await send(route, body, AbortSignal.timeout(timeoutMs));
      if (response.ok) return (await response.json()) as Advice;
      // A run that the gateway has not recorded, as in mode off, has no step to check against.
      if (route === "check" && response.status === 404 && !isOpen && !options.id) {
        await response.body?.cancel();
        return { outcome: "unchecked", objection: null };
      }
      const refusal = (await response.json().catch(() => null)) as {
        error?: { message?: string; code?: string };
      } | null;
      if (refusal?.error?.code === "run_stopped") throw new RunStoppedError(refusal.error.message);
      throw new Error(`status ${response.status}: ${refusal?.error?.message ?? response.statusText}`);
    } catch (cause) {
      if (cause instanceof RunStoppedError) throw cause;
      const error = cause as Error & { cause?: Partial<Error> };
      if (error.name === "TimeoutError") restUntil = Date.now() + REST_MS;
      const why = error.cause?.message || error.message;
      onError(new Error(`Onbook did not take a request for run ${id} (${why}).`, { cause }));
      return null;
    }
  }

  const adviceIn = (answer: Partial<Advice> | null): Advice => ({
    verdict: answer?.verdict ?? null,
    reminder: answer?.reminder ?? null,
  });
  return {
    id,
    async step(step: Step = {}): Promise<Advice> {
      const opening = isOpen ? {} : { task, policy, taskKey, parentRunId };
      const { observation = isOpen ? [] : undefined } = step;
      const answer = await post("steps", {
        ...opening,
        ...step,
        observation,
        labels,
        id: crypto.randomUUID(),
      });
      isOpen ||= answer !== null && answer.mode !== "off";
      return adviceIn(answer);
    },
    async check(proposal): Promise<Check> {
      const answer = await post("check", { ...proposal, labels });
      return { outcome: answer?.outcome ?? null, objection: answer?.objection ?? null };
    },
    verdict: async () => adviceIn(await post("verdict", {})),
    end: async (ending = {}) => (await post("end", ending)) !== null,
    outcome: async (reward, source) => (await post("outcome", { reward, source })) !== null,
  };
}

/** An outage is said once, not at every step. */
function warner(): (error: Error) => void {
  let last = "";
  return ({ message }) => {
    if (message !== last) console.warn(message);
    last = message;
  };
}
