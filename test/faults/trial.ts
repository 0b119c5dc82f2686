import { execFile } from "node:child_process";
import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { command } from "../../infra/build.ts";
import { lackingIn } from "./check/exercised.ts";
import { emptyHistory, type History, type Limits, type Setup } from "./history.ts";
import { type Load, operate, work } from "./load/load.ts";
import { startActionModel, startCoachingModel } from "./load/models.ts";
import { Operator } from "./load/operator.ts";
import { searchFor } from "./load/scenes.ts";
import type { Stage } from "./load/stage.ts";
import { TEAMS, tokenSettings } from "./load/tokens.ts";
import type { World } from "./nemesis/blow.ts";
import { Nemesis } from "./nemesis/nemesis.ts";
import { alone, type PlannedWave } from "./plan.ts";
import { embeddedSite } from "./rig/embedded-site.ts";
import { Fleet } from "./rig/fleet.ts";
import { kafkaSite } from "./rig/kafka-site.ts";
import { watchCpu } from "./rig/starvation.ts";
import { until } from "./rig/until.ts";
import { Witness } from "./rig/witness.ts";

const RECOVERY_LIMIT_MS = 120_000;

export interface Trial extends Load {
  setup: Setup;
  seed: number;
  brokers: 1 | 3;
  waves: Iterable<PlannedWave>;
  /** No further wave begins after this many faults, or after this long. */
  most?: { faults: number; ms: number };
  /** The built `onbook` of an earlier release, which the services run until they are upgraded. */
  release?: string;
  limits: Limits;
  /** Calm after each wave, in which reminders flow again. */
  calmMs: number;
  /** Takes the data folder and the services' output. */
  folder: string;
  /**
   * Gives each service a session of its own. Linux shares CPUs out by session, so on a busy machine they would else
   * starve together. They then miss Ctrl-C, and the caller must leave through `process.exit`.
   */
  detached?: boolean;
  report(line: string): void;
}

type Defer = (close: () => unknown) => void;

/** Runs agents and faults on services of its own, and returns what happened. It judges nothing. */
export async function runTrial(trial: Trial): Promise<History> {
  const closers: (() => unknown)[] = [];
  const defer: Defer = (close) => closers.push(close);
  try {
    const { world, env } = await setUp(trial, defer);
    const witness = await loadAndStrike(trial, world, defer);
    await settle(world, witness);
    return await collect(world, env);
  } finally {
    for (const close of closers.reverse()) await close();
  }
}

const teamsOf = ({ setup }: Trial): Stage["teams"] => (setup === "upgrade" ? [null] : TEAMS);

async function setUp(trial: Trial, defer: Defer): Promise<{ world: World; env: Record<string, string> }> {
  const { setup, seed, limits, folder, detached = false } = trial;
  const history = emptyHistory(setup, limits);
  const data = join(folder, "data");
  const site = await (setup === "embedded" ? embeddedSite(data) : kafkaSite(trial.brokers, trial.report));
  defer(() => site.close());
  const provider = await startActionModel(seed, history.calls, (call) => world.stall?.(call));
  defer(() => provider.stop());
  const model = await startCoachingModel(seed, () => world.affliction);
  defer(() => model.close());

  const settings = {
    ...{ data, url: "http://127.0.0.1:1", ...tokenSettings(teamsOf(trial)) },
    ...{ gateway_port: 0, coach_port: 0, projector_port: 0, console_port: 0, analytics_port: 0 },
    ...{ anthropic_upstream: provider.url, openai_upstream: provider.url, gemini_upstream: provider.url },
    ...{ wait_deadline: `${limits.waitMs}ms`, ledger_deadline: `${limits.ledgerMs}ms` },
    ...{ memory_model: "anthropic:scripted", memory_url: model.url, every: 2, review_deadline: "5s" },
    ...{ daily_tokens: 1e12, tokens_per_minute: 1e10, ...site.settings },
  };
  const variables = Object.entries(settings).map(([key, value]) => [
    `ONBOOK_${key.toUpperCase()}`,
    `${value}`,
  ]);
  const env = { ANTHROPIC_API_KEY: "dummy", ...Object.fromEntries(variables) };
  const fleet = new Fleet(trial.release ?? command, { folder, detached, history, env });
  defer(() => fleet.kill());
  const world: World = { site, fleet, history, affliction: null, stall: null };
  for (const role of site.roles) fleet.hire(role);
  // Services that all register the schemas at once can outwait their deadline on a busy machine.
  if (setup === "kafka") await site.openLog();
  if (setup === "upgrade") await fleet.all("projector")[0]?.start();
  await Promise.all(fleet.members.map((member) => member.start()));
  defer(watchCpu(() => fleet.gateways, history));
  return { world, env };
}

