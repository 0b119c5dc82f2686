// Fills the analytics tables with a made-up fleet, and times the queries that a dashboard makes of them.
// Usage: pnpm bench:analytics POSTGRES_URL [RUNS] [off]. With `off`, it takes no notes for lessons.
import type { Batch } from "@onbook/client";
import { makeEvent } from "@onbook/schemas";
import { createContext } from "@onbook/service";
import { type Database, dropSchema, openPostgres } from "@onbook/store";
import {
  type Followed,
  type Offsets,
  prepareTables,
  TOPICS,
} from "../../services/analytics/src/tables/prepare.ts";
import { record } from "../../services/analytics/src/tables/record.ts";
import { eventsOf, fails, type Move, runs } from "../../services/analytics/src/testing/moves.ts";

const [url = "", count = "10000", lessons] = process.argv.slice(2);
const STEPS = 100;
const RUNS_IN_A_BATCH = 20;
const OUTPUT = "collected some items from a file\n".repeat(10);

const QUERIES = {
  "the 50 commonest failures": "select * from bi_failures order by runs desc limit 50",
  "the same, summed from every occurrence":
    "select failure_id, count(distinct run_id) from analytics_occurrences group by 1 order by 2 desc limit 50",
  "50 runs that are looping": "select * from bi_loops where ongoing order by last_at desc limit 50",
};

/** One step in ten fails, in one of a few hundred ways of which some are common. One run in twenty ends in a loop. */
function movesOf(run: number): Move[] {
  return Array.from({ length: STEPS - 1 }, (_, step) => {
    if (run % 20 === 0 && step > STEPS - 6) return fails("make", "Error: the linker crashed");
    if (step % 10 !== 5) return runs(`cat file${step}`, OUTPUT);
    const kind = (run * 31 + step) % (1 + step * 3);
    const name = String.fromCharCode(97 + (kind % 26), 97 + Math.floor(kind / 26));
    return fails(`pytest test${step}`, `${OUTPUT}ImportError: No module named lib${name}`);
  });
}

async function fill(database: Database): Promise<number[]> {
  await prepareTables(
    database,
    async () => Object.fromEntries(TOPICS.map((topic) => [topic, [0]])) as Offsets,
  );
  const next = { "agent.steps": 0, "memory.reviews": 0, "agent.deliveries": 0 };
  const feed = (topic: Followed, events: object[]): Promise<void> => {
    const from = next[topic];
    next[topic] += events.length;
    const records = events.map((event, index) => ({ offset: from + index, event }));
    return record(
      database,
      { topic, partition: 0, records, next: next[topic] } as Batch<Followed>,
      from,
      false,
      () => lessons !== "off",
    );
  };

  const times: number[] = [];
  for (let first = 0; first < Number(count); first += RUNS_IN_A_BATCH) {
    const fleet = Array.from({ length: RUNS_IN_A_BATCH }, (_, index) => first + index);
    const steps = fleet.flatMap((run) => [
      makeEvent("RunStarted", { runId: `run-${run}`, at: 1, task: `Task ${run}`, origin: "gateway" }),
      ...eventsOf(`run-${run}`, ...movesOf(run)),
    ]);
    const reviews = fleet.flatMap((run) =>
      [7, 47].map((lastStep) => ({
        ...{
          type: "ReviewCompleted",
          runId: `run-${run}`,
          reviewId: `r${lastStep}`,
          at: 1,
          generation: "live",
        },
        ...{ verdict: "reminded", cites: [], lastStep, reminder: movesOf(run)[lastStep - 2]?.output },
      })),
    );
    const deliveries = reviews.map((one) => ({
      ...one,
      type: "ReminderDelivered",
      stepId: `s${one.lastStep}`,
    }));
    const began = performance.now();
    await feed("agent.steps", steps);
    await feed("memory.reviews", reviews);
    await feed("agent.deliveries", deliveries);
    times.push(performance.now() - began);
  }
  return times;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

const database = await openPostgres(url, `bench_analytics_${process.pid}`, createContext("warn"));
try {
  const times = await fill(database);
  const tenth = Math.ceil(times.length / 10);
  const rate = (part: number[]): number => Math.round((RUNS_IN_A_BATCH * STEPS * 1000) / median(part));
  console.log(
    `steps a second: ${rate(times.slice(0, tenth))} at first, ${rate(times.slice(-tenth))} at last`,
  );
  for (const [name, query] of Object.entries(QUERIES)) {
    const taken: number[] = [];
    for (let round = 0; round < 9; round++) {
      const began = performance.now();
      await database.query(query);
      taken.push(performance.now() - began);
    }
    console.log(`${name}: ${median(taken).toFixed(1)} ms`);
  }
} finally {
  await dropSchema(database, database.schema).finally(() => database.close());
}
