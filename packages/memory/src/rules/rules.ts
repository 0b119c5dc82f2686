import { createHash } from "node:crypto";
import { oneLine } from "@onbook/service";
import type { View } from "../agent.ts";
import { EMPTY_BANK, entriesOf } from "../bank.ts";
import { changes } from "../calls/effect.ts";
import type { Finding } from "../finding.ts";
import type { Method } from "../method.ts";
import { callKey, commandsOf, isPolling, spelled } from "../steps/commands.ts";
import { type Failure, failureOf } from "../steps/failure.ts";
import { type Attempt, attemptsOf, messagesOf, type Turn, turnsOf } from "../steps/turn.ts";
import { gistOf, lastStep } from "../steps/window.ts";
import { recallDropped } from "./compaction.ts";
import { apply, type Draft, forget, MOST_COUNTED, note, quoted, stepList } from "./draft.ts";
import { noteRepeats } from "./repeats.ts";
import { requirementsIn } from "./requirements.ts";

const MOST_ATTEMPTS = 16;

const hash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 8);

const keyOf = ({ commands }: Attempt): string => hash(callKey(commands));

/** The last few things that the agent changed after it saw step `from`, and before step `to`. */
function changesBetween(view: View, from: number, to: number): string[] {
  return view.steps
    .filter((step) => step.number >= from && step.number < to - 1)
    .flatMap((step) => commandsOf(gistOf(step).action).filter(changes))
    .slice(-2)
    .map((command) => `\`${oneLine(spelled(command), 80)}\``);
}

function onFailure(draft: Draft, view: View, step: number, attempt: Attempt, failure: Failure): void {
  const key = `${keyOf(attempt)}-${hash(failure.signature)}`;
  const known = draft.bank.procedural.find((entry) => entry.id === `failed-${key}`);
  const fixed = draft.bank.procedural.find((entry) => entry.id === `fixed-${key}`);
  if (known?.cites.includes(step) || (known?.cites.length ?? 0) >= MOST_COUNTED) return;
  const steps = [...(known?.cites ?? []), step];
  if (known) forget(draft, known);
  const id = `failed-${key}`;
  note(draft, id, `${quoted(attempt)} failed at ${stepList(steps)}: ${failure.error}`, steps);

  const count = steps.length;
  if (!known && fixed) {
    draft.decision = {
      verdict: "reminded",
      reminder: `This failure was seen before. ${fixed.content}`,
      cites: [fixed.id],
    };
  }
  // An agent that has not heeded two reminders is told ever less often.
  if (known && (count <= 3 || Number.isInteger(Math.log2(count)))) {
    const edited = changesBetween(view, known.cites.at(-1) ?? step, step).length > 0;
    const reminder = [
      `${quoted(attempt)} has now failed the same way ${count} times (${stepList(steps)}): ${failure.error}`,
      ...(edited ? ["The changes made in between did not alter the result."] : []),
    ].join("\n");
    draft.decision = { verdict: "reminded", reminder, cites: [id] };
  }
}

function onSuccess(draft: Draft, view: View, step: number, attempt: Attempt): void {
  const prefix = `failed-${keyOf(attempt)}-`;
  const open = draft.bank.procedural.filter((entry) => entry.id.startsWith(prefix));
  const latest = open.at(-1);
  if (!latest) return;
  const id = latest.id.replace("failed-", "fixed-");
  for (const entry of [...open, ...draft.bank.procedural.filter((other) => other.id === id)])
    forget(draft, entry);
  const made = changesBetween(view, latest.cites.at(-1) ?? step, step);
  const cause = made.length > 0 ? `, after ${made.join(" and ")}` : "";
  note(draft, id, `${latest.content}\nIt worked at step ${step}${cause}.`, [...latest.cites, step]);
}

function keepRequirements(draft: Draft, step: number, messages: string[], limit: number): void {
  for (const content of messages.flatMap(requirementsIn)) {
    const entryId = `rule-${hash(content)}`;
    const { knowledge } = draft.bank;
    if (knowledge.length >= limit || knowledge.some((entry) => entry.id === entryId)) continue;
    apply(draft, { type: "KnowledgeSaved", entryId, content, cites: [step], basis: "stated" });
  }
}

function readTurn(draft: Draft, method: Method, view: View, turn: Turn): void {
  const step = turn.step.number;
  if (step > 1 && !turn.step.compaction)
    keepRequirements(draft, step, messagesOf(turn), method.bankLimit / 2);
  const recent = turnsOf(view.steps, step + 1 - method.window).filter((other) => other.step.number <= step);
  noteRepeats(draft, recent);
  for (const attempt of attemptsOf(turn).slice(0, MOST_ATTEMPTS)) {
    const failure = failureOf(attempt);
    if (failure) onFailure(draft, view, step, attempt, failure);
    else if (!attempt.commands.every(isPolling)) onSuccess(draft, view, step, attempt);
  }
}

/** With no bank, all that can be known is what the window shows. */
function advise(method: Method, view: View): Finding {
  const draft: Draft = { bank: EMPTY_BANK, edits: [], decision: { verdict: "silent" } };
  for (const turn of turnsOf(view.steps, Math.min(view.read, lastStep(view) - method.window) + 1)) {
    readTurn(draft, method, view, turn);
    if (turn.step.number <= view.read) draft.decision = { verdict: "silent" };
  }
  recallDropped(draft, view, method.reminderLimit);
  return { edits: [], rejectedEdits: [], decision: draft.decision, read: true, calls: [] };
}

/** A memory agent with no model: it keeps requirements, failures and fixes, and speaks when the agent repeats itself. */
export function reviewByRules(method: Method, view: View): Finding {
  if (method.arm === "advisor") return advise(method, view);
  const draft: Draft = { bank: view.bank, edits: [], decision: { verdict: "silent" } };
  if (view.read === 0) keepRequirements(draft, 1, [view.run.task], method.bankLimit / 2);
  for (const turn of turnsOf(view.steps, view.read + 1)) readTurn(draft, method, view, turn);

  // Operators' entries stay. Of its own, those that happened only once go first, oldest first.
  const own = draft.bank.procedural.filter((entry) => /^(?:failed|fixed|repeated)-/.test(entry.id));
  const excess = draft.bank.knowledge.length + draft.bank.procedural.length - method.bankLimit;
  const older = own.slice(0, Math.ceil(own.length / 2));
  const leaving = [...older.toSorted((a, b) => a.cites.length - b.cites.length), ...own.slice(older.length)];
  for (const entry of leaving.slice(0, Math.max(0, excess))) forget(draft, entry);

  const open = draft.bank.procedural.filter((entry) => entry.id.startsWith("failed-")).length;
  const status = `Tracking requirements: ${draft.bank.knowledge.length}. Unresolved failures: ${open}.`;
  if (status !== draft.bank.status) apply(draft, { type: "StatusUpdated", content: status });

  // A later step of the same batch may have put the failure right.
  const live = new Set(entriesOf(draft.bank).map((entry) => entry.id));
  const stale = draft.decision.verdict === "reminded" && !draft.decision.cites.every((id) => live.has(id));
  if (stale) draft.decision = { verdict: "silent" };
  recallDropped(draft, view, method.reminderLimit);
  return { edits: draft.edits, rejectedEdits: [], decision: draft.decision, read: true, calls: [] };
}
