import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Server, Stack } from "@onbook/infra";
import { KafkaClient } from "../../packages/log/src/kafka/client.ts";
import type { Call, History } from "./history.ts";
import type { Affliction } from "./models.ts";
import type { FaultKind, Planned } from "./plan.ts";
import type { Member, Role } from "./processes.ts";
import { nextWrite, openTransactions } from "./segments.ts";
import { until } from "./witness.ts";

/** How long a process is stalked for the worst moment. After that it is struck wherever it is. */
const AIM_MS = 60_000;
/** A transaction that stays open this long is the frozen coach's, and its commit is not on its way. */
const STUCK_MS = 3000;
/** How long streams go on after their gateway's SIGTERM. */
const STREAM_MS = 1000;

const MODEL_HITS = 20;
const MODEL_FAULT_MS = 40_000;

export interface World {
  stack: Stack;
  partitions: number;
  members: Member[];
  hire(role: Role): Member;
  affliction: Affliction | null;
  /** Keeps a stream open at the provider. */
  stall: ((call: Call) => Promise<unknown> | undefined) | null;
  history: Pick<History, "faults" | "calls">;
}

interface Blow {
  target: string;
  strike(): Promise<unknown> | unknown;
  heal(): Promise<unknown> | unknown;
}

/** Carries out the plan's faults and records each. */
export class Nemesis {
  readonly #outages = new Set<Promise<unknown>>();
  /** Members that a fault of this wave has taken. */
  readonly #taken = new Set<Member>();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  /** Resolves when every fault is healed. A coach is caught first, while there are still transactions to catch. */
  async wave(faults: Planned[]): Promise<void> {
    this.#taken.clear();
    const blows = new Map<Planned, Blow>();
    for (const fault of faults) blows.set(fault, await this.#blowOf(fault));
    const aimed = faults.find(({ kind }) => kind === "coach-kill" || kind === "coach-zombie");
    const victim = this.#world.members.find(({ name }) => aimed && name === blows.get(aimed)?.target);
    if (victim) await this.#freezeInTransaction(victim);
    await Promise.all(
      [...blows].map(async ([fault, { target, strike, heal }]) => {
        if (fault !== aimed) await sleep(fault.afterMs);
        const record = { kind: fault.kind, target, from: Date.now(), to: Number.MAX_SAFE_INTEGER };
        this.#world.history.faults.push(record);
        const over = (async () => {
          await strike();
          await sleep(fault.holdMs);
          await heal();
        })();
        if (/^(?:broker|postgres|registry)/.test(fault.kind)) this.#outages.add(over);
        await over;
        this.#outages.delete(over);
        record.to = Date.now();
      }),
    );
  }

  async #blowOf({ kind, choice }: Planned): Promise<Blow> {
    const world = this.#world;
    switch (kind) {
      case "model-hang":
      case "model-429":
      case "model-nonsense": {
        // A total failure opens the coaches' breakers, which then stay open for 30 s.
        const affliction = { kind, percent: choice % 4 === 0 ? 100 : 30, hits: 0 };
        return {
          target: `${affliction.percent}% of calls`,
          strike: () => Object.assign(world, { affliction }),
          // No review runs while the broker or Postgres is down, so the fault stays until it has met some.
          heal: async () => {
            const deadline = Date.now() + MODEL_FAULT_MS;
            while (affliction.hits < MODEL_HITS && Date.now() < deadline) await sleep(100);
            world.affliction = null;
          },
        };
      }
      case "broker-kill":
      case "broker-stop":
      case "broker-freeze":
        return outageOf(await this.#leaderOf(choice % world.partitions), kind);
      case "postgres-kill":
      case "postgres-stop":
      case "postgres-freeze":
        return outageOf(world.stack.postgres, kind);
      case "registry-kill":
      case "registry-stop":
        return outageOf(world.stack.registry, kind);
      case "coach-add": {
        const coach = world.hire("coach");
        this.#taken.add(coach);
        return { target: coach.name, strike: () => this.#start(coach), heal: () => {} };
      }
      case "coach-remove": {
        const coach = this.#take("coach", choice);
        // Adding and removing come in either order, and the fleet never falls below two.
        const isNeeded = world.members.filter(({ role }) => role === "coach").length <= 2;
        world.members.splice(world.members.indexOf(coach), 1);
        const heal = (): unknown => isNeeded && this.#start(world.hire("coach"));
        return { target: coach.name, strike: () => coach.end("SIGTERM"), heal };
      }
      case "coach-zombie":
      case "projector-zombie": {
        const member = this.#take(kind.split("-")[0] as Role, choice);
        return {
          target: member.name,
          strike: () => member.signal("SIGSTOP"),
          heal: () => member.signal("SIGCONT"),
        };
      }
      default: {
        const member = this.#take(kind.split("-")[0] as Role, choice);
        const strike = (): Promise<void> =>
          kind === "gateway-stop"
            ? this.#drain(member)
            : member.end(kind.endsWith("kill") ? "SIGKILL" : "SIGTERM");
        return { target: member.name, strike, heal: () => this.#start(member) };
      }
    }
  }

  #take(role: Role, choice: number): Member {
    const free = this.#world.members.filter((member) => member.role === role && !this.#taken.has(member));
    const member = free[choice % free.length] as Member;
    this.#taken.add(member);
    return member;
  }

  /** A gateway has to start in an outage too. The others would only refuse to, at a cost in CPU. */
  async #start(member: Member): Promise<void> {
    if (member.role !== "gateway") await Promise.all(this.#outages);
    await member.start();
  }

  /** As a load balancer does it: no new calls, and the signal once those already sent have arrived. */
  async #drain(gateway: Member): Promise<void> {
    const world = this.#world;
    const signalled = new EventEmitter().setMaxListeners(0);
    world.stall = (call) => (call.gateway === gateway.name ? once(signalled, "past") : undefined);
    await until(AIM_MS, () => signalled.listenerCount("past") > 0);
    gateway.url = null;
    const isOnItsWay = (call: Call): boolean => call.gateway === gateway.name && !call.to && !call.upstream;
    await until(AIM_MS, () => !world.history.calls.some(isOnItsWay));
    const ended = gateway.end("SIGTERM");
    await sleep(STREAM_MS);
    world.stall = null;
    signalled.emit("past");
    await ended;
  }

  /** Leaves the coach frozen, if it can with records written and their transaction not ended. */
  async #freezeInTransaction(coach: Member): Promise<void> {
    const { stack, partitions } = this.#world;
    const open = (): string[] => openTransactions(stack, "agent.reminders", partitions);
    for (const deadline = Date.now() + AIM_MS; ; coach.signal("SIGCONT")) {
      // The broker has the records before the coach hears so, and only then does it commit.
      await nextWrite(stack, "agent.reminders", partitions, deadline - Date.now());
      coach.signal("SIGSTOP");
      const seen = open();
      const ends = await until(STUCK_MS, () => !open().some((name) => seen.includes(name)));
      if (!ends || Date.now() > deadline) return;
    }
  }

