import { type History, placeOf } from "../history.ts";
import { committed, type Finding, grouped, MUTATIONS, stepsByRun } from "./evidence.ts";

/** A consumer is handed exactly the committed records, once and in order. */
export function* checkConsumer({ log, consumed }: History): Generator<Finding> {
  const fates = new Map(log.map((record) => [placeOf(record), record.fate]));
  const handed = new Set(consumed);
  for (const record of log) {
    const place = placeOf(record);
    if (record.fate === "open") yield { kind: "transaction left open", detail: place };
    if (record.fate === "committed" && !handed.has(place))
      yield { kind: "record not consumed", detail: place };
    if (record.topic === "onbook.dead-letters") yield { kind: "dead letter", detail: place };
  }
  const reached = new Map<string, number>();
  for (const place of consumed) {
    const [partition = "", offset] = place.split("@");
    if (fates.get(place) !== "committed") yield { kind: "aborted record seen", detail: `consumed ${place}` };
    if (Number(offset) <= (reached.get(partition) ?? -1))
      yield { kind: "consumed out of order", detail: place };
    reached.set(partition, Number(offset));
  }
}

/** The live tables hold what the log's files do, and a rebuild gives the same rows. */
export function* checkTables(history: History): Generator<Finding> {
  const { tables, rebuilt, log } = history;
  const reviewRow = (id: string, at: number): string => `review ${id} at ${at}`;
  const mutationRow = (it: { runId: string; sequence: number; at: number }): string =>
    `mutation ${it.sequence} of ${it.runId} at ${it.at}`;
  const rows = grouped(
    [
      ...tables.steps.map(({ runId, number, id }) => `step ${number} of ${runId}, ${id}`),
      ...tables.reviews.map(({ id, at }) => reviewRow(id, at)),
      ...tables.mutations.map(mutationRow),
    ],
    (row) => row,
  );
  const expected = new Set([
    ...[...stepsByRun(history)].flatMap(([runId, steps]) =>
      steps.map(({ stepId }, index) => `step ${index + 1} of ${runId}, ${stepId}`),
    ),
    ...committed(history, "ReviewCompleted").map(({ event }) => reviewRow(event.reviewId, event.at)),
    ...committed(history, ...MUTATIONS).map(({ event }) => mutationRow(event)),
  ]);
  const aborted = new Set(
    log.flatMap(({ fate, event }) => {
      if (fate === "committed" || !("sequence" in event)) return [];
      return event.type === "ReviewCompleted" ? reviewRow(event.reviewId, event.at) : mutationRow(event);
    }),
  );

  for (const row of expected) if (!rows.has(row)) yield { kind: "row missing", detail: row };
  for (const [row, copies] of rows) {
    if (expected.has(row) && copies.length === 1) continue;
    yield {
      kind: aborted.has(row) ? "aborted record seen" : "row too many",
      detail: `the tables hold ${row}`,
    };
  }
  for (const difference of rebuilt.differences)
    yield { kind: "rebuild differs", detail: JSON.stringify(difference) };
}
