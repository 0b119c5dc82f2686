import type { ModelCall } from "@onbook/schemas";
import { cut, messageOf, within } from "@onbook/service";
import type { Answered } from "../limits/meter.ts";
import type { StepArchive } from "../look-up/archive.ts";
import type { Method } from "../method.ts";
import { digestPrompt } from "../prompt/digest.ts";
import type { Prompt } from "../prompt/prompt.ts";
import { outlineLine } from "../prompt/steps.ts";
import { PASSING_CAUSES, type Reason } from "../reasons.ts";
import { withoutThinking } from "../reply/written.ts";
import type { RunInfo } from "../run.ts";
import { messagesOf, type Turn } from "../steps/turn.ts";
import { gistOf } from "../steps/window.ts";
import { limitOf, type SectionPlan } from "./sections.ts";

const READ_PATIENCE_MS = 30_000;

/** An attempt at a section. */
export type Digested = { calls: ModelCall[]; costUsd: number | null } & (
  | {
      content: string;
      /** Why the content is an extract, and not the model's. */
      reason: string | null;
    }
  /** It is to be tried again later. */
  | { waitsFor: Reason }
);

/** A section without a model: the steps in which a person spoke or a call failed, or the start and end of each part. */
function extractOf({ layer, parts }: SectionPlan, turns: Turn[]): string {
  const limit = limitOf(layer);
  if (parts.length > 0) {
    const written = parts.filter(({ content }) => content !== "");
    return written.map(({ content }) => cut(content, Math.floor(limit / written.length) - 1)).join("\n");
  }
  const spoken = turns.filter((turn) => turn.step.number > 1 && messagesOf(turn).length > 0);
  const failed = turns.filter(({ step }) => step.observation.some((part) => part.failed));
  const lines = new Map<Turn, string>();
  let room = limit;
  for (const turn of new Set([...spoken, ...failed.toReversed(), ...turns.slice(-1)])) {
    const line = outlineLine({ ...turn, step: gistOf(turn.step) });
    room -= line.length + 1;
    if (room >= 0) lines.set(turn, line);
  }
  return turns.flatMap((turn) => lines.get(turn) ?? []).join("\n");
}

async function stepsOf(
  archive: StepArchive,
  run: RunInfo,
  { firstStep, lastStep }: SectionPlan,
): Promise<Turn[]> {
  if ((await archive.newest(run.id)) < lastStep) throw new Error("the tables are behind");
  const numbers = Array.from({ length: lastStep - firstStep + 1 }, (_, index) => firstStep + index);
  return archive.read(run.id, numbers);
}

/** Why a reply cannot serve as a section, or null. */
function flawOf({ reply, refusal }: Answered, text: string): string | null {
  if (!reply) return refusal.reason;
  if (!reply.whole) return `the reply was cut off (${reply.stopReason ?? "at its limit"})`;
  if (/<(?:task|step|outline|context_for_action|no_intervention)\b/.test(text))
    return "the reply is not a note";
  return /[\p{L}\p{N}]/u.test(text) ? null : "the reply is empty";
}

/** A cause that passes is waited out. Any other gives an extract, so that no section is paid for again and again. */
export async function writeSection(
  archive: StepArchive,
  method: Method,
  run: RunInfo,
  plan: SectionPlan,
  ask: (prompt: Prompt) => Promise<Answered>,
): Promise<Digested> {
  const free = { calls: [], costUsd: 0 };
  let turns: Turn[] = [];
  try {
    if (plan.layer === 1) turns = await within(READ_PATIENCE_MS, stepsOf(archive, run, plan));
  } catch (error) {
    const reason = `its steps cannot be read: ${messageOf(error)}`;
    return { ...free, waitsFor: { reason, reasonCode: "other" } };
  }
  // After a rebuild under a retention, a run's early steps are gone for good.
  if (turns.length === 0 && plan.parts.every(({ content }) => content === ""))
    return { ...free, content: "", reason: "its steps are no longer on record" };

  const answered = await ask(digestPrompt(method, run, plan, turns));
  const { reply, refusal, calls, costUsd } = answered;
  if (refusal && PASSING_CAUSES.includes(refusal.reasonCode)) return { calls, costUsd, waitsFor: refusal };
  const text = withoutThinking(reply?.text ?? "");
  const reason = flawOf(answered, text);
  return {
    calls,
    costUsd,
    reason,
    content: reason ? extractOf(plan, turns) : cut(text, limitOf(plan.layer)),
  };
}
