import { messageOf } from "@onbook/service";
import { Agent } from "../../gateway/agent.ts";
import type { Json } from "../../support/provider/index.ts";
import { type Call, replyMarksIn, secretOf, stepNameOf } from "../history.ts";
import { Random } from "../random.ts";
import type { Member } from "../rig/member.ts";
import { CALL_HEADER } from "./models.ts";
import type { Stage } from "./stage.ts";
import { agentTokensOf } from "./tokens.ts";

const GIVE_UP_MS = 60_000;
const ATTEMPTS = 3;

export interface RunOptions {
  team: string | null;
  /** What it sends as `x-onbook-run`. */
  runId: string | null;
  /** The mean pause before a call. */
  paceMs: number;
  /** Whether its steps hold its secret. */
  isSecret?: boolean;
}

/** The message that an Anthropic stream adds up to. Throws if the stream was cut short. */
async function folded(response: Response): Promise<Response> {
  if (!response.ok) return response;
  const lines = [...(await response.text()).matchAll(/^data: (.*)$/gm)];
  const events: Json[] = lines.map(([, data = ""]) => JSON.parse(data));
  if (events.at(-1)?.type !== "message_stop")
    throw new Error(events.at(-1)?.error?.message ?? "the stream was cut short");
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

function refuserIn(error: string): Call["refusedBy"] {
  if (error.includes("Onbook has stopped")) return "stop";
  return error.includes("Onbook withheld") ? "lesson" : null;
}

/** One agent on one task, behind a load balancer. */
export class Run {
  readonly random: Random;
  readonly #stage: Stage;
  readonly #options: RunOptions;
  readonly #agent: Agent;
  readonly #streamed: boolean;
  #step = 0;
  /** The step that has no reply yet. */
  #open: Pick<Call, "cued" | "writes"> | null = null;
  #hasGivenUp = false;

  constructor(
    stage: Stage,
    readonly name: string,
    options: RunOptions,
  ) {
    this.#stage = stage;
    this.#options = options;
    this.random = new Random(`${stage.seed} ${name}`);
    const api = this.random.pick(["messages", "messages", "chat"] as const);
    this.#streamed = api === "messages" && this.random.chance(50);
    this.#agent = new Agent(api, "", {
      "x-api-key": "dummy",
      "x-onbook-labels": `customer=${name}`,
      ...(options.runId && { "x-onbook-run": options.runId }),
    });
    this.#agent.fields.stream = this.#streamed;
    stage.history.teams[name] = options.team;
  }

  /** Takes the next step, or tries again one that was refused. Null once the load has ended, or the agent has given up. */
  async step(forbidden: Call["forbidden"] = null): Promise<Call | null> {
    const { random } = this;
    const pauseMs = random.chance(20) ? 0 : random.between(0, 2.5 * this.#options.paceMs);
    if (this.#hasGivenUp || !(await this.#stage.rest(pauseMs))) return null;
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const gateway = await this.#chooseGateway();
      if (!gateway) return null;
      this.#open ??= this.#observe();
      const call = await this.#call(gateway, {
        ...this.#open,
        ...(forbidden && { writes: false }),
        forbidden,
      });
      if (call.replyId) this.#open = null;
      if (call.replyId || call.refusedBy) return call;
    }
    this.#hasGivenUp = true;
    return null;
  }

  /** Whether it took them all. */
  async steps(count: number): Promise<boolean> {
    for (let left = count; left > 0; left--) if (!(await this.step())) return false;
    return true;
  }

  #observe(): Pick<Call, "cued" | "writes"> {
    const step = ++this.#step;
    const [cued, writes] = [step > 1 && this.random.chance(20), this.random.chance(20)];
    const secret = this.#options.isSecret ? ` ${secretOf(this.name)}` : "";
    const mark = `${stepNameOf({ agent: this.name, step })}${secret}`;
    this.#agent.hear(cued ? `Exit code 1\nerror: ${mark} is broken` : `Carry on with ${mark}`);
    return { cued, writes };
  }

  /** Embedded there is only one, and agents wait while it is down. */
  async #chooseGateway(): Promise<{ name: string; url: string } | null> {
    do {
      const gateway: Member | undefined = this.random.pick(
        this.#stage.fleet.gateways.filter(({ url }) => url),
      );
      if (gateway?.url) return { name: gateway.name, url: gateway.url };
    } while (await this.#stage.rest(100));
    return null;
  }

  async #call(
    gateway: { name: string; url: string },
    script: Pick<Call, "cued" | "writes" | "forbidden">,
  ): Promise<Call> {
    const agent = this.#agent;
    const { team, runId } = this.#options;
    const call: Call = {
      ...{ agent: this.name, step: this.#step, named: runId !== null, streamed: this.#streamed, ...script },
      ...{ gateway: gateway.name, from: Date.now(), to: 0, error: null, refusedBy: null, replyId: null },
      ...{ received: [], requests: [], upstream: null },
    };
    agent.url = gateway.url;
    agent.headers["x-onbook-token"] = this.random.pick(agentTokensOf(team));
    agent.headers[CALL_HEADER] = String(this.#stage.history.calls.push(call) - 1);
    try {
      const response = await agent.call(undefined, AbortSignal.timeout(GIVE_UP_MS));
      const reply = await agent.keep(call.streamed ? await folded(response) : response);
      [call.replyId, call.received] = [reply.id, replyMarksIn(JSON.stringify(reply))];
      call.upstream = call.requests.find(({ replyMark }) => replyMark === call.received[0]) ?? call.upstream;
    } catch (error) {
      call.error = messageOf((error as Error).cause ?? error);
      call.refusedBy = refuserIn(call.error);
    }
    call.to = Date.now();
    return call;
  }
}
