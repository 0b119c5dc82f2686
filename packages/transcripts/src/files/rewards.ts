import { createHash } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { OnbookError } from "@onbook/service";
import { z } from "zod";
import { isFields } from "../api/json.ts";
import { causeOf } from "./faults.ts";
import { amount, content, detail, name } from "./format.ts";
import { placeOf } from "./tau.ts";
import { trialOf } from "./trial.ts";

interface Replies {
  replyIds: string[];
  callIds: string[];
  /** The SHA-256 of each reply's text. */
  texts: string[];
}

/** A benchmark's judgement of one trial, with what leads to its run at the gateway. */
export interface Judged {
  name: string;
  source: "tau2-bench" | "harbor";
  taskKey: string | null;
  reward: number | null;
  labels: Record<string, string>;
  runId: string | null;
  agent: Replies;
  /** The simulated user's, which must not have passed the gateway. */
  user: Replies;
}

const RESULT_FILES = ["results.json", "result.json"];

const Message = z.object({
  role: z.string(),
  content,
  tool_calls: z.array(z.object({ id: name })).nullish(),
  raw_data: detail(z.object({ id: name })),
});

const Tau2 = z.object({
  info: z.object({ environment_info: z.object({ domain_name: z.string() }) }),
  simulations: z.array(
    z.object({
      id: z.string(),
      task_id: name,
      trial: name,
      reward_info: detail(z.object({ reward: amount })),
      messages: z.array(Message).nullish(),
    }),
  ),
});

function given(labels: Record<string, string | null | undefined> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(labels).flatMap(([key, value]) => (value ? [[key, value]] : [])));
}

/** No model wrote a message that has no `raw_data`, such as the greeting. */
function repliesIn(messages: z.output<typeof Message>[], role: string): Replies {
  const replies = messages.filter((message) => message.role === role && message.raw_data);
  return {
    replyIds: replies.flatMap(({ raw_data }) => raw_data?.id || []),
    callIds: replies.flatMap(({ tool_calls }) => tool_calls ?? []).flatMap(({ id }) => id || []),
    texts: replies.flatMap(({ content }) =>
      content ? createHash("sha256").update(content).digest("hex") : [],
    ),
  };
}

function fromTau2({ info, simulations }: z.output<typeof Tau2>): Judged[] {
  return simulations.map(({ id, task_id, trial, reward_info, messages }) => {
    const { taskKey = null, labels } = placeOf(info.environment_info.domain_name, task_id, { trial });
    const ids = {
      runId: null,
      agent: repliesIn(messages ?? [], "assistant"),
      user: repliesIn(messages ?? [], "user"),
    };
    return {
      name: id,
      source: "tau2-bench",
      taskKey,
      reward: reward_info?.reward ?? null,
      labels: given(labels),
      ...ids,
    };
  });
}

/** Harbor gives its agent this session id, which `session_id_headers` sends as the run's. */
function fromHarbor(record: unknown): Judged {
  const { head, ending } = trialOf(record);
  // Harbor counts a trial that ended in an exception as failed, and leaving it out would flatter its arm.
  const reward = ending.reward ?? (ending.reason ? 0 : null);
  const ids = { runId: `${head.id}__agent`, agent: repliesIn([], "assistant"), user: repliesIn([], "user") };
  return {
    name: String(head.id),
    source: "harbor",
    taskKey: head.taskKey ?? null,
    reward,
    labels: given(head.labels),
    ...ids,
  };
}

/** Null for JSON of any other kind, such as the summary of a Harbor job. */
async function judgedIn(file: string): Promise<Judged[] | null> {
  try {
    const document: unknown = JSON.parse(new TextDecoder().decode(await readFile(file)));
    if (!isFields(document)) return null;
    if ("simulations" in document) return fromTau2(Tau2.parse(document));
    return typeof document.trial_name === "string" ? [fromHarbor(document)] : null;
  } catch (error) {
    throw new OnbookError(
      `${file}: ${error instanceof SyntaxError ? `it is not JSON (${error.message}).` : causeOf(error)}`,
    );
  }
}

/** Never looks inside a trial, whose folders hold files that its agent wrote. */
async function judgedUnder(folder: string): Promise<Judged[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries.filter(({ name }) => RESULT_FILES.includes(name))) {
    const judged = await judgedIn(join(folder, entry.name));
    if (judged) return judged;
  }
  if (entries.some(({ name }) => name === "trial.log")) return [];
  const found: Judged[][] = [];
  for (const entry of entries)
    if (entry.isDirectory()) found.push(await judgedUnder(join(folder, entry.name)));
  return found.flat();
}

/** The trials in τ²-Bench's results or Harbor's, given as a file or as a folder above them. */
export async function readRewards(path: string): Promise<Judged[]> {
  const isFolder = (await stat(path).catch(() => null))?.isDirectory();
  const judged = await (isFolder ? judgedUnder(path) : judgedIn(path));
  if (judged?.length) return judged;
  throw new OnbookError(
    `${path} holds no trial. Pass τ²-Bench's results.json, or the folder of a Harbor job.`,
  );
}
