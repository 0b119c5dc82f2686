import { readFileSync } from "node:fs";
import { startAnalytics } from "@onbook/analytics";
import { lessonEvent } from "@onbook/lessons";
import { catchUp, rebuild } from "@onbook/projector";
import { makeEvent } from "@onbook/schemas";
import { expect, onTestFinished, test } from "vitest";
import { eventsOf, fails, times } from "../../services/analytics/src/testing/moves.ts";
import { listening, until } from "../log/support.ts";
import { objectedTo } from "../support/events.ts";
import { delivered, newLog, newTables, reminded, rowsOf } from "./support.ts";

/** Users' dashboards rest on these. A column may be added at the end of a view, and none may change. */
const VIEWS = {
  bi_runs: `run_id text, title text, task text, origin text, task_key text, parent_run_id text, forked_from_run_id text,
    model text, labels jsonb, started_at timestamptz, last_at timestamptz, ended_at timestamptz, end_reason text,
    reward float8, muted bool, imported bool, steps int4, failed_steps int4, input_tokens float8, output_tokens float8,
    cost_usd float8, reminders int4, memory_tokens float8, memory_cost_usd float8`,
  bi_run_teams: "run_id text, team text",
  bi_steps: `run_id text, step int4, step_id text, at timestamptz, model text, compaction bool, failed bool,
    observation jsonb, acted_at timestamptz, text text, reasoning text, tool_calls jsonb, input_tokens int8,
    output_tokens int8, cache_read_tokens int8, cache_write_tokens int8, cost_usd float8, latency_ms int8, stop_reason text`,
  bi_entries: `run_id text, generation text, sequence int4, entry_id text, kind text, content text, cites _int4,
    basis text, actor text, cause_id text, at timestamptz, from_step int4, until_step int4, in_bank bool`,
  bi_reviews: `run_id text, generation text, review_id text, at timestamptz, first_step int4, last_step int4,
    trigger text, verdict text, reason text, reminder text, settings jsonb, model_calls int4, tokens float8,
    cost_usd float8, latency_ms int8, reason_code text`,
  bi_reminders: `run_id text, generation text, review_id text, at timestamptz, step int4, reminder text, cites _text,
    delivered_at timestamptz, delivered_step int4, placement text, expired_at timestamptz, expiry_reason text,
    helpful bool, comment text, rated_at timestamptz`,
  bi_checks: `run_id text, generation text, check_id text, step int4, at timestamptz, kind text, text text,
    tool_calls jsonb, outcome text, reason text, reason_code text, objection text, cites _text, settings jsonb,
    tokens float8, cost_usd float8, latency_ms int8, held bool, held_ms int8, resolution text, resolution_reason text,
    changed bool, withheld_cost_usd float8`,
  bi_lessons: `lesson_id text, team text, state text, source text, content text, when_tool text, when_arguments text,
    when_failure text, labels jsonb, agent_kind text, remedy text, enforce bool, evidence_run_ids _text, tasks int8,
    proposed_at timestamptz, author text, activated_at timestamptz, approved_by text, retired_at timestamptz,
    retirement_reason text, retirement_detail text`,
  bi_lessons_seen: `run_id text, generation text, lesson_id text, kind text, review_id text, step int4, at timestamptz,
    cited bool`,
  bi_costs: `run_id text, team text, labels jsonb, day date, spender text, model text, calls int4, unpriced_calls int4,
    cost_usd numeric`,
  bi_repeat_costs: "run_id text, step int4, kind text, day date, model text, cost_usd float8",
  bi_failures: `failure_id text, tool text, pattern text, runs int4, occurrences int8, first_at timestamptz,
    last_at timestamptz, reminded int8, delivered int8, came_back int8`,
  bi_run_failures: `run_id text, failure_id text, call text, error text, occurrences int4, first_step int4,
    last_step int4, first_at timestamptz, last_at timestamptz`,
  bi_loops: `run_id text, loop_id text, call text, error text, repeats int4, first_step int4, last_step int4,
    last_at timestamptz, ongoing bool`,
  bi_reminder_effects: `run_id text, review_id text, failure_id text, step int4, at timestamptz, delivered bool,
    came_back bool, came_back_step int4, steps_after int4`,
};
const manual = readFileSync(new URL("../../docs/sql.md", import.meta.url), "utf8");

