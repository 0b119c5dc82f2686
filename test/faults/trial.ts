import { execFile } from "node:child_process";
import { setMaxListeners } from "node:events";
import { launch, type Stack } from "@onbook/infra";
import { openKafkaLog } from "@onbook/log";
import { TOPICS } from "@onbook/schemas";
import { createContext } from "@onbook/service";
import { openPostgres, readOffsets, type Sql, schemaFor, shortfall } from "@onbook/store";
import { command } from "../../infra/build.ts";
import { endsOf } from "../../services/projector/src/ends.ts";
import type { History, Limits, Tables } from "./history.ts";
import { type Load, work } from "./load.ts";
import { startActionModel, startCoachingModel } from "./models.ts";
import { Nemesis, type World } from "./nemesis.ts";
import type { Planned } from "./plan.ts";
import { Member, type Role } from "./processes.ts";
import { readLog } from "./segments.ts";
import { watchCpu } from "./starvation.ts";
import { until, Witness } from "./witness.ts";

const PARTITIONS = 4;
const RECOVERY_LIMIT_MS = 120_000;

export interface Trial extends Load {
  waves: Planned[][];
  brokers: 1 | 3;
  limits: Limits;
  /** Calm after each wave, in which reminders flow again. */
  calmMs: number;
  /** Takes the spools and the services' output. */
  folder: string;
  /**
   * Gives each service a session of its own. Linux shares CPUs out by session, so on a busy machine they would else
   * starve together. They then miss Ctrl-C, and the caller must leave through `process.exit`.
   */
  detached?: boolean;
  report(line: string): void;
}

/** Runs agents and faults on Kafka, a registry and Postgres of its own, and returns what happened. It judges nothing. */
export async function runTrial(trial: Trial): Promise<History> {
  const closers: (() => unknown)[] = [];
  try {
    const stack = await launch({ brokers: trial.brokers, quickStart: true, report: trial.report });
    closers.push(() => stack.stop());
    return await record(trial, stack, (close) => closers.push(close));
  } finally {
    for (const close of closers.reverse()) await close();
  }
}

async function record(trial: Trial, stack: Stack, defer: (close: () => unknown) => void): Promise<History> {
  const { seed, limits, folder, detached = false, report } = trial;
  const history = emptyHistory(limits);
  const context = createContext("silent");
  const log = await openKafkaLog({ ...stack.addresses, partitions: PARTITIONS }, context);
  defer(() => log.close());
  const database = await openPostgres(stack.addresses.database, schemaFor(undefined), context);
  defer(() => database.close());
  const provider = await startActionModel(seed, history.calls, (call) => world.stall?.(call));
  defer(() => provider.stop());
  const model = await startCoachingModel(seed, () => world.affliction);
  defer(() => model.close());

  const place = { folder, detached, history, env: environment(stack, provider.url, model.url, limits) };
  const hired: Member[] = [];
  defer(() => Promise.all(hired.map((member) => member.end("SIGKILL"))));
  const hire = (role: Role): Member => {
    const member = new Member(role, `${role}-${hired.filter((it) => it.role === role).length + 1}`, place);
    for (const list of [hired, world.members]) list.push(member);
    return member;
  };
  const world: World = {
    stack,
    partitions: PARTITIONS,
    members: [],
    hire,
    affliction: null,
    stall: null,
    history,
  };
  const roles: Role[] = ["gateway", "coach", "projector"];
  await Promise.all([...roles, ...roles].map((role) => hire(role).start()));
  const all = (role: Role): Member[] => world.members.filter((member) => member.role === role);
  defer(watchCpu(() => all("gateway"), history));

  const witness = new Witness(log, history.consumed);
  await witness.start();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  defer(() => stopping.abort());
  for (const gateway of all("gateway")) void gateway.watchBlindness(stopping.signal);
  const working = work(trial, all("gateway"), log, history, stopping.signal);
  const recovery = async (): Promise<number | null> => {
    const since = Date.now();
    const recovered = await until(RECOVERY_LIMIT_MS, () => witness.judgesStepsAfter(since));
    const tookMs = Date.now() - since;
    await until(
      RECOVERY_LIMIT_MS,
      () => !recovered || witness.judgesStepsAfter(since + tookMs + trial.calmMs),
    );
    return recovered ? tookMs : null;
  };

  if ((await recovery()) === null) throw new Error(`No verdicts came before any fault. See ${folder}.`);
  const nemesis = new Nemesis(world);
  for (const faults of trial.waves) {
    const [from, kinds] = [Date.now(), faults.map(({ kind }) => kind)];
    await nemesis.wave(faults);
    const wave = { kinds, from, to: Date.now(), recoveryMs: await recovery() };
    history.waves.push(wave);
    report(`${kinds.join(", ")}: healed in ${wave.to - from} ms, verdicts again after ${wave.recoveryMs} ms`);
    if (wave.recoveryMs === null) break;
  }

  // Whatever has not settled in time is the checker's to find.
  stopping.abort();
  await working;
  await until(RECOVERY_LIMIT_MS, () => areSpoolsEmpty(all("gateway")));
  await Promise.all(all("gateway").map((member) => member.end("SIGTERM")));
  const isProjected = async (): Promise<boolean> =>
    shortfall(await readOffsets(database), await endsOf(log)) === 0;
  await until(RECOVERY_LIMIT_MS, async () => (await isProjected()) && (await isAllReviewed(database)));
  await Promise.all(all("coach").map((member) => member.end("SIGTERM")));
  await until(RECOVERY_LIMIT_MS, async () => (await isProjected()) && (await witness.hasReadAll()));
  await Promise.all(all("projector").map((member) => member.end("SIGTERM")));

  const [records, tables, rebuilt] = await Promise.all([
    readLog(stack, TOPICS, PARTITIONS),
    readTables(database),
    verify(place.env),
  ]);
  return { ...history, log: records, tables, rebuilt };
}