  async #leaderOf(partition: number): Promise<Server> {
    const { brokers, addresses } = this.#world.stack;
    const asking = new AbortController();
    try {
      const client = new KafkaClient({ kafka: addresses.kafka, partitions: this.#world.partitions });
      const cluster = client.open(asking.signal).cluster();
      await cluster.connect();
      await cluster.addMultipleTargetTopics(["agent.steps"]);
      const [node] = Object.keys(cluster.findLeaderForPartitions("agent.steps", [partition]));
      return brokers[Number(node) - 1] as Server;
    } finally {
      asking.abort();
    }
  }
}

function outageOf(server: Server, kind: FaultKind): Blow {
  if (kind.endsWith("freeze")) return freezeOf(server);
  const strike = (): Promise<void> => (kind.endsWith("kill") ? server.kill() : server.stop());
  return { target: server.name, strike, heal: () => server.start() };
}

/** Connections stay open and get no answer, as when a network fails. */
function freezeOf({ name, pid }: Server): Blow {
  const frozen: number[] = [];
  const freeze = (id: number): unknown => signal(id, "SIGSTOP") && frozen.push(id);
  const heal = (): void => {
    process.off("exit", heal);
    for (const id of frozen.splice(0)) signal(id, "SIGCONT");
  };
  const strike = (): void => {
    // A frozen server would not hear that the trial has ended.
    process.once("exit", heal);
    freeze(pid as number);
    // Postgres has a process for each connection.
    for (const child of execFileSync("pgrep", ["-P", `${pid}`], { encoding: "utf8" }).match(/\d+/g) ?? [])
      freeze(Number(child));
  };
  return { target: name, strike, heal };
}

/** False if the process has just ended. */
function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
