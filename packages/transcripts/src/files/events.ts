import { definitionOf, type OnbookEvent, parseEvent } from "@onbook/schemas";
import { OnbookError } from "@onbook/service";
import { LRUCache } from "lru-cache";
import { stringOf } from "../api/json.ts";
import type { RecordFormat } from "./format.ts";

/** What the agent did, as a recording. Reviews are made afresh, and operators' commands are not obeyed again. */
function asRecorded(event: OnbookEvent): OnbookEvent | null {
  switch (event.type) {
    case "RunStarted":
      return { ...event, origin: event.origin === "trace" ? "trace" : "import", owner: null };
    case "StepObserved":
      return { ...event, imported: true, traceparent: null };
    case "StepActed":
    case "RunEnded":
    case "OutcomeReported":
      return event;
    default:
      return null;
  }
}

/** Onbook's own events, one a line. */
export const events: RecordFormat = {
  matches: (record) =>
    definitionOf(stringOf(record.type)) !== undefined || ("runId" in record && "at" in record),
  open(output) {
    let others = 0;
    // A log holds an event twice where a writer had to retry.
    const recent = new LRUCache<string, true>({ max: 20_000 });
    return {
      read(record): void {
        const parsed = record.type === "RecordRefused" ? null : parseEvent(record);
        if (parsed && "flaw" in parsed) throw new OnbookError(`${parsed.flaw}.`);
        const event = parsed && asRecorded(parsed.event);
        if (!event) {
          others += 1;
          return;
        }
        if ("stepId" in event) {
          const key = JSON.stringify([event.runId, event.stepId, "actionId" in event && event.actionId]);
          if (recent.has(key)) return;
          recent.set(key, true);
        }
        output.emit(event, `run ${event.runId}`);
      },
      end(): void {
        if (others > 0) output.notice(`left out ${others} events of reviews, deliveries and operators`);
      },
    };
  },
};
