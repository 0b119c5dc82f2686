import { BadFile, readRecorded } from "@onbook/transcripts";
import { counted } from "../output.ts";
import { addToOutline, emptyOutline, type Outline } from "./outline.ts";
import type { Source } from "./sources.ts";

export interface Survey {
  source: Source;
  /** By recording. Empty for a file that is not to be imported. */
  outlines: Map<string, Outline>;
  notices: string[];
  problem: string | null;
  /** A file in a folder that is no recording. */
  foreign: boolean;
  /** Whether it is imported without its damaged records. */
  cut: boolean;
}

const JSON_NAME = /\.(json|jsonl|ndjson|traj)(\.gz|\.zst)?$/i;
const NAMED_FAULTS = 10;

/** Reads a file through. A bad one gives no run, unless `partial` asks for what can be read of it. */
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
  let isRewound = false;
  const onNotice = (text: string): void => void notices.push(text);
  const onRewind = (): void => {
    isRewound = true;
  };
  try {
    for await (const { event, recording } of readRecorded(source.path, {
      ...source,
      onNotice,
      onRewind,
      onBytes,
    })) {
      // A copy of the id lets go of the longer strings that it was cut from.
      const outline = outlines.get(recording) ?? emptyOutline(structuredClone(event.runId));
      outlines.set(recording, outline);
      addToOutline(outline, event);
    }
    return result;
  } catch (error) {
    if (!(error instanceof BadFile)) throw error;
    return afterFault(result, error, partial);
  } finally {
    for (const outline of outlines.values()) outline.isRewound = isRewound;
  }
}

function afterFault(result: Survey, { kind, message, faults, records }: BadFile, partial: boolean): Survey {
  const { source, outlines, notices } = result;
  const refused = { ...result, outlines: new Map(), notices: [] };
  if (source.found && kind === "other format") return { ...refused, foreign: true, notices: [message] };
  const isForeign = kind === "unknown format" || (kind === "not JSON" && !JSON_NAME.test(source.name));
  if (source.found && isForeign) return { ...refused, foreign: true };
  if (outlines.size === 0 || kind === "other format") return { ...refused, problem: message };

  const read = records === 1 ? "1 record was read" : `${records} records were read`;
  if (!partial) {
    const others = faults.length > 1 ? ` It has ${counted(faults.length - 1, "more fault")}.` : "";
    return { ...refused, problem: `${message}${others} ${read}; pass --partial to import them.` };
  }
  const skipped = faults.slice(0, NAMED_FAULTS).map((fault) => `skipped ${fault}`);
  if (faults.length > NAMED_FAULTS)
    skipped.push(`${source.name}: skipped ${faults.length - NAMED_FAULTS} more.`);
  return { ...result, cut: true, notices: [...notices, ...skipped, `${source.name}: ${read}.`] };
}
