// Disk use of an embedded Onbook under a steady load, with a retention. It stops by itself after `--seconds`.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { randomRun, startEmbedded } from "./embedded.ts";

const RUNS_A_SECOND = 4;
const STEPS = 5;
const TEXT_BYTES = 10_000;

const { values } = parseArgs({
  options: { seconds: { type: "string", default: "120" }, retention: { type: "string", default: "10s" } },
});
const seconds = Math.min(Number(values.seconds), 900);
const up = await startEmbedded("--retention", values.retention);

try {
  const rows: object[] = [];
  const began = performance.now();
  for (let second = 1; second <= seconds; second++) {
    const runs = Array.from({ length: RUNS_A_SECOND }, (_, n) =>
      randomRun(`run-${second}-${n}`, STEPS, TEXT_BYTES),
    );
    await up.post("/events", { events: runs.flat() });
    await sleep(Math.max(0, began + second * 1000 - performance.now()));
    if (second % Math.ceil(seconds / 8) > 0) continue;
    const sent = (second * RUNS_A_SECOND * STEPS * TEXT_BYTES) / 1e6;
    const [log, tables, wal] = ["log.db", "tables/base", "tables/pg_wal"].map(up.megabytes);
    rows.push({ second, "text sent, MB": sent, log, tables, "their WAL": wal });
  }
  console.table(rows);
} finally {
  await up.stop();
}
