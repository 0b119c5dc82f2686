import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { openEmbeddedLog } from "@onbook/log";
import { type MemoryAgent, memorySettings, type Review, type View } from "@onbook/memory";
import { makeEvent, type OnbookEvent, TOPICS } from "@onbook/schemas";
import { createContext } from "@onbook/service";
import {
  backlogWaitsOf,
  type Database,
  migrate,
  openPglite,
  project,
  readBank,
  readCoaches,
  readOffsets,
  shortfall,
} from "@onbook/store";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { startCoach } from "./coach.ts";
import { unreviewed } from "./land.ts";
import { unchecked } from "./land-check.ts";
import { Loader } from "./loader.ts";
import { coachSettings } from "./settings.ts";

let server: Database;
let schemas = 0;
beforeAll(async () => {
  server = await openPglite();
});
afterAll(() => server.close());

/** The coach's clock stands still. */
const NOW = Date.now();
const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 40_000, interval: 20 });
const step = (runId: string, n: number, more = {}) =>
  makeEvent("StepObserved", {
    ...{ runId, at: n, stepId: `s${n}`, previousStepId: n > 1 ? `s${n - 1}` : null, observation: [] },
    ...more,
  });
const start = (runId: string, more = {}) =>
  makeEvent("RunStarted", { runId, at: 1, task: "Do it.", origin: "api", ...more });
const last = (view: View) => view.steps.at(-1)?.number;
const SILENT: Review = {
  ...unreviewed("skipped", "", "other"),
  verdict: "silent",
  reason: null,
  reasonCode: null,
  read: true,
};
const SPEAKS: Partial<Review> = { verdict: "reminded", reminder: "Mind it." };
const saves = (entryId: string): Partial<Review> => ({
  edits: [{ type: "KnowledgeSaved", entryId, content: entryId, cites: [1], basis: "observed" }],
});

function gate() {
  let open = () => {};
  const opened = new Promise<Partial<Review>>((resolve) => (open = () => resolve({})));
  return { open, opened };
}

/** The real coach on a real log and tables, with a memory agent that the test plays. */
async function setUp(
  review: (view: View) => Partial<Review> | Promise<Partial<Review>> = () => ({}),
  { plan, check, ...flags }: Partial<Pick<MemoryAgent, "plan" | "check">> & Record<string, unknown> = {},
) {
  const context = createContext("silent");
  const log = await openEmbeddedLog({ path: ":memory:", partitions: 1 }, context);
  const database = server.beside(`coach${++schemas}`);
  await migrate(database);
  const written: OnbookEvent[] = [];
  await log.consume({
    topics: TOPICS,
    from: "earliest",
    async onBatch(batch) {
      written.push(...batch.records.map((record) => record.event));
    },
  });
  const paused = new Map<string, Promise<unknown>>();
  await log.consume({
    topics: TOPICS,
    from: "earliest",
    async onBatch(batch) {
      await paused.get(batch.topic);
      await project(database, 0, [{ ...batch, from: 0 }]);
    },
  });
  const views: View[] = [];
  const agent: MemoryAgent = {
    plan: plan ?? (() => ({ trigger: "interval" })),
    async review(view) {
      views.push(view);
      return { ...SILENT, ...(await review(view)) };
    },
    check: check ?? (async () => unchecked("skipped", "", "other")),
    checkRuleFor: () => ({ check: "auto", checkTool: [], safeTool: [] }),
    hasLessonFor: () => false,
    keepsDigest: () => false,
    digest: () => Promise.reject(new Error("it keeps none")),
    settingsFor: () => ({}),
    shrink: (view) => view.steps,
    with: () => agent,
    describe: () => [],
  };
  const settings = { ...coachSettings.parse(flags), ...memorySettings.parse({}) };
  const begin = () => {
    context.metrics.clear();
    return startCoach(settings, { log, database, env: {}, agent }, { ...context, now: () => NOW });
  };
  let coach = await begin();
  onTestFinished(() => coach.stop().then(() => log.close()));

  const ends = async () =>
    Object.fromEntries(await Promise.all(TOPICS.map(async (topic) => [topic, await log.ends(topic)])));
  const reviews = (runId: string) =>
    written.filter((event) => event.type === "ReviewCompleted").filter((event) => event.runId === runId);
  const verdicts = (runId: string) =>
    reviews(runId).map((done) => `${done.firstStep}-${done.lastStep} ${done.verdict}`);
  return {
    ...{ context, log, database, views, written, reviews, verdicts },
    /** Until the function returned is called. */
    async stopProjector(only?: string) {
      await until(async () => expect(shortfall(await readOffsets(database), await ends())).toBe(0));
      const stopped = gate();
      for (const topic of only ? [only] : TOPICS) paused.set(topic, stopped.opened);
      onTestFinished(stopped.open);
      return stopped.open;
    },
    bank: async (runId: string) =>
      (await readBank(database, runId, "live")).knowledge.map((entry) => entry.content),
    async publish(...events: OnbookEvent[]) {
      await log.publish(events);
      const end = await log.ends("agent.steps");
      await until(async () => expect((await readOffsets(database))["agent.steps"]).toEqual(end));
    },
    covered: (runId: string, n: number) => until(() => expect(reviews(runId).at(-1)?.lastStep).toBe(n)),
    async restart() {
      await coach.stop();
      coach = await begin();
    },
  };
}

