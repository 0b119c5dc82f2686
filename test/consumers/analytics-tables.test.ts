import { definitionOf, makeEvent } from "@onbook/schemas";
import { migrate, project, readCosts, readFailures, teamDatabase } from "@onbook/store";
import fc from "fast-check";
import { expect, test } from "vitest";
import { claimAlert } from "../../services/analytics/src/tables/alerts.ts";
import { prepareTables, RUN_TABLES, TOPICS } from "../../services/analytics/src/tables/prepare.ts";
import { record } from "../../services/analytics/src/tables/record.ts";
import { edits, eventsOf, fails, runs, times } from "../../services/analytics/src/testing/moves.ts";
import { started } from "../support/events.ts";
import { delivered, FINDINGS, forgotten, newTables, reminded, rowsOf } from "./support.ts";

const ERROR = "ModuleNotFoundError: No module named 'yaml'";
const broken = fails("pytest", ERROR);

/** Tables for a log that already holds `history` steps events in each partition. */
async function tables(history = [0]) {
  const database = await newTables();
  const ends = Object.fromEntries(TOPICS.map((topic) => [topic, history]));
  let next = {};
  const empty = async () => {
    next = {};
    await database.script("delete from analytics_offsets");
    await prepareTables(database, async () => ends);
  };
  await empty();
  const feed = async (events, partition = 0) => {
    const { topic } = definitionOf(events[0].type);
    const from = next[topic + partition] ?? 0;
    next[topic + partition] = from + events.length;
    const records = events.map((event, index) => ({ offset: from + index, event }));
    const again = () =>
      record(database, { topic, partition, records, next: from + events.length }, from, true);
    await again();
    return again;
  };
  return { database, feed, empty, findings: () => rowsOf(database, FINDINGS) };
}

const STEPS = [
  ...eventsOf("stuck", broken, broken, edits("a\0"), broken, broken),
  ...eventsOf("helped", broken, broken, broken, runs("pip install pyyaml"), runs("pytest")),
  ...eventsOf("nul", ...times(3, fails("cat \0", "Error: \0 \ud800"))),
];
const REVIEWS = [
  reminded("stuck", 3, `That failed twice: ${ERROR}`),
  reminded("stuck", 4, "The user wants no new files."),
  reminded("stuck", 5, ERROR, { generation: "retry" }),
  reminded("helped", 3, `That failed twice: ${ERROR}`),
];
const DELIVERIES = [delivered("stuck", 3, 3), delivered("helped", 3, 4)];

test("counts failures over the fleet, and says which came back once a reminder had reached the agent", async () => {
  const { feed, findings } = await tables();
  for (const events of [STEPS, REVIEWS, DELIVERIES]) await feed(events);
  const found = await findings();
  expect(found.bi_failures).toContainEqual(
    expect.objectContaining({
      pattern: ERROR,
      runs: 2,
      occurrences: 7,
      reminded: 2,
      delivered: 2,
      came_back: 1,
    }),
  );
  expect(found.bi_reminder_effects).toMatchObject([
    { run_id: "helped", step: 3, delivered: true, came_back: false, steps_after: 2 },
    { run_id: "stuck", step: 3, delivered: true, came_back_step: 5, steps_after: 3 },
  ]);
  expect(found.bi_loops).toMatchObject([
    { run_id: "helped", repeats: 3, ongoing: false },
    { run_id: "nul", repeats: 3, ongoing: true },
    { run_id: "stuck", call: "pytest", error: ERROR, repeats: 4, first_step: 2, last_step: 6, ongoing: true },
  ]);
});

test("a failure met again costs the call that met it, and one within a loop counts only as the loop's", async () => {
  const { database, feed } = await tables();
  const other = (flag: string) => fails(`make ${flag}`, "make: *** No rule to make target 'all'.  Stop.");
  const moves = [
    other("-j"),
    edits("a"),
    other("-k"),
    edits("b"),
    other("-s"),
    edits("c"),
    broken,
    broken,
    broken,
  ];
  // Move N costs 2 to the N, so that a sum says which moves are in it. The fifth has no price.
  const events = eventsOf("dear", ...moves).map((event) => {
    if (event.type !== "StepActed") return makeEvent(event.type, event);
    const move = Number(event.stepId.slice(1));
    return makeEvent(event.type, { ...event, costUsd: move === 5 ? null : 2 ** move });
  });
  const records = events.map((event, offset) => ({ event, offset }));
  await project(database, 0, [{ topic: "agent.steps", from: 0, next: records.length, records }]);
  await feed(events);
  const { total } = await readCosts(database, { by: "run", labels: {} });
  expect(total.repeatedFailures).toEqual({ usd: 2 ** 3, calls: 2, unpriced: 1 });
  expect(total.loops).toEqual({ usd: 2 ** 8 + 2 ** 9, calls: 2, unpriced: 0 });
});

