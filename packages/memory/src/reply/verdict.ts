import type { Decision } from "../finding.ts";

const OPENING = /<context_for_action\b([^<>]{0,1000})>/gi;
const CLOSING = /<\/context_for_action\s*>/i;
const SILENCE = /<no_intervention\s{0,5}\/?>/i;
const PLAIN_SILENCE =
  /^\W{0,5}(?:no[ _](?:intervention|reminder)(?: is)?(?: needed| necessary)?|silent|silence|none|null)\W{0,5}$/i;

export const unreadable = (reason: string): Decision => ({
  verdict: "failed",
  reason,
  reasonCode: "unreadable-reply",
});

/** Whether the marker comes with the words that stand before it in the instructions. */
export function isCopied(text: string, marker: RegExp, instructions: string): boolean {
  const found = marker.exec(text);
  const lead = found && text.slice(Math.max(0, found.index - 16), found.index + found[0].length);
  return found !== null && lead !== null && found.index >= 16 && instructions.includes(lead);
}

/**
 * The verdict in a reply, or null if it holds none. Weak models copy their instructions back, markers and all,
 * and that must pass neither for a reminder nor for silence.
 */
export function verdictIn(text: string, instructions: string): Decision | null {
  const openings = [...text.matchAll(OPENING)];
  const silent = SILENCE.test(text);
  const [opening] = openings;
  if (openings.length + Number(silent) > 1) return unreadable("the reply gives more than one verdict");
  if (isCopied(text, SILENCE, instructions)) return unreadable("the reply repeats its instructions");
  if (!opening) return silent ? { verdict: "silent" } : null;

  const [inner = "", after] = text.slice(opening.index + opening[0].length).split(CLOSING);
  const reminder = inner.trim();
  if (after === undefined) return unreadable("the reminder is never closed");
  if (!/[\p{L}\p{N}]/u.test(reminder)) return unreadable("the reminder is empty");
  if (reminder.length >= 12 && instructions.includes(reminder))
    return unreadable("the reply repeats its instructions");
  const cites = (opening[1] ?? "").replace(/^[^=]*=/, "").match(/[^\s,;"'[\]]+/g) ?? [];
  return { verdict: "reminded", reminder, cites };
}

/** A reply with no marker, from a model that is trusted to say nothing but its verdict. */
export function plainVerdict(text: string): Decision | null {
  if (text === "") return null;
  return PLAIN_SILENCE.test(text)
    ? { verdict: "silent" }
    : { verdict: "reminded", reminder: text, cites: [] };
}
