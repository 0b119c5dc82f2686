import { readFile } from "node:fs/promises";
import type { OnbookEvent } from "@onbook/schemas";
import { Sequence } from "./detect.ts";

/** The events of the runs recorded in a file. */
export async function* readRuns(path: string): AsyncGenerator<OnbookEvent> {
  const events: OnbookEvent[] = [];
  const sequence = new Sequence({ emit: (event) => events.push(event), now: Date.now() });
  sequence.read(JSON.parse(await readFile(path, "utf8")));
  sequence.end();
  yield* events;
}