test("a run that gets ahead of its review has its pending steps batched, and delays no other run", async () => {
  const slow = gate();
  const coach = await setUp((view) => (view.run.id === "a" && last(view) === 1 ? slow.opened : {}));
  await coach.publish(start("a"), step("a", 1));
  await until(() => expect(coach.views).toHaveLength(1));
  await coach.publish(step("a", 2), step("a", 3), step("a", 4), step("b", 1));
  await coach.covered("b", 1);

  slow.open();
  await coach.covered("a", 4);
  expect(coach.verdicts("a")).toEqual(["1-1 silent", "2-4 silent"]);
  expect(coach.views.at(-1)).toMatchObject({ covered: 1, steps: [1, 2, 3, 4].map((number) => ({ number })) });
  expect(coach.written).toContainEqual(
    expect.objectContaining({ type: "VerdictIssued", stepIds: ["s2", "s3", "s4"] }),
  );
});

test("an imported run is reviewed step by step, never sees a step's own action, and reaches no gateway", async () => {
  const coach = await setUp(() => SPEAKS);
  const numbers = Array.from({ length: 40 }, (_, index) => index + 1);
  const act = (n: number) =>
    makeEvent("StepActed", { runId: "a", at: n, stepId: `s${n}`, actionId: `a${n}`, text: `did ${n}` });
  await coach.publish(...numbers.flatMap((n) => [step("a", n, { imported: true }), act(n)]));
  await coach.covered("a", 40);

  expect(coach.verdicts("a")).toEqual(numbers.map((n) => `${n}-${n} reminded`));
  expect(coach.views[39].steps.map((seen) => seen.action?.text)).toEqual([
    ...numbers.slice(0, 39).map((n) => `did ${n}`),
    undefined,
  ]);
  expect(coach.views[39].reminders.map((reminder) => reminder.step)).toEqual([35, 36, 37, 38, 39]);
  expect(coach.written.filter((event) => event.type === "VerdictIssued")).toEqual([]);
});

test("a step that triggers nothing is skipped at once, and the next review reads it", async () => {
  const coach = await setUp(undefined, {
    plan: (view) => (last(view) === 2 ? { skip: "no cue" } : { trigger: "first" }),
  });
  for (const n of [1, 2, 3]) await coach.publish(step("a", n)).then(() => coach.covered("a", n));
  expect(coach.verdicts("a")).toEqual(["1-1 silent", "2-2 skipped", "3-3 silent"]);
  expect(coach.views[1]).toMatchObject({ covered: 2, read: 1 });
});

test("repeats get no second verdict, and a late step is read but prompts no reminder", async () => {
  const coach = await setUp(() => SPEAKS);
  for (const [index, n] of [1, 3, 2].entries())
    await coach.publish(step("a", n)).then(() => coach.covered("a", index + 1));
  await coach.publish(step("a", 1), step("a", 3), start("a"), step("a", 4));
  await coach.covered("a", 4);

  expect(coach.verdicts("a")).toEqual(["1-1 reminded", "2-2 reminded", "3-3 suppressed", "4-4 reminded"]);
  expect(coach.views.map((view) => view.run.task)).toEqual(["", "", "", "Do it."]);
  await until(() =>
    expect(coach.written).toContainEqual(
      expect.objectContaining({ stepIds: ["s2"], verdict: "suppressed", reminder: null }),
    ),
  );
});

test("no more reviews are in flight than allowed, live ones go first, and one that waits too long is skipped", async () => {
  const slow = gate();
  const coach = await setUp((view) => (view.run.id === "first" ? slow.opened : {}), {
    maxReviews: 1,
    maxQueueTime: "3s",
  });
  await coach.publish(step("first", 1));
  await until(() => expect(coach.views).toHaveLength(1));
  await coach.publish(step("import", 1, { imported: true }), step("unlucky", 1));
  await coach.covered("unlucky", 1);
  expect(coach.reviews("unlucky")).toMatchObject([
    { verdict: "skipped", reason: "the coach is overloaded", readThrough: 0 },
  ]);
  expect(coach.views).toHaveLength(1);

  slow.open();
  await coach.covered("import", 1);
});

