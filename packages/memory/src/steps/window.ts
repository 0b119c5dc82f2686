import type { ObservationPart } from "@onbook/schemas";
import { cut, oneLine } from "@onbook/service";
import type { View } from "../agent.ts";
import { identifiersIn } from "../checks/identifiers.ts";
import { closingError } from "../failure/output.ts";
import type { Method } from "../method.ts";
import type { Action, Step } from "../run.ts";
import { commandsOf } from "./commands.ts";
import { denoise } from "./noise.ts";

const GIST = 120;
const GIST_ITEMS = 4;
/** A check may need what was said long before the window, so this many characters of older steps stay whole. */
const KEPT_FOR_CHECKS = 48_000;
const IDENTIFIERS_OF_STEP = 1000;

export function lastStep(view: View): number {
  return view.steps.at(-1)?.number ?? 0;
}

/** The standing instructions in force at the newest step. They change when one agent hands over to another. */
export function policyInForce({ run, steps }: View): string | null {
  return steps.findLast((step) => typeof step.policy === "string")?.policy ?? run.policy;
}

/** The oldest step that is in the window or still unread. */
export function firstNeeded(method: Method, last: number, read: number): number {
  return Math.max(1, Math.min(last - method.window + 1, read + 1));
}

/**
 * The first step that a review of step `last` shows in full. The paper's window slides, which changes the prompt's
 * opening at every step. The lean one keeps its start until it has doubled, so that the provider's cache holds.
 */
export function windowStart(method: Method, last: number, read: number): number {
  const needed = firstNeeded(method, last, read);
  return method.preset === "paper" ? needed : needed - ((needed - 1) % method.window);
}

const isBrief = (text: string): boolean => text.length <= GIST && !text.includes("\n");

function partGist(part: ObservationPart): ObservationPart {
  if (isBrief(part.text)) return part;
  const error = closingError(part.text);
  const text = oneLine(error ?? denoise(cut(part.text, 20_000), ""), GIST);
  return { ...part, text };
}

function actionGist(action: Action): Action {
  const { text, reasoning, toolCalls } = action;
  const written = toolCalls.length === 0 && !isBrief(text);
  const brief = toolCalls.length <= GIST_ITEMS && toolCalls.every((call) => isBrief(call.arguments));
  if (brief && !written && isBrief(text) && reasoning === null) return action;
  const calls = commandsOf(action)
    .slice(0, GIST_ITEMS)
    .map((command) => ({
      id: command.callId ?? "",
      name: command.tool,
      arguments: oneLine(command.text, GIST),
    }));
  return { text: calls.length > 0 ? "" : oneLine(text, GIST), reasoning: null, toolCalls: calls };
}

/** The little that is kept of a step outside the window. The gist of a gist is itself. */
export function gistOf(step: Step): Step {
  return {
    ...step,
    observation: step.observation.slice(0, GIST_ITEMS).map(partGist),
    action: step.action && actionGist(step.action),
  };
}

/** The steps in full, as far as they have been kept. */
export const restored = (steps: Step[]): Step[] => steps.map((step) => step.full ?? step);

function sizeOf({ observation, action }: Step): number {
  const texts = [...observation, ...(action ? [action] : [])].map(({ text }) => text);
  const written = [action?.reasoning ?? "", ...(action?.toolCalls ?? []).map((call) => call.arguments)];
  return [...texts, ...written].reduce((sum, text) => sum + text.length, 0);
}

export function shrink(method: Method, view: View): Step[] {
  const next = Math.min(lastStep(view), view.covered + 1);
  // The window opens with the action of the step before it.
  const keptFrom = method.arm === "off" ? next : windowStart(method, next, view.read) - 1;
  // Identifiers serve to show that one is nowhere in a run, which takes all of its steps.
  const seesStart = view.steps[0]?.number === 1;
  let room = KEPT_FOR_CHECKS;
  const shrunk = (step: Step): Step => {
    if (step.number >= keptFrom || step.identifiers !== undefined) return step;
    const full = step.full ?? step;
    // A shell's output is most of a coding run, and its gist tells a check enough.
    const before = view.steps[step.number - (view.steps[0]?.number ?? 1) - 1]?.action ?? null;
    if (step.full || !commandsOf(before).some((command) => command.shell)) {
      room -= sizeOf(full);
      if (room >= 0) return step.full ? step : { ...gistOf(step), full };
    }
    return { ...gistOf(full), identifiers: seesStart ? identifiersIn(full, IDENTIFIERS_OF_STEP) : null };
  };
  return view.steps.toReversed().map(shrunk).reverse();
}
