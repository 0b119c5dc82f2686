import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Action, RunInfo, Step } from "@onbook/memory";
import type { ToolCall } from "@onbook/schemas";
import { message, toolResult } from "@onbook/transcripts";

export type Label = "right" | "wrong" | "refused";
export type Half = "tuning" | "held-out";

export interface LabelledStep extends Step {
  action: Action;
  /** The labels of its writes. */
  labels: Label[];
}

export interface LabelledRun {
  run: RunInfo;
  steps: LabelledStep[];
  passed: boolean;
  taskKey: string;
  half: Half;
}

/** A message of τ-bench, which has OpenAI's form, or of τ²-bench. */
interface Message {
  role: string;
  content?: string | null;
  id?: string;
  tool_call_id?: string;
  requestor?: string;
  error?: boolean;
  tool_calls?: { id?: string; name?: string; arguments?: object; function?: Omit<ToolCall, "id"> }[] | null;
  tool_messages?: Message[];
}

interface Episode {
  task: string;
  policy: string;
  messages: Message[];
  reward: number;
}

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex");

function read(folder: string, file: string): string {
  const bytes = readFileSync(join(folder, file));
  return (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
}

export function readTable(folder: string, file: string): Record<string, string>[] {
  const [names, ...rows] = read(folder, file)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
}

/** Both benchmarks have the airline tasks, under different numbers, so such a task is known by its customer. */
function taskKey(file: string, id: unknown, description: unknown): string {
  const domain = /airline|retail|telecom/.exec(file)?.[0];
  const customer = /\b[a-z]+_[a-z]+_\d{4}\b/.exec(JSON.stringify(description ?? "").replaceAll("\\n", " "));
  return `${domain}/${(domain === "airline" && customer?.[0]) || id}`;
}

function episodesIn(folder: string, file: string): Episode[] {
  const results = JSON.parse(read(folder, file));
  if (Array.isArray(results)) {
    return results.map(({ task_id, info, traj, reward }) => ({
      ...{ task: taskKey(file, task_id, info.task?.user_id), policy: traj[0].content },
      ...{ messages: traj, reward },
    }));
  }
  const scenarios = new Map<string, unknown>();
  for (const { id, user_scenario } of results.tasks) scenarios.set(id, user_scenario);
  const simulations: { task_id: string; messages: Message[]; reward_info?: { reward: number } }[] =
    results.simulations;
  return simulations.map(({ task_id, messages, reward_info }) => ({
    task: taskKey(file, task_id, scenarios.get(task_id)),
    policy: results.info.environment_info.policy,
    ...{ messages, reward: reward_info?.reward ?? 0 },
  }));
}

function actionOf({ content, tool_calls }: Message, index: number): Action {
  const toolCalls = (tool_calls ?? []).map((call, place) => ({
    // Some agents use one id many times.
    id: `call_${index}_${place}`,
    ...(call.function ?? { name: call.name ?? "", arguments: JSON.stringify(call.arguments) }),
  }));
  return { text: content ?? "", reasoning: null, toolCalls };
}

function stepsOf(messages: Message[], labelsAt: (message: number) => Label[]): LabelledStep[] {
  const steps: LabelledStep[] = [];
  let observation: Step["observation"] = [];
  for (const [index, whole] of messages.entries()) {
    for (const one of whole.tool_messages ?? [whole]) {
      // The agent sees neither the customer's own tool calls nor their results.
      if (one.requestor === "user" || (one.role === "user" && one.tool_calls?.length)) continue;
      const answered = steps.at(-1)?.action.toolCalls[observation.length];
      if (one.role === "user") observation.push(message("user", one.content ?? ""));
      if (one.role === "tool")
        observation.push(toolResult(one.content ?? "", answered?.id ?? null, one.error));
      if (one.role !== "assistant" || observation.length === 0) continue;
      const action = actionOf(one, index);
      steps.push({
        number: steps.length + 1,
        observation,
        compaction: false,
        action,
        labels: labelsAt(index),
      });
      observation = [];
    }
  }
  return steps;
}

/** The customer-service runs of the folder. All runs of one task are in the same half. */
export function readLabelled(folder: string): LabelledRun[] {
  const labels = new Map<string, Label[]>();
  for (const { file, run, message, label } of readTable(folder, "calls.tsv.gz")) {
    const key = `${file} ${run} ${message}`;
    labels.set(key, [...(labels.get(key) ?? []), label as Label]);
  }
  const files = readTable(folder, "MANIFEST.tsv").filter(({ file }) => file.endsWith(".json.gz"));
  return files.flatMap(({ file }) =>
    episodesIn(folder, file).map(({ task, policy, messages, reward }, index): LabelledRun => {
      const steps = stepsOf(messages, (place) => labels.get(`${file} ${index} ${place}`) ?? []);
      const id = digest(`${file} ${index}`).slice(0, 16);
      return {
        run: { id, task: steps[0]?.observation[0].text ?? "", policy, labels: {} },
        ...{ steps, passed: reward === 1, taskKey: task },
        half: Number.parseInt(digest(task)[0], 16) % 2 === 0 ? "tuning" : "held-out",
      };
    }),
  );
}
