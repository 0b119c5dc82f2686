import { lessonEvent } from "@onbook/lessons";
import {
  definitionOf,
  isLessonEvent,
  makeEvent,
  type OnbookEvent,
  type Topic,
  withoutText,
} from "@onbook/schemas";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Database } from "../database.ts";
import { differences, readDigest } from "../digest.ts";
import { migrate } from "../migrate.ts";
import { openPglite } from "../pglite.ts";
import { readBank } from "../read/bank.ts";
import { readChecks } from "../read/checks.ts";
import { readSpending } from "../read/coaching.ts";
import { readWholeRun } from "../read/export.ts";
import { readActivity } from "../read/fleet.ts";
import { readRun } from "../read/runs.ts";
import { readSteps } from "../read/steps.ts";
import { PROJECTED_TABLES, RUN_TABLES, UNPROJECTED_RUN_TABLES } from "../tables.ts";
import { GapError, project } from "./project.ts";

let database: Database;
beforeAll(async () => {
  database = await openPglite();
});
afterAll(() => database.close());

const topicOf = (event: OnbookEvent): Topic => definitionOf(event.type).topic;

/** Projects into empty tables. Each turn takes the next few events of one topic, after some that it has seen. */
async function projected(events: OnbookEvent[], turns: [topic: number, size: number][] = []) {
  await database.script(
    Object.keys(PROJECTED_TABLES)
      .map((table) => `delete from ${table};`)
      .join(""),
  );
  const topics = [...new Set(events.map(topicOf))];
  const reached = new Map<Topic, number>();
  for (const [index, size] of [...turns, ...topics.map((_, each) => [each, events.length])]) {
    const topic = topics[index % topics.length];
    const all = events
      .filter((event) => topicOf(event) === topic)
      .map((event, offset) => ({ event, offset }));
    const from = Math.max(0, (reached.get(topic) ?? 0) - 1);
    const next = Math.min(all.length, (reached.get(topic) ?? 0) + size);
    await project(database, 0, [{ topic, from, next, records: all.slice(from, next) }]);
    reached.set(topic, next);
  }
  return readDigest(database);
}

const USAGE = { inputTokens: 7, outputTokens: 3, cacheReadTokens: 0, cacheWriteTokens: 0 };
const observed = (runId: string, n: number, text = "seen") =>
  makeEvent("StepObserved", {
    ...{
      runId,
      at: n * 40_000,
      stepId: `s${n}`,
      previousStepId: n > 1 ? `s${n - 1}` : null,
      imported: n % 2 === 0,
    },
    observation: [{ speaker: "tool", text, failed: n % 3 === 0 }],
  });
const acted = (runId: string, n: number, actionId: string, error: string | null = null) =>
  makeEvent("StepActed", {
    runId,
    at: n,
    stepId: `s${n}`,
    actionId,
    text: actionId,
    error,
    usage: USAGE,
    costUsd: 0.1,
  });
const reviewed = (runId: string, n: number) =>
  makeEvent("ReviewCompleted", {
    ...{ runId, at: n, reviewId: `r${n}`, generation: "live", firstStep: n, lastStep: n, readThrough: n },
    ...{ inputOffset: n, sequence: n, trigger: "first", verdict: "reminded", costUsd: 0.1, latencyMs: n },
    calls: [{ phase: "edit", model: "m", reply: "", usage: USAGE, latencyMs: 1 }],
  });

type Maker = (runId: string, n: number, sequence: number) => OnbookEvent;
const place = (runId: string, sequence: number) =>
  ({ runId, at: 1, generation: "live", sequence, step: sequence, actor: "agent", causeId: "c" }) as const;
const saved: Maker = (runId, n, sequence) =>
  makeEvent("KnowledgeSaved", {
    ...place(runId, sequence),
    entryId: `e${n % 2}`,
    content: `v${n}`,
    basis: "stated",
  });
const deleted: Maker = (runId, n, sequence) =>
  makeEvent("EntryDeleted", { ...place(runId, sequence), entryId: `e${n % 2}` });
const status: Maker = (runId, n, sequence) =>
  makeEvent("StatusUpdated", { ...place(runId, sequence), content: `v${n}` });
