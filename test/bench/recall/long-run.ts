// Makes a long run out of real ones. Twenty of them break off, and are taken up again after all the others.
import assert from "node:assert/strict";
import type { Step } from "@onbook/memory";
import { type Turn, turnsOf } from "../../../packages/memory/src/steps/turn.ts";
import { digest } from "../checks/labelled.ts";
import { textOf, type Use, usesIn } from "./facts.ts";
import type { Source } from "./runs.ts";

export const STEPS = 2000;
export const FACTS = 20;
const LEAST_GAP = 500;
/** A fact is used within this many steps of its own run's start, so that twenty such runs fit. */
const LATEST_USE = 70;
const READY = { text: "Ready for the next task.", reasoning: null, toolCalls: [] };

export interface Fact extends Pick<Use, "value" | "need"> {
  /** It names the fact in queries.json, and gives nothing away. */
  id: string;
  task: string;
  seenAt: number;
  /** The step whose review comes just before the command that needs the value. */
  neededAt: number;
}

export interface LongRun {
  steps: Step[];
  facts: Fact[];
}

/** A run up to the use of its fact. */
interface Interrupted extends Use {
  id: string;
  source: Source;
  turns: Turn[];
  text: string;
}

const holds = (text: string, { value }: Use): boolean => text.includes(value.toLowerCase());

/** Twenty runs, of as many tasks as can be. A hash picks each one's fact, so nobody chooses those that are easy. */
function interrupt(sources: Source[]): Interrupted[] {
  const rankInTask = (source: Source): number =>
    sources.filter(({ task }) => task === source.task).indexOf(source);
  const chosen: Interrupted[] = [];
  for (const source of sources.toSorted((a, b) => rankInTask(a) - rankInTask(b))) {
    const all = turnsOf(source.steps, 1).slice(0, LATEST_USE);
    const [use] = usesIn(all)
      .filter((each) => chosen.every(({ text }) => !holds(text, each)))
      .map((each) => ({ ...each, id: digest(`${source.name} ${each.used} ${each.value}`).slice(0, 8) }))
      .sort((a, b) => (a.id < b.id ? -1 : 1));
    if (!use) continue;
    const turns = all.slice(0, use.used + 1);
    const text = turns.map(textOf).join("\n");
    if (chosen.every((other) => !holds(text, other))) chosen.push({ ...use, source, turns, text });
    if (chosen.length === FACTS) break;
  }
  return chosen;
}

/** The other runs come in between, whole but for the steps that show one of the facts. Many repeat a fact's task. */
function longRunOf(interrupted: Interrupted[], others: Source[]): LongRun {
  const room = STEPS - interrupted.reduce((sum, { turns }) => sum + turns.length, 0);
  const between = others
    .flatMap(({ steps }) => turnsOf(steps, 1))
    .map((turn) => ({ turn, text: textOf(turn) }))
    .flatMap(({ turn, text }) => (interrupted.some((use) => holds(text, use)) ? [] : turn));
  const turns = [
    ...interrupted.flatMap(({ turns, seen }) => turns.slice(0, seen + 1)),
    ...between.slice(0, room),
    ...interrupted.flatMap(({ turns, seen }) => turns.slice(seen + 1)),
  ];
  const steps = turns.map(({ step }, index) => ({
    ...step,
    number: index + 1,
    action: turns[index + 1]?.after ?? READY,
  }));
  const facts = interrupted.map(({ id, value, need, source, turns: own, seen, used }) => ({
    ...{ id, value, need, task: source.task },
    ...{ seenAt: turns.indexOf(own[seen]) + 1, neededAt: turns.indexOf(own[used]) },
  }));
  assert.deepEqual([steps.length, facts.length], [STEPS, FACTS], "the runs hold enough steps and facts");
  for (const { value, seenAt, neededAt } of facts) {
    const showing = steps
      .slice(0, neededAt)
      .filter((step) => JSON.stringify(step.observation).includes(value));
    assert.deepEqual(
      showing.map(({ number }) => number),
      [seenAt],
      `${value} is seen once`,
    );
    assert(neededAt - seenAt > LEAST_GAP, `${value} is needed over ${LEAST_GAP} steps later`);
  }
  return { steps, facts };
}

/** Long runs whose facts come from different runs. */
export function longRunsOf(sources: Source[], count: number): LongRun[] {
  let unused = sources;
  return Array.from({ length: count }, () => {
    const interrupted = interrupt(unused);
    const isOther = (source: Source): boolean => interrupted.every((each) => each.source !== source);
    unused = unused.filter(isOther);
    return longRunOf(interrupted, sources.filter(isOther));
  });
}
