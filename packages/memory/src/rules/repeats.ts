import { oneLine } from "@onbook/service";
import { onlyReads } from "../failure/intent.ts";
import { callKey, commandsOf } from "../steps/commands.ts";
import { outcomesOf } from "../steps/outcome.ts";
import { extend, isLoop, type Streak } from "../steps/streaks.ts";
import type { Turn } from "../steps/turn.ts";
import { type Draft, forget, MOST_COUNTED, note, quoted, stepList } from "./draft.ts";

/** Looking at a file again may be watching it change, so that goes on for longer before it is remarked on. */
const LOOKS_IN_A_LOOP = 8;

const callsOf = (turn: Turn): string[] => commandsOf(turn.after).map((command) => callKey([command]));

/**
 * Speaks when a call that does not fail keeps giving the same result, with nothing new done in between: what
 * analytics counts as a loop. `window` ends in the turn under review.
 */
export function noteRepeats(draft: Draft, window: Turn[]): void {
  const turn = window.at(-1);
  const earlier = new Set(window.slice(0, -1).flatMap(callsOf));
  // Most steps repeat nothing, and this spares reading the window's results.
  if (!turn || (turn.after?.toolCalls.length && !callsOf(turn).some((call) => earlier.has(call)))) return;

  const seen = window.map((each) => ({ step: each.step.number, outcomes: outcomesOf(each) }));
  const streaks = seen.reduce<Streak[]>((before, { step, outcomes }) => extend(before, step, outcomes), []);
  const step = turn.step.number;
  for (const streak of streaks.filter((one) => one.lastStep === step && !one.failed && isLoop(one))) {
    const isSame = ({ callHash }: { callHash: string }): boolean => callHash === streak.callHash;
    const outcome = seen.at(-1)?.outcomes.find(isSame);
    if (!outcome || outcome.commands.length === 0) continue;

    const id = `repeated-${streak.callHash.slice(0, 8)}-${streak.outcomeHash.slice(0, 8)}`;
    const known = draft.bank.procedural.find((entry) => entry.id === id);
    // The window shows only the end of a long streak. The entry has its start.
    const start = known && (known.cites.at(-1) ?? 0) >= streak.firstStep ? known.cites : [];
    if (start.includes(step)) continue;
    const inWindow = seen.filter((one) => one.step >= streak.firstStep && one.outcomes.some(isSame));
    const all = [...new Set([...start, ...inWindow.map((one) => one.step)])];
    const steps = all.length > MOST_COUNTED ? [...all.slice(0, MOST_COUNTED), step] : all;

    if (known) forget(draft, known);
    const result = oneLine(outcome.output, 200) || "(nothing)";
    note(draft, id, `${quoted(outcome)} gave the same result at ${stepList(steps)}: ${result}`, steps);
    const count = steps.length;
    const isWatching = outcome.commands.every((command) => command.shell && onlyReads(command));
    if (Number.isInteger(Math.log2(count)) && (!isWatching || count >= LOOKS_IN_A_LOOP)) {
      const reminder = `${quoted(outcome)} has now given the same result ${count} times (${stepList(steps)}): ${result}`;
      draft.decision = { verdict: "reminded", reminder, cites: [id] };
    }
  }
}
