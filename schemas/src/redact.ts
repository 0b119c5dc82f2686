import { DEFINITIONS, LIVE } from "./catalog.ts";
import type { LessonProposed, OnbookEvent } from "./types.ts";

/** What stands in the place of an erased text. */
export const FORGOTTEN = "[forgotten]";

/** The fields by which events are matched up and counted. Every other string is erased, those of new fields too. */
const KEPT = new Set([
  ...[
    "type",
    "runId",
    "parentRunId",
    "stepId",
    "stepIds",
    "previousStepId",
    "actionId",
    "reviewId",
    "checkId",
  ],
  ...[
    "commandId",
    "causeId",
    "owner",
    "team",
    "operator",
    "generation",
    "model",
    "trigger",
    "reasonCode",
    "topic",
    "consumer",
  ],
]);
/** Maps, whose keys are text too, and lists that no total needs. */
const EMPTIED = new Set([
  "labels",
  "settings",
  "observation",
  "toolCalls",
  "tools",
  "cites",
  "lessonsSeen",
  "lookUps",
  "rejectedEdits",
]);
const SYMBOLS = new Set([LIVE, ...DEFINITIONS.flatMap(({ schema }) => symbolsIn(schema))]);

/** An event of a forgotten run with only its ids and numbers, from which a rebuild gets the same totals. */
export function withoutText<E extends OnbookEvent>(event: E): E {
  return erased(event, "") as E;
}

/** An event of a fork without what it took from the run that it forked from. Other events come back as they are. */
export function withoutCopies(event: OnbookEvent): OnbookEvent {
  if (event.type === "RunStarted") return { ...event, task: FORGOTTEN, policy: null };
  return "content" in event && "actor" in event && event.actor === "fork"
    ? { ...event, content: FORGOTTEN }
    : event;
}

/** A lesson, or its proposal, without anything that came from the text of runs. */
export function withoutLessonText<L extends Pick<LessonProposed, "content" | "when">>(lesson: L): L {
  const when = { tool: null, arguments: null, failure: null };
  return { ...lesson, content: FORGOTTEN, when, labels: {}, agentKind: null, remedy: null };
}

function erased(value: unknown, field: string): unknown {
  if (KEPT.has(field) || value === null) return value;
  if (typeof value === "string") return SYMBOLS.has(value) ? value : FORGOTTEN;
  if (typeof value !== "object") return value;
  if (value instanceof Uint8Array) return null;
  if (Array.isArray(value)) return EMPTIED.has(field) ? [] : value.map((item) => erased(item, field));
  if (EMPTIED.has(field)) return {};
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, erased(item, name)]));
}

function symbolsIn(schema: unknown): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  return "symbols" in schema ? (schema.symbols as string[]) : Object.values(schema).flatMap(symbolsIn);
}