test("only a live review in flight holds the offset back", async () => {
  const [live, backlog] = [gate(), gate()];
  const coach = await setUp((view) => ({ live: live.opened, import: backlog.opened })[view.run.id] ?? {});
  await coach.publish(
    step("import", 1, { imported: true }),
    step("quick", 1),
    step("live", 1),
    step("quick", 2),
  );
  await coach.covered("quick", 2);
  await until(() => expect(coach.views.map((view) => view.run.id)).toContain("import"));

  const redelivered: number[] = [];
  await coach.log.lease(
    "coach",
    () => (batch) => redelivered.push(...batch.records.map((record) => record.offset)),
  );
  await until(() => expect(redelivered).toEqual([2, 3]));
  live.open();
  backlog.open();
});

test("operators' edits wait for the review in flight, and apply once", async () => {
  const slow = gate();
  const coach = await setUp(async (view) =>
    last(view) === 1 ? { ...(await slow.opened), ...saves("own") } : SPEAKS,
  );
  const add = makeEvent("EntryAddRequested", {
    runId: "a",
    at: 1,
    commandId: "c1",
    kind: "knowledge",
    content: "told",
  });
  await coach.publish(step("a", 1));
  await until(() => expect(coach.views).toHaveLength(1));
  await coach.publish(add, add);
  slow.open();
  await until(async () => expect(await coach.bank("a")).toEqual(["own", "told"]));

  await coach.restart();
  const remove = makeEvent("EntryDeleteRequested", { runId: "a", at: 2, commandId: "c2", entryId: "own" });
  await coach.publish(add, remove, makeEvent("RunMuted", { runId: "a", at: 2, muted: true }), step("a", 2));
  await coach.covered("a", 2);
  expect(coach.views[1].bank.knowledge.map((entry) => entry.content)).toEqual(["told"]);
  expect(coach.reviews("a")[1]).toMatchObject({
    sequence: 3,
    verdict: "suppressed",
    reason: "the run is muted",
  });
});

test("a fork starts with the bank at its branch; a sub-agent, or another owner's fork, with none", async () => {
  const coach = await setUp((view) => (view.run.id === "a" ? saves(`at ${last(view)}`) : {}));
  await coach.publish(start("a"));
  for (const n of [1, 2]) await coach.publish(step("a", n)).then(() => coach.covered("a", n));
  const forkedFrom = { runId: "a", stepId: "s1" };
  const starts = {
    fork: { forkedFrom },
    child: { parentRunId: "a" },
    foreign: { forkedFrom, owner: "other" },
  };
  for (const [id, more] of Object.entries(starts)) {
    await coach.publish(start(id, more), step(id, 1)).then(() => coach.covered(id, 1));
  }
  expect(coach.views.slice(2).map((view) => view.bank.knowledge.map((entry) => entry.id))).toEqual([
    ["at 1"],
    [],
    [],
  ]);
});

test("a run that has left memory comes back as it was", async () => {
  const coach = await setUp((view) => ({ ...SPEAKS, ...saves(`at ${last(view)}`), costUsd: 0.5 }), {
    unloadAfter: "1ms",
  });
  for (const n of [1, 2, 3]) await coach.publish(step("a", n)).then(() => coach.covered("a", n));
  expect(coach.views[2]).toMatchObject({
    ...{ covered: 2, read: 2, spent: { usd: 1 }, reminders: [{ step: 1 }, { step: 2 }] },
    bank: { knowledge: [{ id: "at 1" }, { id: "at 2" }] },
    steps: [{ number: 1 }, { number: 2 }, { number: 3 }],
  });
});

test("a review that throws, or that the log would refuse, is failed and the run goes on", async () => {
  const coach = await setUp((view) => {
    if (last(view) === 1) throw new Error("broken");
    return saves(last(view) === 2 ? "x".repeat(500) : "fine");
  });
  for (const n of [1, 2, 3]) await coach.publish(step("a", n)).then(() => coach.covered("a", n));
  expect(coach.reviews("a")).toMatchObject([
    { verdict: "failed", reason: "broken" },
    { verdict: "failed", reason: expect.stringContaining("entryId"), sequence: 0 },
    { verdict: "silent", sequence: 1 },
  ]);
});