const MAKERS: Maker[] = [
  (runId, n) =>
    makeEvent("RunStarted", {
      runId,
      at: n,
      task: `t${n}`,
      origin: "api",
      labels: { [`k${n % 2}`]: `${n}` },
      owner: n === 5 ? null : `team:t${n % 2}`,
    }),
  ...Array<Maker>(3).fill((runId, n) => observed(runId, n)),
  (runId, n, sequence) => acted(runId, n, `a${sequence % 3}`, sequence % 3 === 0 ? "429" : null),
  (runId, n) => makeEvent("RunEnded", { runId, at: n, reason: "idle" }),
  (runId, n) =>
    makeEvent("OutcomeReported", { runId, at: n, reward: n / 10, taskKey: `t${n}`, labels: { k0: "o" } }),
  (runId, n) => makeEvent("EntryDeleteRequested", { runId, at: n, commandId: `c${n % 2}`, entryId: `e${n}` }),
  (runId, n) => makeEvent("ReminderRated", { runId, at: n, reviewId: "r1", helpful: n > 2 }),
  (runId, n) =>
    makeEvent("ReplayRequested", { runId, at: n, generation: "again", settings: `{"every":${n}}` }),
  (_, n) =>
    makeEvent("ModeSwitched", { runId: "onbook:fleet", at: n, label: null, mode: n > 2 ? "shadow" : null }),
  (runId, n) =>
    n === 1
      ? makeEvent("RunForgotten", { runId, at: n })
      : makeEvent("RunMuted", { runId, at: n, muted: n > 3 }),
  reviewed,
  (runId, n) =>
    makeEvent("ReminderDelivered", {
      runId,
      at: n,
      reviewId: `${runId}${n % 2}`,
      stepId: `s${n}`,
      text: "",
      placement: "stay",
    }),
  (runId, n) =>
    makeEvent("ReminderExpired", { runId, at: n, reviewId: `${runId}${n % 2}`, reason: `why${n}` }),
  (runId, n) =>
    lessonEvent("LessonProposed", {
      ...{ lessonId: runId, at: n, content: `v${n}\0`, source: "learned" },
      evidence: [{ runId: `r${n}`, taskHash: "t", at: n }],
    }),
  (runId, n) =>
    n > 2
      ? lessonEvent("LessonApproved", { lessonId: runId, at: n })
      : lessonEvent("LessonRetired", { lessonId: runId, at: n, reason: n > 1 ? "stale" : "withdrawn" }),
  saved,
  deleted,
  status,
];

test("the rows do not depend on batches, redelivery or how topics interleave", async () => {
  const draw = fc.tuple(fc.nat(MAKERS.length - 1), fc.constantFrom("a", "b"), fc.integer({ min: 1, max: 5 }));
  const turns = fc.array(fc.tuple(fc.nat(4), fc.integer({ min: 1, max: 6 })), {
    minLength: 10,
    maxLength: 20,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(draw, { minLength: 50, maxLength: 70 }), turns, async (draws, order) => {
      const events = draws.map(([maker, runId, n], index) => MAKERS[maker](runId, n, index + 1));
      expect(differences(await projected(events), await projected(events, order))).toEqual([]);
    }),
    { seed: 7, numRuns: 12, endOnFailure: true },
  );
});

test("steps are numbered as they first appear, and a step's action is its last without an error", async () => {
  await projected([
    acted("a", 1, "early"),
    ...[1, 4, 1, 2, 3, 5].map((n) => observed("a", n)),
    ...[
      acted("a", 1, "retried"),
      acted("a", 1, "early"),
      acted("a", 1, "refused", "529"),
      acted("a", 4, "refused", "529"),
    ],
  ]);
  const steps = await readSteps(database, "a", 1, 9);
  expect(steps.map(({ id, late, action }) => [id, late, action?.text])).toEqual([
    ["s1", false, "retried"],
    ["s4", false, undefined],
    ["s2", true, undefined],
    ["s3", true, undefined],
    ["s5", false, undefined],
  ]);
  expect(await readRun(database, "a")).toMatchObject({ observed: 5, steps: 1, inputTokens: 28 });
});

test("text with NUL bytes or lone surrogates is stored", async () => {
  const text = "a\0b \ud800 \\u0000 \\\0 😀";
  const stored = "a␀b � \\u0000 \\␀ 😀";
  const start = makeEvent("RunStarted", {
    runId: "a",
    at: 1,
    task: text,
    origin: "api",
    labels: { [text]: text },
  });
  await projected([start, observed("a", 1, text), { ...status("a", 1, 1), content: text } as OnbookEvent]);
  expect(await readRun(database, "a")).toMatchObject({ task: stored, labels: { [stored]: stored } });
  expect((await readSteps(database, "a", 1, 1))[0].observation[0].text).toBe(stored);
  expect((await readBank(database, "a", "live")).status).toBe(stored);
});

test("a bank can be read as it stood at any step", async () => {
  await projected(
    [saved("a", 1, 1), status("a", 2, 2), saved("a", 3, 3), deleted("a", 1, 4), status("a", 5, 5)],
    [[0, 2]],
  );
  const at = async (step?: number) => {
    const bank = await readBank(database, "a", "live", step);
    return [bank.status, ...bank.knowledge.map((entry) => entry.content)].join();
  };
  expect([await at(0), await at(1), await at(2), await at(3), await at(4), await at()]).toEqual([
    "",
    ",v1",
    "v2,v1",
    "v2,v3",
    "v2",
    "v5",
  ]);
});

