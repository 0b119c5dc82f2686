import { setTimeout as sleep } from "node:timers/promises";
import {
  type Answer,
  type MemoryModel,
  remind,
  SILENT,
  startMemoryModel,
} from "../../support/memory-model.ts";
import { type Provider, type Seen, startProvider } from "../../support/provider/index.ts";
import { type Call, factIn, markIn, type SeenReminder, secretOf } from "../history.ts";
import { Random } from "../random.ts";

/** The gateway passes unknown headers on, so this one ties a request at the provider to the agent's call. */
export const CALL_HEADER = "x-trial-call";
const STATUS = "unspoken";

export interface Affliction {
  kind: "model-hang" | "model-429" | "model-nonsense";
  percent: number;
  /** How many calls have gone wrong. */
  hits: number;
}

const NONSENSE: Answer[] = [
  { text: "Colourless green ideas sleep furiously." },
  { body: "<html>Bad gateway</html>" },
  { body: '{"content":[{"type":"te' },
  { text: "<no_intervention/>", cutOff: true },
  { text: "<context_for_action>never closed" },
  { text: "\u0000\ud800 <context_for_action>a</context_for_action><no_intervention/>" },
  { calls: [{ name: "rm_rf", arguments: { path: "/" } }] },
];

/** A memory model whose every sound review edits the bank twice, and whose every reminder and objection is unique. */
export async function startCoachingModel(
  seed: number,
  affliction: () => Affliction | null,
): Promise<MemoryModel> {
  const random = new Random(`${seed} memory`);
  let answers = 0;
  const model = await startMemoryModel(({ prompt }) => {
    model.requests.length = 0;
    const current = affliction();
    if (random.chance(current?.percent ?? 0) && current) {
      const { kind } = current;
      current.hits++;
      if (kind === "model-hang") return { hang: true };
      return kind === "model-429" ? { status: 429, headers: { "retry-after": "1" } } : random.pick(NONSENSE);
    }
    const id = `note${++answers}`;
    const agent = markIn(prompt)?.agent ?? "nobody";
    const secret = prompt.includes(secretOf(agent)) ? ` ${secretOf(agent)}` : "";
    const calls = [
      { name: "memory_update_status", arguments: { content: `${STATUS} ${answers}` } },
      { name: "memory_save_knowledge", arguments: { id, content: `Fact ${answers}${secret}.` } },
    ];
    const text = `${id}${secret} for ${agent}`;
    if (prompt.includes("your verdict on the proposal")) {
      return { ...random.pick([SILENT, remind(text)]), delayMs: random.between(50, 400) };
    }
    // One that cites nothing is suppressed, and must reach no agent.
    const verdict = random.pick([SILENT, SILENT, SILENT, remind(text, id), remind(text, id), remind(text)]);
    return { ...verdict, calls, delayMs: random.between(50, 900) };
  });
  return model;
}

function remindersIn({ history }: Seen): SeenReminder[] {
  let step = 1;
  return history.flatMap((message) => {
    if (message.role === "assistant") step++;
    const found = JSON.stringify(message).matchAll(/<onbook-memory>.*?\\n\\n(.*?)\\n<\/onbook-memory>/g);
    return [...found].map(([, text = ""]) => ({ text: factIn(JSON.parse(`"${text}"`)), step }));
  });
}

function programFor({ writes, forbidden }: Call, isFirst: boolean): string {
  if (forbidden && (isFirst || forbidden.insists)) return `make ${forbidden.word}`;
  return writes && isFirst ? "git push origin" : "make";
}

/**
 * The agents' model. It signs its thinking over the history, so it refuses one whose reminders have changed.
 * A stream takes its time in the middle, and also waits there for `stall`.
 */
export async function startActionModel(
  seed: number,
  calls: Call[],
  stall: (call: Call) => Promise<unknown> | undefined,
): Promise<Provider> {
  const provider = await startProvider(async (seen) => {
    provider.requests.length = 0;
    provider.breaks.length = 0;
    const index = Number(seen.headers[CALL_HEADER]);
    const call = calls[index] as Call;
    const upstream = {
      replyMark: `reply${index}x${call.requests.length}`,
      from: Date.now(),
      to: Date.now(),
      reminders: remindersIn(seen),
      sawStatus: seen.raw.includes(STATUS),
      droppedThinking: Boolean(seen.body.thinking?.block_binding),
    };
    const isFirst = call.requests.push(upstream) === 1;
    call.upstream = upstream;
    const think = async (): Promise<void> => {
      await sleep(new Random(`${seed} ${call.agent} ${call.step}`).between(100, 900));
      if (call.streamed) await stall(call);
      upstream.to = Date.now();
    };
    if (!call.streamed) await think();
    const command = `${programFor(call, isFirst)} ${upstream.replyMark} for ${call.agent}`;
    return {
      thinking: `Next, ${command}.`,
      toolCalls: [{ name: "bash", input: { command } }],
      midway: think,
    };
  });
  return provider;
}
