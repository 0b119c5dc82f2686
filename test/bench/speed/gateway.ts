import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { Log } from "@onbook/log";
import { makeEvent } from "@onbook/schemas";
import { Agent, type Route } from "./agent.ts";
import { portkeyHeaders, startPortkey } from "./portkey.ts";
import { atLeast, atMost, median, printTable, quantile, type Target } from "./report.ts";
import { type Child, type Rig, until } from "./rig.ts";
import { printUsage, Usage } from "./usage.ts";

/** A run goes on until its requests are this large, so they are 100 KB on average. */
export const LAST_BYTES = 195_000;
export const TIMED_BYTES = [80_000, 120_000];
const CONNECTIONS = 32;
const WARM_UP_ROUNDS = 3;
const LATENCY_ROUNDS = 30;
const LOAD_ROUNDS = 3;
const REMINDED_EVERY = 25;

interface Onbook {
  remind?(runId: string): void;
  settled(): Promise<void>;
}

class Subject {
  readonly latencies: number[] = [];
  readonly load = new Usage();
  readonly totals = { calls: 0, bytes: 0 };
  loadCalls = 0;

  constructor(
    readonly name: string,
    readonly route: Route,
    readonly proxy: Record<string, Child> = {},
    readonly onbook?: Onbook,
  ) {}

  /** One agent from its task to its last call. Returns the times of its calls of about 100 KB. */
  async run(name: string): Promise<number[]> {
    const agent = new Agent(name, this.route);
    const times: number[] = [];
    for (let bytes = agent.bytes; bytes < LAST_BYTES; bytes = agent.bytes) {
      const { took } = await agent.call();
      if (bytes > TIMED_BYTES[0] && bytes < TIMED_BYTES[1]) times.push(took);
      if (agent.steps % REMINDED_EVERY === 5) this.onbook?.remind?.(name);
      this.totals.calls++;
      this.totals.bytes += bytes;
    }
    await agent.close();
    return times;
  }

  async crowd(name: string): Promise<void> {
    await Promise.all(Array.from({ length: CONNECTIONS }, (_, index) => this.run(`${name}-${index}`)));
    // What Onbook has not published yet is part of the work.
    await this.onbook?.settled();
  }
}

export const published = (gateway: Child): Promise<void> =>
  until("the spool", async () => (await gateway.metric("onbook_gateway_spool_events")) === 0, 5);

/** Onbook's gateway alone, holding nothing. The driver stands in for the coach. */
export async function gateway(rig: Rig): Promise<Target[]> {
  const { log, database } = await rig.open();
  const provider = await rig.standIn("provider");
  const proxy = await rig.service("gateway", "--openai-upstream", provider.url, "--wait", "never");
  const remind = (runId: string): void => {
    const verdict = { verdict: "reminded" as const, reminder: "The same test has now failed three times." };
    void log.publish([
      makeEvent("VerdictIssued", { runId, at: Date.now(), reviewId: randomUUID(), ...verdict }),
    ]);
  };
  const ours = new Subject("Onbook", proxy, { proxy }, { remind, settled: () => published(proxy) });
  const targets = await compare(rig, "gateway", provider, ours);
  const { calls } = ours.totals;
  await checkLog(log, proxy, calls);
  const delivered = await proxy.metric('onbook_gateway_reminders_total{outcome="delivered"}');
  assert.ok(delivered > calls / REMINDED_EVERY / 2, "reminders were delivered");
  const [{ bytes }] = await database.query<{ bytes: number }>(
    "select pg_total_relation_size('replies') as bytes",
  );
  printTable([
    {
      "steps in the log": calls,
      "reminders delivered": delivered,
      "bytes a step in the table of replies": bytes / calls,
    },
  ]);
  return targets;
}

