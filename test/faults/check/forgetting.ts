import { type History, stepNameOf } from "../history.ts";
import { committed, type Finding, grouped, wasBlind } from "./evidence.ts";
import { isDue, orderOf } from "./orders.ts";

/** A forgotten run's text is gone and stays gone, its later steps are not recorded, and no other run is forgotten. */
export function* checkForgetting(history: History): Generator<Finding> {
  for (const { agent, when, places } of history.searches) {
    if (when !== "before" && places.length > 0)
      yield { kind: "text not erased", detail: `${agent}, ${when}, in ${places.join(", ")}` };
  }
  const logged = new Set(committed(history, "RunForgotten").map(({ event }) => event.runId));
  for (const runId of logged)
    if (!orderOf(history, "forget", runId)) yield { kind: "wrong run forgotten", detail: runId };

  const steps = grouped(committed(history, "StepObserved"), ({ event }) => event.runId);
  for (const order of history.orders.filter(({ kind, to }) => kind === "forget" && to !== null)) {
    const runId = order.subject;
    if (!logged.has(runId)) yield { kind: "forgetting lost", detail: `the log lacks that of ${runId}` };
    if (history.tables.runs.some(({ id }) => id === runId))
      yield { kind: "forgetting lost", detail: `the tables hold ${runId}` };
    // An embedded log has erased a step's mark, so its time tells which call it came from.
    for (const call of history.calls.filter(({ agent }) => agent === runId)) {
      const isRecorded = steps.get(runId)?.some(({ event }) => call.from <= event.at && event.at <= call.to);
      if (!isRecorded || !isDue(history, order, call)) continue;
      const isRestarted = history.exits.some(
        ({ name, at }) => name === call.gateway && order.from < at && at < call.from,
      );
      const excuse =
        isRestarted && wasBlind(history, call)
          ? "its gateway had restarted, and the database was out of reach"
          : undefined;
      yield { kind: "forgotten run recorded", detail: stepNameOf(call), excuse };
    }
  }
}
