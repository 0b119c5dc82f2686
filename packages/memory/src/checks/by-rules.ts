import { oneLine } from "@onbook/service";
import type { View } from "../agent.ts";
import { changes } from "../calls/effect.ts";
import { toolWords } from "../calls/tool-names.ts";
import { withoutAdvice } from "../failure/phrases.ts";
import type { Decision } from "../finding.ts";
import { type Command, callKey } from "../steps/commands.ts";
import { failureOf } from "../steps/failure.ts";
import { attemptsOf, turnsOf } from "../steps/turn.ts";
import { restored } from "../steps/window.ts";
import { type Argument, argumentsOf, bare, isWhole, looksLikeIdentifier, textOf } from "./identifiers.ts";
import { isObjection } from "./objection.ts";
import type { Proposal } from "./proposal.ts";

/** After these, trying the same call again is the right thing to do. */
const PASSING_ERROR =
  /\b(?:timed? ?out|temporar(?:y|ily)|try again|retry|rate.?limit|too many requests|overloaded|service unavailable|connection|ECONN\w{1,9}|could not resolve|(?:status|code|http|error):? (?:429|50[0234]))/i;
/** A person's refusal of a call may be lifted in their next sentence. */
const DECLINED = /\buser (?:doesn't want|rejected|denied|declined)|\brejected by (?:the )?user|\bapproval\b/i;
const MISSING = /\b(?:not (?:found|available|exist)|no such|unknown|unavailable)\b/i;
const IDENTIFIER_KEY = /(?:^|[_-])(?:ids?|uuid|number|ref|reference)$|[a-z](?:Ids?|IDs?|Number|Ref)$/;
/** The caller makes these up. */
const INVENTED_KEY = /idempoten|request|correlation|trace|nonce|client|external|^new/i;
const CREATES = /^(?:create|add|insert|register|put|upsert|save|new|make|start|open|set|store)$/;

/** Whether a call has all the values that the tool named as missing when it refused an earlier one. */
function keepsMissingValues(write: Command, [refused]: Command[], error: string): boolean {
  if (refused?.tool !== write.tool || !MISSING.test(error)) return false;
  const valuesOf = (command: Command): string[] => argumentsOf(command).map(({ value }) => value);
  const named = valuesOf(refused).filter((value) => looksLikeIdentifier(value) && error.includes(value));
  const kept = new Set(valuesOf(write));
  return named.length > 0 && named.every((value) => kept.has(value));
}

/** The latest refusal that this call repeats, if nothing has been changed since. */
function refusalOf(view: View, write: Command): string | null {
  const key = callKey([write]);
  const unreadable = view.steps.findLast((step) => step.identifiers !== undefined)?.number ?? 0;
  for (const turn of turnsOf(restored(view.steps), unreadable + 2).reverse()) {
    for (const attempt of attemptsOf(turn).reverse()) {
      const error = failureOf(attempt)?.error;
      const isSame = callKey(attempt.commands) === key;
      if (!isSame && !keepsMissingValues(write, attempt.commands, error ?? "")) {
        // Any shell command may have been the remedy, and even one that failed may have done half its work.
        if (attempt.commands.some((command) => command.shell || (!error && changes(command)))) return null;
        continue;
      }
      const said = attempt.results.map((part) => withoutAdvice(part.text)).join("\n");
      if (!error || isObjection(said) || PASSING_ERROR.test(said) || DECLINED.test(said)) return null;
      const call = isSame ? "The same call" : "A call with the same values";
      return `${call} was refused at step ${turn.step.number}, and no call has changed anything since. The answer was: ${error}`;
    }
  }
  return null;
}

/** Whether the argument refers to something that must exist already. `create_user` may choose its own `user_id`. */
function isReference(write: Command, { key, value }: Argument): boolean {
  if (!IDENTIFIER_KEY.test(key) || INVENTED_KEY.test(key)) return false;
  if (!looksLikeIdentifier(value) || !/\d/.test(value)) return false;
  const tool = toolWords(write.tool);
  const subject = toolWords(key).at(-2);
  return !(tool.some((word) => CREATES.test(word)) && (subject === undefined || tool.includes(subject)));
}

/** All that the agent can have taken an identifier from, or null if part of that is out of sight. */
function everythingSeen({ run, steps }: View, { tools }: Proposal): string | null {
  const [first] = restored(steps.slice(0, 1));
  // A fork, or a run that Onbook met halfway, has a history that is not among its steps.
  const opensRun = first?.number === 1 && first.observation.every((part) => part.speaker !== "tool");
  if (!opensRun || first.compaction || steps.some((step) => step.identifiers === null)) return null;
  const texts = restored(steps).map((step) => step.identifiers ?? textOf(step));
  const all = [
    run.task,
    run.policy ?? "",
    ...new Set(steps.map((step) => step.policy ?? "")),
    ...tools.map((tool) => tool.description + tool.parameters),
    ...texts,
  ];
  return all.every(isWhole) ? bare(all.join("")) : null;
}

function unknownIdentifier(view: View, proposal: Proposal, writes: Command[]): string | null {
  const references = writes.flatMap((write) => argumentsOf(write).filter((one) => isReference(write, one)));
  const seen = references.length > 0 ? everythingSeen(view, proposal) : null;
  const unknown = seen === null ? undefined : references.find(({ value }) => !seen.includes(bare(value)));
  if (!unknown) return null;
  return `Its ${oneLine(unknown.key, 60)} \`${unknown.value}\` appears nowhere in this run: not in the instructions, not in what the user said, and in no tool's result.`;
}

/** A check with no model. It saves a call that would fail; it cannot tell whether one that would work is right. */
export function checkByRules(view: View, proposal: Proposal, writes: Command[]): Decision {
  if (proposal.kind === "done")
    return { verdict: "skipped", reason: "only a model checks a claim of being done", reasonCode: "no-cue" };
  // An earlier write of the same reply may be what lets a later one through, so only the first can be a repeat.
  const fact = (writes[0] && refusalOf(view, writes[0])) ?? unknownIdentifier(view, proposal, writes);
  return fact ? { verdict: "reminded", reminder: fact, cites: [] } : { verdict: "silent" };
}