/** The same with every default, so with a coach and a projector at work on the same cores. */
export async function defaults(rig: Rig): Promise<Target[]> {
  const { log, projected } = await rig.open();
  const provider = await rig.standIn("provider");
  const [proxy, coach, projector] = await Promise.all([
    rig.service("gateway", "--openai-upstream", provider.url),
    rig.service("coach"),
    rig.service("projector"),
  ]);
  const settled = (): Promise<void> => published(proxy).then(projected);
  const ours = new Subject("Onbook", proxy, { proxy, coach, projector }, { settled });
  const targets = await compare(rig, "defaults", provider, ours);
  await checkLog(log, proxy, ours.totals.calls);
  const [held, heard, checked] = await Promise.all(
    ["wait_seconds_count", 'wait_seconds_count{outcome="verdict"}', "checks_total"].map((name) =>
      proxy.metric(`onbook_gateway_${name}`),
    ),
  );
  assert.ok(held > 0 && heard === held, "every call that was held got its verdict");
  printTable([{ "steps in the log": ours.totals.calls, "held for a verdict": held, checked }]);
  return targets;
}

/** Beside Portkey's gateway and a bare pipe, in turns. */
async function compare(rig: Rig, title: string, provider: Child, ours: Subject): Promise<Target[]> {
  const [pipe, portkey] = await Promise.all([rig.standIn("pipe", provider.url), startPortkey(rig)]);
  const subjects = [
    new Subject("no proxy", provider),
    new Subject("bare pipe", pipe, { proxy: pipe }),
    new Subject("Portkey", { url: portkey.url, headers: portkeyHeaders(provider.url) }, { proxy: portkey }),
    ours,
  ];

  for (let round = 0; round < rig.sized(WARM_UP_ROUNDS); round++) {
    for (const subject of subjects) await subject.crowd(`warm-up-${round}`);
  }
  for (let round = 0; round < rig.sized(LATENCY_ROUNDS); round++) {
    for (const subject of subjects) subject.latencies.push(...(await subject.run(`alone-${round}`)));
  }
  for (let round = 0; round < rig.sized(LOAD_ROUNDS); round++) {
    for (const subject of subjects) {
      const before = subject.totals.calls;
      await subject.load.during(rig.pids({ ...subject.proxy, provider }), () =>
        subject.crowd(`crowd-${round}`),
      );
      subject.loadCalls += subject.totals.calls - before;
    }
  }

  const [direct, , peer] = subjects;
  const added = ({ latencies }: Subject): number => median(latencies) - median(direct.latencies);
  const rate = ({ load, loadCalls }: Subject): number => (loadCalls / load.elapsedMs) * 1000;
  printTable(
    subjects.map((subject) => ({
      through: subject.name,
      "median ms": median(subject.latencies),
      "added ms": added(subject),
      "p99 ms": quantile(subject.latencies, 0.99),
      "calls timed": subject.latencies.length,
      "requests a second": rate(subject),
      "mean KB": subject.totals.bytes / subject.totals.calls / 1000,
    })),
  );
  printUsage(
    "a request",
    subjects.slice(1).map(({ name, load, loadCalls }) => [name, load, loadCalls]),
  );
  return [
    atMost(0.25, `${title}: added median ms at 100 KB`, added(ours), added(peer)),
    atLeast(5, `${title}: requests a second`, rate(ours), rate(peer)),
  ];
}

export async function checkLog(log: Log, onbook: Child, calls: number): Promise<void> {
  const counts: Record<string, number> = {};
  const ends = await log.ends("agent.steps");
  const reached = ends.map(() => 0);
  const reading = await log.consume({
    topics: ["agent.steps"],
    from: "earliest",
    onBatch({ records, partition, next }) {
      for (const { event } of records) counts[event.type] = (counts[event.type] ?? 0) + 1;
      reached[partition] = next;
    },
  });
  await until("the log", () => ends.every((end, partition) => reached[partition] >= end));
  await reading.stop();
  assert.deepEqual([counts.StepObserved, counts.StepActed], [calls, calls], "every step is in the log");
  assert.equal(await onbook.metric("onbook_gateway_ledger_failures_total"), 0, "the ledger was in use");
}