test("the views have the columns that were promised, and the manual describes each", async () => {
  const database = await newTables();
  const found = await database.query<{ view: string; columns: string[] }>(
    `select table_name as view, array_agg(column_name || ' ' || udt_name order by ordinal_position) as columns
     from information_schema.columns where table_schema = current_schema() and table_name like 'bi\\_%' group by 1`,
  );
  expect(Object.fromEntries(found.map(({ view, columns }) => [view, columns]))).toEqual(
    Object.fromEntries(Object.entries(VIEWS).map(([view, columns]) => [view, columns.split(/,\s+/)])),
  );
  for (const { view, columns } of found) {
    const section = manual.split(/^#+ /m).find((text) => text.startsWith(`\`${view}\``));
    for (const column of columns) expect(section).toContain(`\`${column.split(" ")[0]}\``);
  }
});

test("a role with only the manual's grants reads every view, whatever its search path", async () => {
  const database = await newTables();
  const grants = /^grant usage[^`]*/m.exec(manual)?.[0] ?? "";
  const role = `${database.schema}_reader`;
  const reading = database.transaction(async (sql) => {
    await sql.script(`create role ${role};
      ${grants.replaceAll("onbook", database.schema).replaceAll(" to bi;", ` to ${role};`)}
      set local role ${role}; set local search_path = public`);
    for (const view of Object.keys(VIEWS)) await sql.query(`select * from ${database.schema}.${view}`);
    throw new Error("read, and rolled back");
  });
  await expect(reading).rejects.toThrow("read, and rolled back");
});

test("the views show a run, the manual's queries work, and a rebuild changes nothing", async () => {
  const [{ log, address }, database] = [await newLog("embedded"), await newTables()];
  const steps = eventsOf("run", ...times(3, fails("make", "Error: linker crashed")));
  const lessonId = "L0123456789";
  const usage = { inputTokens: 7, outputTokens: 3, cacheReadTokens: 0, cacheWriteTokens: 0 };
  const edit = (type, sequence, more) =>
    makeEvent(type, {
      runId: "run",
      at: 1,
      generation: "live",
      sequence,
      step: sequence,
      actor: "agent",
      ...more,
    });
  await log.publish([
    makeEvent("RunStarted", { runId: "run", at: 1, task: "Build it", origin: "api", labels: { team: "a" } }),
    ...steps,
    { ...steps[1], actionId: "retry", text: "again", usage },
    { ...steps[1], actionId: "refused", error: "overloaded" },
    edit("KnowledgeSaved", 1, { causeId: "r", entryId: "k", content: "old", basis: "stated" }),
    edit("EntryDeleted", 2, { causeId: "r", entryId: "k" }),
    edit("StatusUpdated", 3, { causeId: "r", content: "stuck" }),
    lessonEvent("LessonProposed", { lessonId, at: 1000, content: "Link with lld.", source: "written" }),
    lessonEvent("LessonApproved", { lessonId, at: 2000, operator: "ana" }),
    reminded("run", 2, "The linker crashed before."),
    delivered("run", 2, 3),
    makeEvent("ReminderExpired", { runId: "run", at: 3, reviewId: "review-2", reason: "stale" }),
    ...objectedTo("run", 1).map((event) =>
      event.type === "CheckCompleted" ? { ...event, lessonsSeen: [lessonId], cites: [lessonId] } : event,
    ),
    makeEvent("ReminderRated", { runId: "run", at: 4, reviewId: "review-2", helpful: true }),
  ]);
  const job = { log, database, onProgress() {} };
  await catchUp(job, listening());
  const analytics = await startAnalytics({}, { log: address, database }, listening());
  onTestFinished(() => analytics.stop());

  const views = () => rowsOf(database, Object.keys(VIEWS));
  await until(async () => expect((await views()).bi_failures).toMatchObject([{ runs: 1, came_back: 1 }]));
  const before = await views();
  expect(before).toMatchObject({
    bi_runs: [
      { run_id: "run", task: "Build it", labels: { team: "a" }, steps: 3, failed_steps: 3, reminders: 1 },
    ],
    bi_steps: [
      { step: 1, text: "again", input_tokens: 7 },
      { failed: true },
      {},
      { step: 4, acted_at: null },
    ],
    bi_entries: [
      { entry_id: "k", kind: "knowledge", from_step: 1, until_step: 2, in_bank: false },
      { entry_id: null, kind: "status", content: "stuck", in_bank: true },
    ],
    bi_reviews: [{ verdict: "reminded", model_calls: 0 }],
    bi_checks: [
      { step: 1, outcome: "objected", held: true, resolution: "redone", changed: true, held_ms: 40 },
    ],
    bi_lessons: [{ lesson_id: lessonId, state: "active", activated_at: new Date(2000), approved_by: "ana" }],
    bi_lessons_seen: [{ lesson_id: lessonId, kind: "check", step: 1, cited: true }],
    bi_reminders: [{ step: 2, delivered_step: 3, expired_at: null, helpful: true }],
  });

  await rebuild(job);
  expect(await views()).toEqual(before);
  const queries = [...manual.matchAll(/^```sql\n(-- .*\nselect [^`]*)```/gm)];
  expect(queries.length).toBeGreaterThan(2);
  for (const [, query] of queries) expect(await database.query(query), query).not.toEqual([]);

  // The views must now read the new tables.
  await log.publish(eventsOf("next"));
  await catchUp(job, listening());
  expect((await views()).bi_runs).toHaveLength(2);
});
