import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gatewaySettings, startGateway } from "@onbook/gateway";
import { type Log, openEmbeddedLog } from "@onbook/log";
import { startProjector } from "@onbook/projector";
import {
  type EventOf,
  type EventType,
  makeEvent,
  type OnbookEvent,
  type StepObserved,
} from "@onbook/schemas";
import { accessSettings, createContext } from "@onbook/service";
import { type Database, openPglite, openPostgres, schemaFor } from "@onbook/store";
import { afterAll, onTestFinished, vi } from "vitest";
import { type Script, startProvider } from "../support/provider/index.ts";
import { freshPrefix, services } from "../support/services.ts";

export const until = <R>(check: () => R | Promise<R>) => vi.waitFor(check, { timeout: 40_000, interval: 10 });
export const never = new Promise<never>(() => {});
export const quiet = () => createContext("silent");
export const freshRun = () => ({ "x-onbook-run": randomUUID() });

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "onbook-gateway-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Real Postgres where there is one. */
export function openTables(prefix = freshPrefix()) {
  return services ? openPostgres(services.database, schemaFor(prefix), quiet()) : openPglite();
}

export async function provide(script?: Script) {
  const provider = await startProvider(script);
  onTestFinished(() => provider.stop());
  return provider;
}

type Connections = { log: Log | Promise<Log>; database: Database | Promise<Database> };

/** A gateway in this process, with every upstream at `upstream`. It is stopped when the test ends. */
export async function gatewayTo(
  upstream: string,
  connections: Connections,
  given: Record<string, unknown> = {},
) {
  const input = {
    gatewayPort: 0,
    anthropicUpstream: upstream,
    openaiUpstream: upstream,
    geminiUpstream: upstream,
    ledgerDeadline: "20s",
    ...given,
  };
  const data = (given.data as string) ?? scratch();
  const gateway = await startGateway(
    { ...gatewaySettings.parse(input), ...accessSettings.parse(input), data },
    { log: Promise.resolve(connections.log), database: Promise.resolve(connections.database) },
    quiet(),
  );
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= gateway.stop());
  onTestFinished(stop);
  const metric = async (name: string) => {
    const lines = (await (await fetch(`${gateway.url}/metrics`)).text()).split("\n");
    return Number(lines.find((line) => line.startsWith(`onbook_gateway_${name} `))?.split(" ")[1] ?? 0);
  };
  return { url: gateway.url, data, stop, metric };
}

/**
 * A log, tables and a projector for one test file. The test plays the coach: a step whose observation holds
 * `REMIND(text)` is reminded of that text, one that holds `SLOW` gets no verdict, and any other is met with silence.
 * Likewise a proposal that holds `OBJECT(text)` gets that objection.
 */
export async function openRig() {
  const log = await openEmbeddedLog({ path: ":memory:", partitions: 1 }, quiet());
  const database = await openTables();
  const projector = await startProjector({ log, database }, quiet());
  const events: OnbookEvent[] = [];
  const all = <T extends EventType>(type: T, runId?: string) =>
    events.filter((event): event is EventOf<T> => event.type === type && (!runId || event.runId === runId));

  const judge = ({ runId, stepId }: StepObserved, reminder: string | null) => {
    const owner = all("RunStarted", runId)[0]?.owner ?? null;
    const verdict = reminder ? "reminded" : "silent";
    const draft = { runId, at: Date.now(), reviewId: randomUUID(), stepIds: [stepId], reminder, owner };
    return log.publish([makeEvent("VerdictIssued", { ...draft, verdict })]);
  };
  const answer = ({ runId, stepId, checkId }: EventOf<"ActionProposed">, objection: string | null) => {
    const owner = all("RunStarted", runId)[0]?.owner ?? null;
    const draft = { runId, at: Date.now(), stepId, checkId, objection, owner };
    return log.publish([
      makeEvent("CheckAnswered", { ...draft, outcome: objection ? "objected" : "silent" }),
    ]);
  };
  const answerInText = async (proposal: EventOf<"ActionProposed">) => {
    const text = proposal.text + proposal.toolCalls.map((call) => call.arguments).join();
    if (!text.includes("SLOW")) await answer(proposal, /OBJECT\((.*?)\)/.exec(text)?.[1] ?? null);
  };
  await log.consume({
    topics: ["agent.steps", "agent.deliveries"],
    from: "earliest",
    async onBatch({ records }) {
      for (const { event } of records) {
        events.push(event);
        if (event.type === "ActionProposed") await answerInText(event);
        if (event.type !== "StepObserved") continue;
        const text = event.observation.map((part) => part.text).join();
        const isRepeat =
          all("StepObserved", event.runId).filter((it) => it.stepId === event.stepId).length > 1;
        if (!isRepeat && !text.includes("SLOW")) await judge(event, /REMIND\((.*)\)/.exec(text)?.[1] ?? null);
      }
    },
  });
  afterAll(async () => {
    await projector.stop();
    await Promise.all([log.close(), database.close()]);
  });

  return {
    log,
    database,
    all,
    judge,
    answer,
    /** A provider and a gateway that holds each call for its verdict. */
    async given(script?: Script, settings: Record<string, unknown> = {}) {
      events.length = 0;
      const provider = await provide(script);
      const another = (more: Record<string, unknown> = {}, connections: Partial<Connections> = {}) =>
        gatewayTo(provider.url, { log, database, ...connections }, { wait: "always", ...settings, ...more });
      return { provider, another, gateway: await another() };
    },
    /** Stops the gateways and waits until all that they published has been read. */
    async settle(...gateways: { stop(): Promise<void> }[]) {
      for (const gateway of gateways) await gateway.stop();
      const runId = randomUUID();
      await log.publish([
        makeEvent("RunForgotten", { runId, at: 0 }),
        makeEvent("ReminderExpired", { runId, at: 0, reviewId: runId, reason: "mark" }),
      ]);
      await until(() => {
        if (events.filter((event) => event.runId === runId).length < 2)
          throw new Error("The log is not read yet.");
      });
      events.splice(0, events.length, ...events.filter((event) => event.runId !== runId));
    },
  };
}
