import { z } from "zod";
import { contentText } from "../api/json.ts";
import { hashOf } from "../ids.ts";
import { flaggedResult, message } from "../observation.ts";
import {
  amount,
  callArguments,
  content,
  type DocumentFormat,
  detail,
  flag,
  instant,
  name,
  type RecordFormat,
  tokens,
  usageOf,
} from "./format.ts";
import { Message, MessageList } from "./messages.ts";
import { type Head, type Output, Recording } from "./recording.ts";

// These schemas name every field that is read. The rest (`info.task`, `tasks`, `reward_info`) hold the answers.

const Episode = z.object({ task_id: name, trial: name, reward: amount, traj: z.array(Message) });

const Turn = z.object({
  role: z.enum(["system", "user", "assistant", "tool"]),
  id: name,
  content,
  tool_calls: z.array(z.object({ id: name, name: z.string(), arguments: callArguments })).nullish(),
  requestor: name,
  error: flag,
  timestamp: instant,
  cost: amount,
  usage: detail(z.object({ prompt_tokens: tokens, completion_tokens: tokens })),
  raw_data: detail(z.object({ message: detail(z.object({ reasoning_content: name })) })),
  get tool_messages() {
    return z.array(Turn).nullish();
  },
});

const Simulation = z.object({
  id: name,
  task_id: name,
  trial: name,
  policy: name,
  start_time: instant,
  end_time: instant,
  termination_reason: name,
  reward_info: detail(z.object({ reward: amount })),
  messages: z.array(Turn).nullable(),
});

const Info = detail(
  z.object({
    agent_info: detail(z.object({ implementation: name, llm: name })),
    environment_info: detail(z.object({ domain_name: name, policy: name })),
  }),
);

const Results = z.object({ info: Info, simulations: z.array(Simulation) });

/** τ-bench's results do not name their domain, but its policies open with it. */
function domainOf(policy: string): string | undefined {
  return /^#+ (\w+) agent policy/im.exec(policy.slice(0, 200))?.[1]?.toLowerCase();
}

/** Tasks are numbered within a domain, so the key names both. */
export function placeOf(
  domain: string | undefined,
  task: string | null,
  labels: Head["labels"],
): Pick<Head, "taskKey" | "labels"> {
  return { taskKey: task && (domain ? `${domain}/${task}` : task), labels: { domain, ...labels } };
}

/** τ-bench's results: a list of episodes. */
export const tauBench: RecordFormat = {
  matches: (record) => "traj" in record && "task_id" in record,
  open(output) {
    // An episode that crashed has no messages, and so takes the domain of the one before it.
    let domain: string | undefined;
    return {
      read(record): void {
        const { task_id, trial, reward, traj } = Episode.parse(record);
        domain = domainOf(contentText(traj[0]?.content)) ?? domain;
        // Episodes are written once, when they end, and trials of a task often begin alike.
        const said = traj.map(({ content }) => contentText(content));
        const id = ["tau", domain, task_id, trial, hashOf(JSON.stringify(said)).slice(0, 8)];
        const list = new MessageList(output, {
          id: id.filter(Boolean).join("-"),
          name: "tau",
          ...placeOf(domain, task_id, { trial }),
        });
        for (const turn of traj) list.add(turn);
        list.end({ reward });
      },
      end(): void {},
    };
  },
};

/** τ²-Bench's results. */
export const tau2Results: DocumentFormat = {
  matches: (document) => "simulations" in document,
  read(document, output) {
    const { info, simulations } = Results.parse(document);
    for (const simulation of simulations) readSimulation(simulation, info, output);
  },
};

/** One τ²-Bench simulation in a file of its own. */
export const tau2Simulation: DocumentFormat = {
  matches: (document) => "messages" in document && "termination_reason" in document && "task_id" in document,
  read: (document, output) => readSimulation(Simulation.parse(document), null, output),
};

function readSimulation(
  simulation: z.infer<typeof Simulation>,
  info: z.infer<typeof Info>,
  output: Output,
): void {
  if (simulation.messages === null) {
    output.notice(`left out ${simulation.id}, a voice simulation, which has no messages`);
    return;
  }
  const policy = simulation.policy ?? info?.environment_info?.policy;
  const domain = info?.environment_info?.domain_name ?? domainOf(policy ?? "");
  const model = info?.agent_info?.llm ?? null;
  const agent = info?.agent_info?.implementation;
  const run = new Recording(output, {
    id: simulation.id,
    name: "tau2",
    policy,
    at: simulation.start_time,
    ...placeOf(domain, simulation.task_id, { trial: simulation.trial, agent, model }),
  });
  for (const [index, turn] of simulation.messages.flatMap((turn) => turn.tool_messages ?? turn).entries()) {
    const { role, content: text, timestamp: at } = turn;
    const calls = turn.tool_calls ?? [];
    // The agent sees neither the user's own tool calls nor their results.
    if (turn.requestor === "user" || (role === "user" && calls.length > 0)) continue;
    if (role === "tool") run.observe(flaggedResult(text, turn.id, turn.error), at);
    else if (role !== "assistant") run.observe(message(role, text), at);
    // No model wrote the greeting that opens a conversation.
    else if (index > 0 || calls.length > 0 || turn.usage) {
      run.act({
        at,
        text,
        reasoning: turn.raw_data?.message?.reasoning_content || null,
        toolCalls: calls.map((call, position) => ({ ...call, id: call.id ?? `call_${index}_${position}` })),
        model,
        usage: usageOf(turn.usage?.prompt_tokens, turn.usage?.completion_tokens),
        costUsd: turn.cost,
      });
    }
  }
  const { termination_reason: reason, end_time: at } = simulation;
  run.end({ reason, at, reward: simulation.reward_info?.reward });
}
