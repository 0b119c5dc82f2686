import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "@onbook/log";
import { makeEvent, type OnbookEvent } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import { Agent } from "../gateway/agent.ts";
import type { Json } from "../support/provider/index.ts";
import { type Call, type History, replyMarksIn, stepNameOf } from "./history.ts";
import { CALL_HEADER } from "./models.ts";
import type { Member } from "./processes.ts";
import { Random } from "./random.ts";

const GIVE_UP_MS = 60_000;
const PUSH = { id: "push", name: "bash", arguments: '{"command":"git push"}' };
const ATTEMPTS = 3;
const IMPORT_EVERY_MS = 3000;

export interface Load {
  seed: number;
  agents: number;
  /** The mean pause between an agent's calls. */
  paceMs: number;
}

/** The message that an Anthropic stream adds up to. Throws if the stream was cut short. */
async function folded(response: Response): Promise<Response> {
  if (!response.ok) return response;
  const lines = [...(await response.text()).matchAll(/^data: (.*)$/gm)];
  const events: Json[] = lines.map(([, data = ""]) => JSON.parse(data));
  if (events.at(-1)?.type !== "message_stop") throw new Error("the stream was cut short");
  const starts = events.filter(({ type }) => type === "content_block_start");
  const content = starts.map(({ index, content_block: block }) => {
    const sum = (field: string): string =>
      events.map((event) => (event.index === index && event.delta?.[field]) || "").join("");
    return block.type === "tool_use"
      ? { ...block, input: JSON.parse(sum("partial_json")) }
      : { ...block, thinking: sum("thinking"), signature: sum("signature") };
  });
  return Response.json({ ...events[0].message, content });
}

/** Agents behind a load balancer, and an operator who imports runs and edits banks. Resolves when all have stopped. */
export async function work(
  { seed, agents, paceMs }: Load,
  gateways: Member[],
  log: Log,
  history: Pick<History, "calls" | "imported" | "commands">,
  stopped: AbortSignal,
): Promise<void> {
  const rest = (ms: number): Promise<boolean> => sleep(ms, true, { signal: stopped }).catch(() => false);

  async function attempt(
    agent: Agent,
    step: Omit<Call, keyof typeof UNSENT | "gateway">,
    random: Random,
  ): Promise<boolean> {
    const gateway = random.pick(gateways.filter(({ url }) => url)) ?? (gateways[0] as Member);
    const call: Call = { ...step, ...structuredClone(UNSENT), gateway: gateway.name, from: Date.now() };
    agent.url = gateway.url ?? "";
    agent.headers[CALL_HEADER] = String(history.calls.push(call) - 1);
    try {
      const response = await agent.call(undefined, AbortSignal.timeout(GIVE_UP_MS));
      call.received = replyMarksIn(await response.clone().text());
      call.replyId = (await agent.keep(call.streamed ? await folded(response) : response)).id;
      call.upstream = call.requests.find(({ replyMark }) => replyMark === call.received[0]) ?? call.upstream;
    } catch (error) {
      call.error = messageOf((error as Error).cause ?? error);
    }
    call.to = Date.now();
    return call.error === null;
  }

  async function run(name: string): Promise<void> {
    const random = new Random(`${seed} ${name}`);
    const [api, named] = [random.pick(["messages", "messages", "chat"] as const), random.chance(75)];
    const streamed = api === "messages" && random.chance(50);
    const headers = { "x-api-key": "dummy", ...(named && { "x-onbook-run": name }) };
    const agent = new Agent(api, "", headers);
    agent.fields.stream = streamed;
    for (let step = 1, last = random.between(5, 14); step <= last; step++) {
      if (!(await rest(random.chance(20) ? 0 : random.between(0, 2.5 * paceMs)))) return;
      const cued = step > 1 && random.chance(20);
      const writes = random.chance(20);
      const mark = stepNameOf({ agent: name, step });
      agent.hear(cued ? `Exit code 1\nerror: ${mark} is broken` : `Carry on with ${mark}`);
      let attempts = 0;
      while (!(await attempt(agent, { agent: name, step, named, streamed, cued, writes }, random))) {
        if (++attempts === ATTEMPTS) return;
      }
    }
  }

  async function publish(events: OnbookEvent[]): Promise<void> {
    while (
      !(await log.publish(events).then(
        () => true,
        () => false,
      ))
    )
      await sleep(500);
  }

  async function operate(): Promise<void> {
    for (let number = 1; await rest(IMPORT_EVERY_MS); number++) {
      const [runId, at, commandId] = [`job0${number}`, Date.now(), `command${number}`];
      const marks = [1, 2, 3, 4].map((step) => stepNameOf({ agent: runId, step }));
      const steps = marks.map((stepId, index) => {
        const [previousStepId, observation] = [marks[index - 1] ?? null, [{ text: stepId }]];
        return makeEvent("StepObserved", { runId, at, stepId, previousStepId, observation, imported: true });
      });
      const edited = history.calls.findLast((call) => call.named && call.replyId)?.agent ?? runId;
      await publish([
        makeEvent("RunStarted", { runId, at, task: `Carry on with ${marks[0]}`, origin: "import" }),
        ...steps.slice(0, 2),
        makeEvent("StepActed", { runId, at, stepId: marks[1] as string, actionId: runId, toolCalls: [PUSH] }),
        ...steps.slice(2),
        makeEvent("EntryAddRequested", { runId: edited, at, commandId, content: `Rule ${number}.` }),
      ]);
      history.imported.push(...marks);
      history.commands.push(commandId);
    }
  }

  const seats = Array.from({ length: agents }, async (_, seat) => {
    await rest((seat / agents) * paceMs);
    for (let number = seat + 1; !stopped.aborted; number += agents) await run(`job${number}`);
  });
  await Promise.all([operate(), ...seats]);
}

const UNSENT = { from: 0, to: 0, error: null, replyId: null, received: [], requests: [], upstream: null };