test("a team's sums follow its runs, as they start late, are contested or are forgotten", async () => {
  const { database, feed } = await tables();
  const start = (runId: string, team: string) => started(runId, { owner: `team:${team}` });
  const sumsOf = async (team: string) =>
    (await readFailures(teamDatabase(database, team), {}, 9)).map(({ runs, occurrences }) => [
      runs,
      occurrences,
    ]);
  const twice = (runId: string) => eventsOf(runId, broken, broken);
  await feed([
    start("a", "red"),
    start("b", "red"),
    start("c", "blue"),
    ...["a", "b", "c", "late"].flatMap(twice),
  ]);
  expect([await sumsOf("red"), await sumsOf("blue")]).toEqual([[[2, 4]], [[1, 2]]]);
  await feed([start("late", "blue"), start("b", "blue")]);
  expect([await sumsOf("red"), await sumsOf("blue")]).toEqual([[[1, 2]], [[2, 4]]]);
  await feed([forgotten("a")]);
  expect(await sumsOf("red")).toEqual([]);
});

test("finds the same however events are batched, repeated, delayed or interleaved across topics", async () => {
  const { feed, findings, empty } = await tables();
  for (const events of [STEPS, REVIEWS, DELIVERIES]) await feed(events);
  const expected = await findings();

  for (const dice of fc.sample(fc.infiniteStream(fc.noBias(fc.nat(999))), { seed: 6, numRuns: 5 })) {
    const roll = (sides: number) => dice.next().value % sides;
    // Observations keep their order, as that is what numbers the steps. Actions run ahead of them or behind.
    const [observed, acted] = ["StepObserved", "StepActed"].map((type) =>
      STEPS.filter((e) => e.type === type),
    );
    const steps = [];
    while (observed.length + acted.length > 0) {
      steps.push(...(roll(2) ? observed : acted).splice(0, 1 + roll(4)));
      if (steps.length > 0 && roll(3) === 0) steps.push(steps[roll(steps.length)]);
    }
    const queues = [steps, [...REVIEWS, ...REVIEWS], [...DELIVERIES, ...DELIVERIES]];
    await empty();
    while (queues.some((queue) => queue.length > 0)) {
      const batch = queues[Math.max(0, roll(8) - 5)].splice(0, 1 + roll(6));
      const again = batch.length > 0 && (await feed(batch));
      if (again && roll(3) === 0) await again();
    }
    expect(await findings()).toEqual(expected);
  }
});

test("a forgotten run leaves every table and every sum, and its later events are ignored", async () => {
  const { database, feed, findings, empty } = await tables();
  await feed(eventsOf("other", broken));
  const without = await findings();
  await empty();

  const secret = eventsOf(
    "secret-run",
    ...times(3, broken),
    ...times(3, fails("a", "Error: secret")),
    broken,
  );
  await feed([...secret.slice(0, -1), ...eventsOf("other", broken)]);
  await feed([reminded("secret-run", 3, ERROR)]);
  await feed([forgotten("secret-run")]);
  await feed(secret);
  await feed([reminded("secret-run", 7, "Error: secret")]);
  await feed([delivered("secret-run", 3, 3)]);

  expect(await findings()).toEqual(without);
  const all = await database.query<{ name: string }>(
    "select tablename as name from pg_tables where schemaname = current_schema() and tablename like 'analytics%'",
  );
  expect(
    JSON.stringify(
      await rowsOf(
        database,
        all.map(({ name }) => name),
      ),
    ),
  ).not.toContain("secret");
});

test.each([
  ["three old runs had is no news", "c", null],
  ["two old runs had is news", "", { type: "recurring_failure", runs: 3 }],
])("when a new run overtakes a refill, a failure that %s", async (_, third, alert) => {
  const { database, feed } = await tables([6, 3]);
  await feed([...eventsOf("a", broken), ...eventsOf("b", broken), ...eventsOf("new", broken)], 0);
  expect(await claimAlert(database)).toBeNull();
  await feed(third ? eventsOf(third, broken) : eventsOf("fine", runs("ls")), 1);
  expect(await claimAlert(database)).toEqual(alert && expect.objectContaining(alert));
});

test("an emptied schema is left for the migrations to fill", async () => {
  const database = await newTables();
  await database.script(`drop schema ${database.schema} cascade; create schema ${database.schema}`);
  await expect(prepareTables(database, async () => ({}))).rejects.toThrow('"migrations" does not exist');
  await migrate(database);
});

test("forgetting clears every analytics table that has a run's rows", async () => {
  const { database } = await tables();
  const others = await database.query(
    "select tablename from pg_tables where schemaname = $1 and tablename ~ '^analytics_' and tablename <> all($2) order by 1",
    [database.schema, RUN_TABLES],
  );
  // A failure's row goes with its last run.
  expect(others.map(({ tablename }) => tablename)).toEqual([
    "analytics_failures",
    "analytics_forgotten",
    "analytics_offsets",
    "analytics_owner_failures",
  ]);
});