test("a forgotten run leaves no row, though what was spent on it still counts", async () => {
  const events = MAKERS.map((make, index) => make("secret", 2, index + 1));
  const digest = await projected(
    [...events, makeEvent("RunForgotten", { runId: "secret", at: 9 }), ...events],
    [
      [1, 9],
      [2, 9],
      [3, 9],
    ],
  );
  expect(Object.keys(RUN_TABLES).filter((table) => digest.tables[table].size > 0)).toEqual([]);
  expect(await readSpending(database, 0)).toMatchObject({ tokens: 20, usd: 0.2 });
});

test("a fork loses its copies, whether they are projected before the order to forget them or after", async () => {
  const copy = { generation: "live", sequence: 1, step: 0, actor: "fork", causeId: "a", content: "copied" };
  const events = [
    makeEvent("RunStarted", {
      runId: "b",
      at: 1,
      task: "copied",
      origin: "api",
      forkedFrom: { runId: "a", stepId: "s1" },
    }),
    makeEvent("KnowledgeSaved", { runId: "b", at: 1, entryId: "k1", ...copy }),
    makeEvent("CopiesForgotten", { runId: "b", at: 2 }),
  ];
  const copiesLast = await projected(events);
  expect(JSON.stringify(await database.query("select * from runs, mutations, run_words"))).not.toContain(
    "copied",
  );
  expect(differences(copiesLast, await projected(events, [[1, 9]]))).toEqual([]);
});

test("an event without its text counts the same in the totals", async () => {
  const events = [
    ...MAKERS.map((make, index) => make("a", 2, index + 1)).filter((event) => !isLessonEvent(event)),
    makeEvent("RunForgotten", { runId: "a", at: 9 }),
  ];
  expect(differences(await projected(events), await projected(events.map(withoutText)))).toEqual([]);
});

// A new table must be cleared by `forget`, or be listed here once it is certain that it holds no run's text.
test("forgetting reaches every table that can hold a run's text", async () => {
  const withoutRunsText = [
    ...[
      "migrations",
      "offsets",
      "activity",
      "modes",
      "mode_switches",
      "coaches",
      "gateways",
      "resends",
      "replies",
    ],
    ...["forgotten", "forget_notices", "retention_horizon", "unreadable_calls", "expired_costs"],
    ...["token_teams", "team_activity", "team_mode_switches", "reached_caps"],
    // The analytics withdraw a forgotten run's evidence through the log, and the fold erases a lesson that has too little.
    "lessons",
  ];
  const missed = await database.query(
    // The analytics clear their own tables, and have the same test.
    "select tablename from pg_tables where schemaname = $1 and tablename <> all($2) and tablename !~ '^analytics_'",
    [database.schema, [...Object.keys({ ...RUN_TABLES, ...UNPROJECTED_RUN_TABLES }), ...withoutRunsText]],
  );
  expect(missed).toEqual([]);
});

test("a record with no reason code gets the one that its sentence implies", async () => {
  const codes = {
    "between intervals": "no-cue",
    "the run's budget of $1 is spent (--run-usd)": "run-usd",
    "the daily budget of 9 tokens is spent (--daily-tokens), counting the reviews in flight": "daily-tokens",
    "the circuit breaker is open after 5 failed calls in a row, the last: HTTP 401: no": "breaker-open",
    "HTTP 401: invalid x-api-key": "key-refused",
    'HTTP 429: {"error":{"code":"insufficient_quota"}}': "quota-spent",
    "HTTP 429: slow down": "rate-limited",
    "HTTP 529: overloaded": "provider-error",
    "connect ECONNREFUSED 127.0.0.1:1": "unreachable",
    "no answer within the deadline of 90 s (--review-deadline)": "timeout",
    "the reply holds no verdict": "unreadable-reply",
    "something else": "other",
  };
  const skipped = (runId: string, n: number, more: object) => ({
    ...reviewed(runId, n),
    verdict: "skipped" as const,
    ...more,
  });
  await projected([
    ...Object.keys(codes).map((reason, index) => skipped("old", index + 1, { reason })),
    skipped("new", 1, { reason: "in other words", reasonCode: "daily-usd" }),
  ]);
  const rows = await database.query("select reason, reason_code from bi_reviews where run_id = 'old'");
  expect(Object.fromEntries(rows.map((row) => [row.reason, row.reason_code]))).toEqual(codes);
  expect(await database.query("select last_reason_code, trouble from banks order by run_id")).toEqual([
    { last_reason_code: "daily-usd", trouble: "over-budget" },
    { last_reason_code: "other", trouble: "memory-failing" },
  ]);
});