async function loadAndStrike(trial: Trial, world: World, defer: Defer): Promise<Witness> {
  const { site, fleet, history } = world;
  const stopping = new AbortController();
  const stopped = stopping.signal;
  setMaxListeners(0, stopped);
  defer(() => stopping.abort());
  for (const gateway of fleet.gateways) void gateway.watchBlindness(stopped);
  const stage: Stage = {
    ...{ seed: trial.seed, teams: teamsOf(trial), site, fleet, history, stopped },
    operator: new Operator(fleet, history, stopped),
    rest: (ms) => sleep(ms, true, { signal: stopped }).catch(() => false),
  };
  // The witness is of this release, so in an upgrade it must not be the first to touch the topics or the tables.
  let witness: Promise<Witness> | undefined;
  const watch = (): Promise<Witness> =>
    (witness ??= site.openLog().then((log) => new Witness(log, history.consumed).start()));
  if (!trial.release) await watch();

  const working = [work(stage, trial), !trial.release && operate(stage)];
  const isReminded = (): boolean =>
    history.calls.filter((call) => call.upstream?.reminders.length).length >= 5;
  if (!(await until(RECOVERY_LIMIT_MS, isReminded)))
    throw new Error(`No reminders came before any fault. See ${trial.folder}.`);

  const nemesis = new Nemesis(world);
  const strike = async (lanes: PlannedWave, most?: number): Promise<boolean> => {
    const [from, before] = [Date.now(), history.faults.length];
    await nemesis.wave(lanes, most);
    const kinds = history.faults.slice(before).map(({ kind }) => kind);
    const [to, recoveryMs] = [Date.now(), await recover(world, await watch())];
    history.waves.push({ kinds, from, to, recoveryMs });
    trial.report(`${kinds.join(", ")}: healed in ${to - from} ms, verdicts again after ${recoveryMs} ms`);
    await sleep(trial.calmMs);
    return recoveryMs !== null;
  };
  const { faults = Number.POSITIVE_INFINITY, ms = Number.POSITIVE_INFINITY } = trial.most ?? {};
  const endsAt = Date.now() + ms;
  let isSound = true;
  for (const lanes of trial.waves) {
    isSound = await strike(lanes, faults - history.faults.length);
    if (!isSound || history.faults.length >= faults || Date.now() > endsAt) break;
  }

  // No trial ends before every check has something to work on, which on a busy machine takes longer.
  if (trial.release) working.push(operate(stage));
  let said = "";
  const isEnough = async (): Promise<boolean> => {
    const lacking = lackingIn({ ...history, log: await site.readLog() });
    const missing = lacking.map(({ what }) => what).join(", ");
    if (missing && missing !== said) trial.report(`Going on, as there are no ${missing}`);
    said = missing;
    const fault = lacking.find((it) => it.fault)?.fault;
    if (fault) isSound = await strike(alone(fault));
    return lacking.length === 0 || !isSound;
  };
  if (isSound) await until(2 * RECOVERY_LIMIT_MS, isEnough, 1000);
  stopping.abort();
  await Promise.all(working);
  return watch();
}

/** How long it takes until every partition has a verdict for a new step, and the tables hold it. */
async function recover({ site }: World, witness: Witness): Promise<number | null> {
  const since = Date.now();
  if (!(await until(RECOVERY_LIMIT_MS, () => witness.judgesStepsAfter(since)))) return null;
  const ends = await witness.ends();
  const isProjected = await until(RECOVERY_LIMIT_MS, () => site.hasProjected(ends).catch(() => false));
  return isProjected ? Date.now() - since : null;
}

/** Lets the services finish, and stops them. Whatever has not settled in time is the checker's to find. */
async function settle({ site, fleet }: World, witness: Witness): Promise<void> {
  const isSpoolEmpty = async (): Promise<boolean> =>
    (await Promise.all(fleet.gateways.map((gateway) => gateway.metric("spool_events")))).every(
      (it) => it === 0,
    );
  await until(RECOVERY_LIMIT_MS, isSpoolEmpty);
  await fleet.stop("gateway", "console", "analytics");
  await until(RECOVERY_LIMIT_MS, () => witness.isAllAnswered());
  await fleet.stop("coach", "up");
  // Embedded, only a start is sure to bring the tables up to the log.
  for (const up of fleet.all("up")) await up.start();
  await until(RECOVERY_LIMIT_MS, async () => site.hasProjected(await witness.ends()).catch(() => false));
  await fleet.stop("projector", "up");
  await until(RECOVERY_LIMIT_MS, () => witness.hasReadAll());
}

async function collect(world: World, env: Record<string, string>): Promise<History> {
  const { site, history } = world;
  const [log, rebuilt] = await Promise.all([site.readLog(), verify(env)]);
  for (const { agent, when } of [...history.searches])
    if (when === "when forget had returned") await searchFor(world, agent, "at the end");
  return { ...history, log, rebuilt, tables: await site.readTables() };
}

/** The command exits with 1 when it finds differences, and prints them all the same. */
function verify(env: Record<string, string>): Promise<History["rebuilt"]> {
  return new Promise((resolve, reject) => {
    const args = [command, "rebuild", "--verify", "--json"];
    execFile(process.execPath, args, { env, maxBuffer: 2 ** 28 }, (error, stdout) =>
      stdout ? resolve(JSON.parse(stdout)) : reject(error),
    );
  });
}