function emptyHistory(limits: Limits): History {
  return {
    ...{ limits, faults: [], waves: [], exits: [], calls: [], imported: [], commands: [] },
    ...{ log: [], consumed: [], withoutLedger: [], stalls: [], queued: [] },
    tables: { steps: [], reviews: [], mutations: [] },
    rebuilt: { rows: 0, differences: [] },
  };
}

function environment(
  { addresses }: Stack,
  upstream: string,
  memory: string,
  limits: Limits,
): Record<string, string> {
  const settings = {
    ...addresses,
    ...{ gateway_port: 0, coach_port: 0, projector_port: 0, url: "http://127.0.0.1:1" },
    ...{
      anthropic_upstream: upstream,
      openai_upstream: upstream,
      gemini_upstream: upstream,
      memory_url: memory,
    },
    ...{ wait_deadline: `${limits.waitMs}ms`, ledger_deadline: `${limits.ledgerMs}ms` },
    ...{ memory_model: "anthropic:scripted", every: 2, review_deadline: "5s" },
    ...{ daily_tokens: 1e12, tokens_per_minute: 1e10 },
  };
  const variables = Object.entries(settings).map(([key, value]) => [
    `ONBOOK_${key.toUpperCase()}`,
    `${value}`,
  ]);
  return { ANTHROPIC_API_KEY: "dummy", ...Object.fromEntries(variables) };
}

async function areSpoolsEmpty(gateways: Member[]): Promise<boolean> {
  const counts = await Promise.all(gateways.map((gateway) => gateway.metric("spool_events")));
  return counts.every((count) => count === 0);
}

async function isAllReviewed(sql: Sql): Promise<boolean> {
  const waiting = await sql.query(
    `select from runs r where observed > coalesce((select max(last_step) from reviews where run_id = r.id), 0)
     union all select from proposals p where not exists (select from checks where run_id = p.run_id and id = p.id)
     union all select from commands c where not exists (select from mutations where run_id = c.run_id and cause_id = c.id)`,
  );
  return waiting.length === 0;
}

async function readTables(sql: Sql): Promise<Tables> {
  const at = "round(extract(epoch from at) * 1000)::float8 as at";
  return {
    steps: await sql.query(`select run_id as "runId", number, id from steps`),
    reviews: await sql.query(`select id, ${at} from reviews`),
    mutations: await sql.query(`select run_id as "runId", sequence, ${at} from mutations`),
  };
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