test("with the projector stopped, loaded runs and new ones still get verdicts", async () => {
  const coach = await setUp();
  await coach.publish(start("a"), step("a", 1));
  await coach.covered("a", 1);
  await coach.stopProjector();
  await coach.log.publish([start("new")]);
  for (const n of [1, 2, 3]) {
    await coach.log.publish([step("a", n + 1), step("a", n), step("new", n)]);
    await Promise.all([coach.covered("a", n + 1), coach.covered("new", n)]);
  }
  expect(coach.verdicts("a")).toEqual([1, 2, 3, 4].map((n) => `${n}-${n} silent`));
  expect(coach.views.at(-1)?.run.task).toBe("Do it.");
});

test.each([
  ["has ended", "agent.steps"],
  ["has ended", "memory.reviews"],
  ["was another coach's", "agent.steps"],
  ["was another coach's", "memory.reviews"],
  ["was another coach's", "memory.mutations"],
])("a run that %s is not loaded while the tables lack its records of %s", async (how, topic) => {
  const coach = await setUp((view) => saves(`at ${last(view)}`));
  const resume = await coach.stopProjector(topic);
  await coach.log.publish([start("a"), step("a", 1)]);
  await coach.covered("a", 1);
  if (how === "has ended")
    await coach.log.publish([makeEvent("RunEnded", { runId: "a", at: 1, reason: "done" })]);
  else await coach.restart();
  await sleep(50);
  await coach.log.publish([step("a", 2)]);
  // Time for a wrong verdict. A right one cannot come before `resume`, however long this is.
  await sleep(300);
  resume();
  await coach.covered("a", 2);
  expect(coach.verdicts("a")).toEqual(["1-1 silent", "2-2 silent"]);
  expect(coach.views[1]).toMatchObject({ run: { task: "Do it." }, bank: { knowledge: [{ id: "at 1" }] } });
});

test("a forgotten run gets no further review, whether or not it is in memory", async () => {
  const coach = await setUp();
  await coach.publish(step("a", 1)).then(() => coach.covered("a", 1));
  await coach.publish(makeEvent("RunForgotten", { runId: "a", at: 1 }), step("a", 2));
  await coach.publish(step("a", 3));
  await sleep(100);
  await coach.publish(step("b", 1)).then(() => coach.covered("b", 1));
  expect(coach.views.map((view) => view.run.id)).toEqual(["a", "b"]);
});

test("a review in flight when its run is forgotten records its cost and none of its text", async () => {
  const slow = gate();
  const coach = await setUp(() => slow.opened.then(() => ({ ...SPEAKS, ...saves("secret"), costUsd: 0.5 })));
  await coach.publish(step("a", 1));
  await until(() => expect(coach.views).toHaveLength(1));
  await coach.publish(makeEvent("RunForgotten", { runId: "a", at: 1 }), step("b", 1));
  await until(() => expect(coach.views).toHaveLength(2));
  slow.open();
  await coach.covered("a", 1);
  expect(coach.reviews("a")).toMatchObject([{ verdict: "suppressed", costUsd: 0.5 }]);
  expect(JSON.stringify(coach.written.filter(({ runId }) => runId === "a"))).not.toMatch(/secret|Mind it/);
});

test("a fork's next review sees nothing that it copied from a forgotten run", async () => {
  const coach = await setUp((view) => (view.run.id === "a" ? saves("secret") : {}));
  await coach.publish(start("a"), step("a", 1)).then(() => coach.covered("a", 1));
  await coach.publish(start("b", { forkedFrom: { runId: "a", stepId: "s1" } }), step("b", 1));
  await coach.covered("b", 1);
  expect(JSON.stringify(coach.views.at(-1))).toContain("secret");
  await coach.publish(makeEvent("CopiesForgotten", { runId: "b", at: 1 }));
  await coach.publish(step("b", 2)).then(() => coach.covered("b", 2));
  expect(JSON.stringify(coach.views.at(-1))).not.toMatch(/secret|Do it/);
});

const proposal = (runId: string, heldUntil: number | null) =>
  makeEvent("ActionProposed", { runId, at: 1, stepId: "s1", checkId: `p-${runId}`, heldUntil });
const answers = (written: OnbookEvent[]) => written.filter((event) => event.type === "CheckAnswered");

