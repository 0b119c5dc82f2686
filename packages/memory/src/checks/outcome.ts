import type { Check, View } from "../agent.ts";
import { entriesOf } from "../bank.ts";
import type { Decision } from "../finding.ts";
import { objectionFlaw } from "../guards.ts";
import type { ShownLesson } from "../lessons/source.ts";
import type { Method } from "../method.ts";
import { commandsOf } from "../steps/commands.ts";
import { DONE_NOTICE, enforcedObjection, objectionText, withheldNotice } from "./objection.ts";
import type { Proposal } from "./proposal.ts";

type Outcome = Omit<Check, "calls" | "costUsd">;

/** The record of a call that an enforced lesson forbids. The gateway refuses it whatever a coach says, so no guard applies. */
export function refusalBy({ id, content }: ShownLesson, proposal: Proposal): Outcome {
  const objection = enforcedObjection(commandsOf(proposal), { id, content });
  return {
    outcome: "objected",
    reason: "an enforced lesson forbids it",
    reasonCode: null,
    objection,
    cites: [id],
  };
}

/** A check's outcome, once the guards have seen the memory agent's decision. */
export function outcomeOf(method: Method, view: View, proposal: Proposal, decision: Decision): Outcome {
  const nothing = { reason: null, reasonCode: null, objection: null, cites: [] };
  if (decision.verdict !== "reminded") {
    const { verdict, ...why } = decision;
    return { ...nothing, ...why, outcome: verdict };
  }
  const fact = decision.reminder;
  const notice = proposal.kind === "done" ? DONE_NOTICE : withheldNotice(commandsOf(proposal));
  const cites = [...entriesOf(view.bank), ...(view.lessons ?? [])]
    .map(({ id }) => id)
    .filter((id) => decision.cites.includes(id) || fact.includes(`[${id}]`));
  const reason = objectionFlaw(method, view, fact, proposal.kind === "write" ? notice : null);
  const outcome = reason ? "suppressed" : "objected";
  return { ...nothing, outcome, reason, objection: objectionText(notice, fact), cites };
}