test("tables that are behind their projector refuse its next batch", async () => {
  await projected([observed("a", 1)]);
  const records = [{ offset: 5, event: observed("a", 6) }];
  await expect(project(database, 0, [{ topic: "agent.steps", from: 5, next: 6, records }])).rejects.toThrow(
    GapError,
  );
});

test("tables of a later release are refused", async () => {
  const later = database.beside("later");
  await migrate(later);
  await later.script("insert into migrations (version) values (999)");
  await expect(migrate(later)).rejects.toThrow(/at version 999.*Upgrade/);
});

describe("a check", () => {
  const ids = { runId: "a", at: 1, stepId: "s1", checkId: "p" };
  const toolCalls = [{ id: "c", name: "refund", arguments: "{}" }];
  const proposed = makeEvent("ActionProposed", { ...ids, toolCalls, heldUntil: 9 });
  const calls = [{ phase: "check", model: "m", usage: USAGE }];
  const completed = makeEvent("CheckCompleted", {
    ...{ ...ids, generation: "live", step: 1, objection: "No.", calls, costUsd: 0.25 },
    outcome: "objected",
  });
  const resolved = makeEvent("ProposalResolved", {
    ...{ ...ids, reason: "objected", changed: true, heldMs: 40, usage: USAGE, costUsd: 0.4 },
    resolution: "redone",
  });
  const delivered = makeEvent("ReminderDelivered", { ...ids, reviewId: "p", text: "No.", objection: true });
  const events = [observed("a", 1), proposed, completed, resolved, acted("a", 1, "second"), delivered];
  const checks = () => readChecks(database, { runId: "a", generation: "live" }, 1, 9);

  test("is paid for once, and counts as no step, verdict or reminder, however its events arrive", async () => {
    const repeated = [...events, reviewed("a", 1), ...events];
    const interleaved = await projected(repeated, [
      [2, 1],
      [1, 1],
      [0, 3],
      [1, 1],
      [0, 2],
    ]);
    expect(differences(interleaved, await projected(repeated))).toEqual([]);
    expect(await readRun(database, "a")).toMatchObject({
      ...{ steps: 1, reminded: 1, inputTokens: 14, costUsd: 0.5, memoryTokens: 20, memoryCostUsd: 0.35 },
    });
    expect(await checks()).toMatchObject([{ step: 1, toolCalls, held: true, changed: true, heldMs: 40 }]);
    expect(await readWholeRun(database, "a", "live")).toMatchObject({
      reminders: [{ reviewId: "r1" }],
      checks: [{ objection: "No.", deliveredTo: "s1" }],
    });
  });

  test("is in the fleet's figures, and its rows go with its run", async () => {
    const digest = await projected([...events, makeEvent("RunForgotten", { runId: "a", at: 9 })]);
    expect(await readActivity(database, 1, 60, 1)).toMatchObject([
      {
        checks: 1,
        objections: 1,
        changedCalls: 1,
        held: 1,
        heldMs: 40,
        delivered: 0,
        reminded: 0,
        agentTokens: 20,
      },
    ]);
    expect(Object.keys(RUN_TABLES).filter((table) => digest.tables[table].size > 0)).toEqual([]);
  });

  test("is listed before it has an answer, and an import's shows the step's own action", async () => {
    await projected([observed("a", 1), proposed]);
    expect(await checks()).toMatchObject([{ outcome: null, held: true, resolution: null }]);
    await projected([observed("a", 1), acted("a", 1, "recorded"), completed]);
    expect(await checks()).toMatchObject([{ outcome: "objected", held: false, text: "recorded" }]);
  });
});

test("waits for the disk with an operator's order, which a crash of Postgres must not undo, and not with steps", async () => {
  const commitModeFor = async (event: OnbookEvent) => {
    await projected([]);
    let modes: unknown[] = [];
    const watched: Database = {
      ...database,
      transaction: (work) =>
        database.transaction(async (sql) => {
          const result = await work(sql);
          modes = await sql.query("show synchronous_commit");
          return result;
        }),
    };
    await project(watched, 0, [{ topic: topicOf(event), from: 0, next: 1, records: [{ event, offset: 0 }] }]);
    return modes;
  };
  for (const type of ["RunStopped", "RunResumed", "RunForgotten"] as const)
    expect(await commitModeFor(makeEvent(type, { runId: "a", at: 1 }))).toEqual([
      { synchronous_commit: "on" },
    ]);
  expect(await commitModeFor(observed("a", 1))).toEqual([{ synchronous_commit: "off" }]);
});