test("a check needs no review's slot, lands once across a restart, and counts in its run's spending", async () => {
  const slow = gate();
  const objects = {
    ...unchecked("skipped", "", "other"),
    outcome: "objected",
    objection: "No.",
    costUsd: 2,
  } as const;
  const coach = await setUp((view) => (last(view) === 1 ? slow.opened : {}), {
    maxReviews: 1,
    check: async () => objects,
  });
  await coach.publish(step("a", 1));
  await until(() => expect(coach.views).toHaveLength(1));
  await coach.publish(proposal("a", null));
  await until(() =>
    expect(answers(coach.written)).toMatchObject([{ outcome: "objected", objection: "No." }]),
  );

  slow.open();
  await coach.restart();
  await coach.publish(proposal("a", null), step("a", 2));
  await coach.covered("a", 2);
  expect(answers(coach.written)).toHaveLength(1);
  expect(coach.views.at(-1)).toMatchObject({ spent: { usd: 2 }, reminders: [{ step: 1, text: "No." }] });
});

test("a check is cut off when its reply is released, and one beyond the limit is skipped at once", async () => {
  const asked: string[] = [];
  const check: MemoryAgent["check"] = async (view, _proposal, signal) => {
    asked.push(view.run.id);
    await once(signal, "abort");
    return unchecked("failed", "stopped", "timeout");
  };
  const coach = await setUp(undefined, { maxReviews: 1, check });
  await coach.publish(step("a", 1), step("b", 1));
  await Promise.all([coach.covered("a", 1), coach.covered("b", 1)]);
  await coach.publish(proposal("a", NOW + 100), proposal("b", NOW + 100));
  await until(() => expect(answers(coach.written)).toHaveLength(2));
  expect(coach.written.filter((event) => event.type === "CheckCompleted")).toMatchObject([
    { runId: "b", outcome: "skipped", reasonCode: "overloaded" },
    { runId: "a", outcome: "failed", reason: "no answer before the reply was released" },
  ]);
  expect(asked).toEqual(["a"]);
});

test("a backlog that must wait says why, makes room for other runs, and goes on where it stopped", async () => {
  let isSpent = true;
  const spent = unreviewed("skipped", "the budget is spent", "run-usd");
  const coach = await setUp((view) => (isSpent && view.run.id !== "z" && last(view) === 2 ? spent : {}), {
    maxReviews: 1,
  });
  const ids = ["a", "b", "c", "z"];
  await coach.publish(...ids.flatMap((id) => [1, 2, 3].map((n) => step(id, n, { imported: true }))));
  await coach.covered("z", 3);
  await until(async () =>
    expect(backlogWaitsOf(await readCoaches(coach.database))).toEqual([
      { generation: "live", reasonCode: "run-usd", reason: "the budget is spent", runs: 3 },
    ]),
  );
  expect(coach.verdicts("a")).toEqual(["1-1 silent"]);

  isSpent = false;
  for (const id of ids) {
    await coach.covered(id, 3);
    expect(coach.verdicts(id)).toEqual([1, 2, 3].map((n) => `${n}-${n} silent`));
  }
});

test("a run that left memory long ago still waits for its records, though the loader has forgotten its id", async () => {
  const { context, log, database, publish } = await setUp();
  const lease = { partition: 0, signal: new AbortController().signal };
  const loader = new Loader({ ...context, log, database }, lease);
  await loader.readRun({ runId: "new", generation: "live" }, null, {});
  loader.unload("a", 1, Promise.resolve({}));
  for (let n = 0; n < 5000; n++) loader.unload(`other${n}`, 0, Promise.resolve({}));
  const loading = loader.readRun({ runId: "a", generation: "live" }, null, {});
  await sleep(200);
  await publish(start("a"));
  expect((await loading).snapshot.run.task).toBe("Do it.");
});

test("a fork that is loaded again does not copy its parent's bank again", async () => {
  const coach = await setUp((view) => (view.run.id === "a" ? saves("inherited") : {}));
  await coach.publish(start("a"), step("a", 1)).then(() => coach.covered("a", 1));
  await coach.publish(start("fork", { forkedFrom: { runId: "a", stepId: "s1" } }), step("fork", 1));
  await coach.covered("fork", 1);
  await coach.restart();
  await coach.publish(step("fork", 2)).then(() => coach.covered("fork", 2));
  expect(coach.reviews("fork").map((review) => review.sequence)).toEqual([1, 1]);
});

test("reviews and checks count in the day's spending before the tables show them", async () => {
  const check = async () => ({ ...unchecked("skipped", "", "other"), costUsd: 2 });
  const coach = await setUp(() => ({ costUsd: 0.5 }), { check });
  await coach.stopProjector();
  await coach.log.publish([step("a", 1), proposal("a", null)]);
  await until(async () => expect(await coach.context.metrics.metrics()).toContain("onbook_daily_usd 2.5"));
});
