import type { ToolDefinition } from "@onbook/schemas";
import { cut } from "@onbook/service";
import type { View } from "../agent.ts";
import { entriesOf } from "../bank.ts";
import { argumentsOf, looksLikeIdentifier } from "../checks/identifiers.ts";
import { type Proposal, writesIn } from "../checks/proposal.ts";
import type { Method } from "../method.ts";
import { commandsOf, spelled } from "../steps/commands.ts";
import { messagesOf, turnsOf } from "../steps/turn.ts";
import { restored } from "../steps/window.ts";
import { renderBank } from "./bank.ts";
import { element, framed } from "./frame.ts";
import { actionPieces, PIECE_LIMIT, passageOf, renderPassage, renderPieces } from "./steps.ts";

const EARLIER_LIMIT = 24_000;
/** In characters, beyond the stated entries. */
const BANK_LIMIT = { write: 3000, lesson: 1000 };
const DEFINITION_LIMIT = 6000;
const MOST_DEFINITIONS = 8;

const WRITE = `The proposal is the agent's next reply. It is being held: its calls have not run, and they are hard to \
undo. This is a check and not a review, so what is in plain view counts too, since the agent may have overlooked it.

Work out for yourself whether the calls are right. Do not rely on the agent's account.
1. Permission. Find each rule of the policy, the task or the tool's definition that governs this action, and test each \
condition against what the tools have shown. Where a tool's record and a person's claim differ, the record counts. A \
user's insistence or consent lifts no rule of the policy. Tools often accept what the policy forbids.
2. Request. Compare the calls with what the user finally asked for, including any condition, limit or later correction: \
the right object, all of it, and nothing more.
3. Arguments. Trace each value to its source, and redo any counting, arithmetic or comparison of dates.

Object if a fact on record shows that running the calls would leave things in a wrong state: the action is not allowed, \
is not what was asked for, or has a wrong value. Stay silent if the result would be right, even where the agent's \
wording, order of steps or way of asking for consent was imperfect, or other work is still to come. A doubt that no \
fact supports is no ground.`;

const DONE = `The proposal is the agent's next reply, in which it says that its work is done. It is being held. This is \
a check and not a review, so what is in plain view counts too, since the agent may have overlooked it.

List what the task, the user's later messages and the bank require. For each requirement, look for the step that met \
it, in the outline too. Object if one is still open: it was never attempted, its last attempt failed, or a later step \
undid it. Stay silent if all were met or withdrawn, or if the reply itself says what is left. Add no requirement of \
your own, and do not ask for more testing. A doubt that no fact supports is no ground.`;

const BY_LESSON = `The proposal is the agent's next reply. It is being held, and its calls have not run, because a \
lesson above applies to calls of this kind. Object if the calls go against the lesson, or would fail as it says. Stay \
silent if they heed it, or if this run has shown that it does not hold here. Look for no other fault.`;

const isOnlyForLesson = (method: Method, view: View, proposal: Proposal): boolean =>
  proposal.kind === "write" &&
  Boolean(view.lessons?.length) &&
  writesIn(proposal, proposal.tools, method).length === 0;

function questionFor(method: Method, view: View, proposal: Proposal): string {
  if (proposal.kind === "done") return DONE;
  return isOnlyForLesson(method, view, proposal) ? BY_LESSON : WRITE;
}

/**
 * The bank is never cached, so in a long run it is most of what a check costs. A check of some calls gets the stated
 * entries and those that match the calls best. A claim of being done is held against all of it.
 */
export function bankForCheck(method: Method, view: View, proposal: Proposal, room: number): string {
  const query = [proposal.text, ...commandsOf(proposal).map(spelled)].join("\n");
  if (proposal.kind === "done") return renderBank(method, view.bank, query, room);
  const limit = isOnlyForLesson(method, view, proposal) ? BANK_LIMIT.lesson : BANK_LIMIT.write;
  const stated = entriesOf(view.bank).filter(({ basis }) => basis === "stated");
  const needed = stated.reduce((sum, { content }) => sum + content.length, limit);
  return renderBank(method, { ...view.bank, status: "" }, query, Math.min(room, needed));
}

/** No marker stands on a line of its own, so that a model that copies these lines is not taken to have answered. */
export const checkReplyForm = ({ reminderLimit }: Method): string =>
  `Call no tool, and make no edits. Write brief notes first, which the agent never sees, and end with one verdict. \
To object, write <context_for_action cites="ID ID">the conflicting fact</context_for_action>, in under ${reminderLimit} characters. \
State the rule or request and the fact that conflicts with it, with exact values, and give no order. The agent is \
told separately what was withheld. Cite the entries that it rests on, or none if it rests on the policy and the steps \
alone. To let the reply through, write <no_intervention/> instead.`;

/** A user's `check.md` replaces the guidance for writes and claims alike. The form of the reply stays. */
function checkInstructions(method: Method, view: View, proposal: Proposal): string {
  return `${method.prompts.check ?? questionFor(method, view, proposal)}\n\n${checkReplyForm(method)}`;
}

/** The steps before the window in which a person spoke, or which mention something that the calls name. */
function earlierSteps(method: Method, view: View, proposal: Proposal, first: number, scale: number): string {
  const identifiers = commandsOf(proposal)
    .flatMap(argumentsOf)
    .map(({ value }) => value)
    .filter(looksLikeIdentifier);
  const available = turnsOf(restored(view.steps), 2).filter(
    ({ step }) => step.number < first && step.identifiers === undefined,
  );
  const shown: string[] = [];
  let room = EARLIER_LIMIT * scale;
  for (const turn of available.reverse()) {
    const text = renderPassage(passageOf(method, view.run, turn), Math.floor(PIECE_LIMIT * scale));
    const matters = messagesOf(turn).length > 0 || identifiers.some((value) => text.includes(value));
    if (!matters || text.length > room) continue;
    room -= text.length;
    shown.unshift(text);
  }
  if (shown.length === 0) return "";
  return `These steps of the outline bear on the proposal, so here they are in full:\n${shown.join("\n")}`;
}

function definitionOf({ name, description, parameters }: ToolDefinition, scale: number): string {
  const text = [name, description, parameters].filter(Boolean).join("\n");
  return framed("definition", cut(text, Math.floor(DEFINITION_LIMIT * scale)));
}

/** What a check's prompt has after the window and the bank. `first` is the window's first step. */
export function checkSections(
  method: Method,
  view: View,
  proposal: Proposal,
  { first, scale }: { first: number; scale: number },
): string[] {
  // The proposal is what the check is about, so it is the last thing to be cut.
  const spared = Math.min(1, scale * 4);
  const definitions = proposal.tools.slice(0, MOST_DEFINITIONS).map((tool) => definitionOf(tool, spared));
  const reply = renderPieces(actionPieces(method, proposal), Math.floor(PIECE_LIMIT * spared));
  return [
    earlierSteps(method, view, proposal, first, scale),
    element("proposal", [reply, ...definitions].join("\n")),
    checkInstructions(method, view, proposal),
  ];
}
