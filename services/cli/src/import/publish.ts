import { setTimeout as sleep } from "node:timers/promises";
import type { OnbookEvent } from "@onbook/schemas";
import type { BacklogWait } from "@onbook/store";
import { fitEvent } from "@onbook/transcripts";
import type { ConsoleClient } from "../console-client.ts";
import { RUNS_A_REQUEST } from "./placement.ts";
import { warn } from "./report.ts";

/** In characters of JSON. Together, at three bytes each, they stay under the console's 16 MB. */
const BATCH = 1_000_000;
const LARGEST_EVENT = 3_000_000;

/** Sends events to the console in order, in batches. */
export class Publisher {
  /** Where the log ended after the last batch. */
  offsets: number[] = [];
  #events: OnbookEvent[] = [];
  #size = 0;
  readonly #client: ConsoleClient;

  constructor(client: ConsoleClient) {
    this.#client = client;
  }

  async add(event: OnbookEvent): Promise<void> {
    const size = JSON.stringify(event).length;
    // The console cuts after masking with its own patterns, so only what could not reach it is cut here.
    this.#events.push(size > LARGEST_EVENT ? fitEvent(event) : event);
    this.#size += size;
    if (this.#size >= BATCH) await this.flush();
  }

  async flush(): Promise<void> {
    const events = this.#events.splice(0);
    this.#size = 0;
    if (events.length === 0) return;
    this.offsets = (await this.#client.post<{ offsets: number[] }>("/api/events", { events })).offsets;
  }
}

export interface Reviewed {
  id: string;
  covered: number;
  settled: boolean;
  reminders: number;
  failed: number;
  missed: number;
}

interface Progress {
  projected: boolean;
  runs: Reviewed[];
  coachRunning: boolean;
  backlogWaits: BacklogWait[];
}

/** Says why the reviews are not getting on, once for each cause in `said`. */
function explainWaits({ coachRunning, backlogWaits }: Progress, said: Set<string>): void {
  const causes = coachRunning ? backlogWaits : [{ reasonCode: "no-coach", reason: "no coach is running" }];
  for (const { reasonCode, reason } of causes) {
    if (said.has(reasonCode)) continue;
    said.add(reasonCode);
    warn(
      `the reviews are waiting: ${reason}. They go on once that is mended, even if you stop this command.`,
    );
  }
}

/** Waits until the events up to `offsets` are in the tables, and every step of the runs has a verdict. */
export async function awaitReviews(
  client: ConsoleClient,
  runIds: string[],
  offsets: number[],
  onProgress: (covered: number) => void,
  generation?: string,
): Promise<Map<string, Reviewed>> {
  const reviewed = new Map<string, Reviewed>();
  const said = new Set<string>();
  let waiting = runIds;
  let covered = 0;
  while (waiting.length > 0) {
    const began = Date.now();
    const settled = new Set<string>();
    for (let start = 0; start < waiting.length; start += RUNS_A_REQUEST) {
      const body = { runs: waiting.slice(start, start + RUNS_A_REQUEST), offsets, generation };
      const progress = await client.post<Progress>("/api/progress", body);
      const { projected, runs } = progress;
      if (runs.some((run) => !run.settled)) explainWaits(progress, said);
      // A run that is missing once all is projected has been forgotten.
      if (projected) for (const id of body.runs) settled.add(id);
      for (const run of runs) {
        covered += run.covered - (reviewed.get(run.id)?.covered ?? 0);
        reviewed.set(run.id, run);
        if (!run.settled) settled.delete(run.id);
      }
    }
    onProgress(covered);
    waiting = waiting.filter((id) => !settled.has(id));
    // Asking about many runs is work for the database that the reviews need too.
    if (waiting.length > 0) await sleep(Math.max(200, 3 * (Date.now() - began)));
  }
  return reviewed;
}
