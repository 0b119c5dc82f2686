import type { OnbookEvent } from "@onbook/schemas";
import { BadFile, hashOf, readRecorded } from "@onbook/transcripts";
import type { Source } from "./sources.ts";

/** What is kept of a recorded run between the two readings of its file: its ids and counts, and no text. */
export interface Outline {
  /** The run id that the file gives it. */
  id: string;
  parent: string | null;
  forkedFrom: string | null;
  /** The `stepIdHash` each step, in order. */
  marks: number[];
  /** The step of its newest action. */
  actedIn: string | null;
  steps: number;
  toolCalls: number;
}

export interface Survey {
  source: Source;
  /** By recording. Empty for a file that is not to be imported. */
  outlines: Map<string, Outline>;
  notices: string[];
  problem: string | null;
  /** A file in a folder that is no recording. */
  foreign: boolean;
  /** Whether it is imported up to a fault. */
  cut: boolean;
}

/** Stands for a step's id in 8 bytes, where the id takes over 100. */
export function stepIdHash(stepId: string): number {
  return Number.parseInt(hashOf(stepId).slice(0, 13), 16);
}

const JSON_NAME = /\.(json|jsonl|ndjson|traj)(\.gz)?$/i;

/** Reads a file through. A bad one gives no run, unless `partial` asks for what comes before its fault. */
export async function survey(
  source: Source,
  partial: boolean,
  onBytes: (bytes: number) => void,
): Promise<Survey> {
  const result: Survey = {
    source,
    outlines: new Map(),
    notices: [],
    problem: null,
    foreign: false,
    cut: false,
  };
  const { outlines, notices } = result;
  try {
    const onNotice = (text: string): void => void notices.push(text);
    for await (const { event, recording } of readRecorded(source.path, { ...source, onNotice, onBytes })) {
      // A copy of the id lets go of the longer strings that it was cut from.
      const outline = outlines.get(recording) ?? emptyOutline(structuredClone(event.runId));
      outlines.set(recording, outline);
      note(outline, event);
    }
    return result;
  } catch (error) {
    if (!(error instanceof BadFile)) throw error;
    const isForeign =
      error.kind === "unknown format" || (error.kind === "not JSON" && !JSON_NAME.test(source.name));
    const refused = { ...result, outlines: new Map(), notices: [] };
    if (source.found && isForeign) return { ...refused, foreign: true };
    if (outlines.size === 0) return { ...refused, problem: error.message };
    const read = error.records === 1 ? "1 record was read" : `${error.records} records were read`;
    if (!partial) return { ...refused, problem: `${error.message} ${read}; pass --partial to import them.` };
    return { ...result, cut: true, notices: [...notices, `${error.message} ${read} before that.`] };
  }
}

function emptyOutline(id: string): Outline {
  return { id, parent: null, forkedFrom: null, marks: [], actedIn: null, steps: 0, toolCalls: 0 };
}

function note(outline: Outline, event: OnbookEvent): void {
  if (event.type === "RunStarted") {
    outline.parent ??= event.parentRunId;
    outline.forkedFrom ??= event.forkedFrom?.runId ?? null;
  } else if (event.type === "StepObserved") {
    outline.marks.push(stepIdHash(event.stepId));
  } else if (event.type === "RunEnded") {
    // An array that grew has room to spare, which adds up over many short runs.
    if (outline.marks.length < 100) outline.marks = outline.marks.slice();
    outline.actedIn = null;
  } else if (event.type === "StepActed" && event.error === null && event.stepId !== outline.actedIn) {
    outline.actedIn = event.stepId;
    outline.steps += 1;
    outline.toolCalls += event.toolCalls.length;
  }
}
