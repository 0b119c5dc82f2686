// A plant takes from a history only what `exercisedIn` makes every trial have, and makes the rest itself.
import type { OnbookEvent } from "@onbook/schemas";
import { committed } from "../check/evidence.ts";
import { type Call, type History, isOrdinary, type Logged, placeOf } from "../history.ts";

/** What goes wrong, the violation that the checker must then report, and how to put it into a sound history. */
export type Plant = [fault: string, violation: string, plant: (history: History) => unknown];

export function one<T>(items: T[], fits: (item: T) => unknown = () => true): T {
  const found = items.find(fits);
  if (!found) throw new Error("The history has nothing to plant this fault in.");
  return found;
}

/** The committed records of ordinary agents' named runs. */
export function ordinary<T extends OnbookEvent["type"]>(
  history: History,
  ...types: T[]
): Logged<Extract<OnbookEvent, { type: T }>>[] {
  return committed(history, ...types).filter(({ event }) => isOrdinary(event.runId));
}

export function remove(history: History, fits: (event: OnbookEvent) => boolean): void {
  history.log = history.log.filter(({ event }) => !fits(event));
}

export function repeat(history: History, record: Logged, changes: object = {}): void {
  const copy = { ...record, offset: 1e9, event: { ...record.event, ...changes } };
  history.log.push(copy);
  history.consumed.push(placeOf(copy));
}

/** Takes away every ground for an excuse. */
export function calm(history: History): History {
  return Object.assign(history, { faults: [], exits: [], withoutLedger: [], stalls: [] });
}

/** An ordinary agent's call, in a named run that has an earlier step. */
export function answered(history: History): Call {
  return one(history.calls, (call) => call.named && call.replyId && call.step > 1 && isOrdinary(call.agent));
}

/** Adds a call like this one, an hour after the trial. */
export function callLater(history: History, like: Call, changes: Partial<Call> = {}): Call {
  const from = (history.calls.at(-1)?.from ?? 0) + 3_600_000;
  const call = { ...structuredClone(like), from, to: from + 1, ...changes };
  history.calls.push(call);
  return call;
}
