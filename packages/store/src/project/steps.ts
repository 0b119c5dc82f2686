import { FLEET, type ModeSwitched } from "@onbook/schemas";
import { teamOfOwner } from "@onbook/service";
import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import { insert, instant, replacing } from "../values.ts";
import { type BulkTable, bulkInsert } from "./bulk-insert.ts";
import { knownResolutions } from "./checks.ts";
import { moveDeliveries } from "./deliveries.ts";
import { forget } from "./forget.ts";
import { projectOperatorActions } from "./operator-actions.ts";
import { newRun, type RunRow, type StepsEvent } from "./run-row.ts";
import { refreshRunTotals } from "./run-totals.ts";
import { indexRunWords } from "./run-words.ts";
import { type Known, StepsFold } from "./steps-fold.ts";
import { projectStop } from "./stops.ts";
import { keyOf, type Logged, type Target } from "./target.ts";
import { projectTeamEvent } from "./teams.ts";

const RUNS: BulkTable = {
  name: "runs",
  columns: {
    boolean: ["muted", "imported"],
    int: ["partition", "observed", "steps", "failures", "failing"],
    float8: ["reward", "input_tokens", "output_tokens", "cost_usd"],
    timestamptz: ["started_at", "last_at", "ended_at", "observed_at"],
    jsonb: ["labels"],
    "text[]": ["missing"],
  },
};
const STEPS: BulkTable = {
  name: "steps",
  columns: {
    boolean: ["compaction", "imported", "late", "failed"],
    int: ["number"],
    bigint: ["log_offset"],
    timestamptz: ["at"],
    json: ["observation"],
  },
};
const ACTIONS: BulkTable = {
  name: "actions",
  columns: {
    bigint: ["log_offset", "latency_ms"],
    float8: ["cost_usd"],
    timestamptz: ["at"],
    json: ["tool_calls", "usage"],
  },
};

/** The task and policy can be long, so they are written once and never read back. */
const RUN_COLUMNS = Object.keys(newRun("", 0, 0)).filter(
  (column) => column !== "task" && column !== "policy",
);
const RUN_CONFLICT = `(id) do update set ${replacing(RUN_COLUMNS.slice(1))},
  task = coalesce(runs.task, excluded.task), policy = coalesce(runs.policy, excluded.policy)`;
const RATING_CONFLICT = `(run_id, review_id) do update set ${replacing(["at", "helpful", "comment"])}`;
const BACKLOG_CONFLICT = `(run_id, generation) do update set target = excluded.target,
  settings = coalesce(banks.settings, excluded.settings),
  requested_at = coalesce(banks.requested_at, excluded.requested_at)`;

const READ_RUNS = prepared(
  `select null as task, null as policy, ${RUN_COLUMNS.join(", ")} from runs where id = any($1)`,
);
/** OFFSET 0 holds the planner to one index lookup a step, whatever it believes about a table that is growing fast. */
const READ_STEPS = prepared(`
  select step, null as action, false as answered from unnest($1::text[]) step, lateral (
    select from steps where run_id = split_part(step, e'\\n', 1) and id = split_part(step, e'\\n', 2) offset 0) s
  union all
  select step, a.id, a.error is null from unnest($2::text[]) step, lateral (
    select id, error from actions
    where run_id = split_part(step, e'\\n', 1) and step_id = split_part(step, e'\\n', 2) offset 0) a`);

/** Writes a batch of `agent.steps`. */
export async function projectSteps(target: Target, records: Logged<StepsEvent>[]): Promise<void> {
  if (records.length === 0) return;
  const { sql, partition, tally } = target;
  const events = records.map((record) => record.event);
  const fold = new StepsFold(await readKnown(sql, events), partition, tally);
  const runsBefore = new Map(fold.known.runs);
  for (const record of records) fold.apply(record);
  const formerTeams = new Map<string, string | null>();
  for (const { id, owner } of fold.known.runs.values()) {
    const former = teamOfOwner(runsBefore.get(id)?.owner ?? null);
    if (former !== teamOfOwner(owner)) formerTeams.set(id, former);
  }

  await Promise.all([
    bulkInsert(sql, RUNS, [...fold.known.runs.values()], RUN_CONFLICT),
    bulkInsert(sql, STEPS, fold.steps),
    bulkInsert(sql, ACTIONS, fold.actions),
    insert(sql, "proposals", fold.proposals),
    insert(sql, "resolutions", fold.resolutions),
    fold.costs.write(sql),
    insert(sql, "commands", fold.commands),
    projectOperatorActions(sql, records),
    insert(sql, "ratings", [...fold.ratings.values()], RATING_CONFLICT),
    insert(sql, "banks", [...fold.backlog.values()], BACKLOG_CONFLICT),
  ]);
  const idsOf = (wanted: (run: RunRow) => boolean): string[] =>
    [...fold.known.runs.values()].filter(wanted).map((run) => run.id);
  await moveDeliveries(target, formerTeams);
  await indexRunWords(
    sql,
    idsOf((run) => run.task !== null),
  );
  await refreshRunTotals(
    sql,
    idsOf((run) => run.reward !== null || run.parent_id !== null),
  );
  for (const event of events)
    if (event.type === "ModeSwitched" && event.team === null) await switchMode(sql, event);
  for (const record of records) if (record.event.runId === FLEET) await projectTeamEvent(sql, record);
  for (const event of events)
    if (event.type === "RunStopped" || event.type === "RunResumed") await projectStop(sql, event);
  await forget(target, [...fold.forgotten.values()]);
}

async function switchMode(sql: Sql, { label, mode, at, operator }: ModeSwitched): Promise<void> {
  const row = { label: label ?? "", mode, at: instant(at) };
  await insert(
    sql,
    "mode_switches",
    [{ ...row, operator }],
    `(label, at) do update set ${replacing(["mode", "operator"])}`,
  );
  await sql.query("delete from modes where label = $1", [row.label]);
  if (mode !== null) await insert(sql, "modes", [row]);
}

async function readKnown(sql: Sql, events: StepsEvent[]): Promise<Known> {
  const named = { steps: new Set<string>(), actions: new Set<string>() };
  for (const event of events) {
    if (event.type === "StepActed") named.actions.add(keyOf(event.runId, event.stepId));
    if (event.type !== "StepObserved") continue;
    named.steps.add(keyOf(event.runId, event.stepId));
    if (event.previousStepId !== null) named.steps.add(keyOf(event.runId, event.previousStepId));
  }
  const [rows, found, resolved] = await Promise.all([
    sql.query<RunRow>(READ_RUNS, [[...new Set(events.map((event) => event.runId))]]),
    sql.query<{ step: string; action: string | null; answered: boolean }>(READ_STEPS, [
      [...named.steps],
      [...named.actions],
    ]),
    knownResolutions(
      sql,
      events.filter((event) => event.type === "ProposalResolved"),
    ),
  ]);

  const known: Known = {
    runs: new Map(rows.map((row) => [row.id, row])),
    steps: new Set(),
    attempts: new Set(),
    answered: new Set(),
    resolved,
  };
  for (const { step, action, answered } of found) {
    if (action === null) known.steps.add(step);
    else known.attempts.add(keyOf(step, action));
    if (answered) known.answered.add(step);
  }
  return known;
}
