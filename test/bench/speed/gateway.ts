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
const LAST_BYTES = 195_000;
const TIMED_BYTES = [80_000, 120_000];
const CONNECTIONS = 32;
const WARM_UP_ROUNDS = 3;
const LATENCY_ROUNDS = 30;
const LOAD_ROUNDS = 3;
const REMINDED_EVERY = 25;

class Subject {
  readonly latencies: number[] = [];
  readonly load = new Usage();
  readonly totals = { calls: 0, bytes: 0 };
  loadCalls = 0;

  constructor(
    readonly name: string,
    readonly route: Route,
    readonly proxy: Record<string, Child> = {},
    readonly remind?: (runId: string) => void,
  ) {}

  /** One agent from its task to its last call. Returns the times of its calls of about 100 KB. */
  async run(name: string): Promise<number[]> {
    const agent = new Agent(name, this.route);
    const times: number[] = [];
    for (let bytes = agent.bytes; bytes < LAST_BYTES; bytes = agent.bytes) {
      const { took } = await agent.call();
      if (bytes > TIMED_BYTES[0] && bytes < TIMED_BYTES[1]) times.push(took);
      if (agent.steps % REMINDED_EVERY === 5) this.remind?.(name);
      this.totals.calls++;
      this.totals.bytes += bytes;
    }
    await agent.close();
    return times;
  }

  async crowd(name: string): Promise<void> {
    await Promise.all(Array.from({ length: CONNECTIONS }, (_, index) => this.run(`${name}-${index}`)));
    // What Onbook has not published yet is part of the work.
    const { proxy } = this.proxy;
    if (this.remind)
      await until("the spool", async () => (await proxy.metric("onbook_gateway_spool_events")) === 0, 5);
  }
}

/** Onbook's gateway beside Portkey's and a bare pipe, in turns. The driver stands in for the coach. */
export async function gateway(rig: Rig): Promise<Target[]> {
  const { log, database } = await rig.open();
  const provider = await rig.standIn("provider");
  const [pipe, portkey, onbook] = await Promise.all([
    rig.standIn("pipe", provider.url),
    startPortkey(rig),
    rig.service("gateway", "--openai-upstream", provider.url, "--wait", "never"),
  ]);
  const remind = (runId: string): void => {
    const verdict = { verdict: "reminded" as const, reminder: "The same test has now failed three times." };
    void log.publish([
      makeEvent("VerdictIssued", { runId, at: Date.now(), reviewId: randomUUID(), ...verdict }),
    ]);
  };
  const subjects = [
    new Subject("no proxy", provider),
    new Subject("bare pipe", pipe, { proxy: pipe }),
    new Subject("Portkey", { url: portkey.url, headers: portkeyHeaders(provider.url) }, { proxy: portkey }),
    new Subject("Onbook", onbook, { proxy: onbook }, remind),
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

  const [direct, , peer, ours] = subjects;
  await checkLog(log, onbook, ours.totals.calls);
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
  const [{ bytes }] = await database.query<{ bytes: number }>(
    "select pg_total_relation_size('replies') as bytes",
  );
  printTable([{ "bytes a step in the table of replies": bytes / ours.totals.calls }]);
  return [
    atMost(0.5, "gateway: added median ms at 100 KB", added(ours), added(peer)),
    atLeast(2.5, "gateway: requests a second", rate(ours), rate(peer)),
  ];
}

async function checkLog(log: Log, onbook: Child, calls: number): Promise<void> {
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
  const delivered = await onbook.metric('onbook_gateway_reminders_total{outcome="delivered"}');
  assert.ok(delivered > calls / REMINDED_EVERY / 2, "reminders were delivered");
  console.log(`All ${calls} steps are in the log, and ${delivered} reminders were delivered and put back.`);
}
