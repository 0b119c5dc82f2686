import { setTimeout as sleep } from "node:timers/promises";
import type { Stack } from "@onbook/infra";
import { command } from "../../../infra/build.ts";
import type { Fault } from "../history.ts";
import type { Affliction } from "../load/models.ts";
import { searchFor } from "../load/scenes.ts";
import type { Planned, PlannedWave } from "../plan.ts";
import type { Member, Role } from "../rig/member.ts";
import { until } from "../rig/until.ts";
import { drain, drainInStream, freezeInErasure, freezeInTransaction } from "./aim.ts";
import { AIM_MS, type Blow, PATIENCE_MS, type World } from "./blow.ts";
import { outageOf } from "./servers.ts";

/** No lane begins another fault after this. The longest faults last about as long, so no lane stands idle for them. */
const WAVE_MS = 14_000;
const MODEL_HITS = 10;

/** Carries out the plan's faults and records each. */
export class Nemesis {
  /** While these last, only a gateway is started. */
  readonly #outages = new Set<Promise<unknown>>();
  #lastOutageAt = 0;
  /** Members that a fault has taken. */
  readonly #taken = new Set<Member>();
  /** Resolves once a coach has been caught. Servers are struck after that, while there are transactions to catch. */
  #caught: Promise<unknown> = Promise.resolve();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  /** Strikes at most `most` times, and resolves when every fault is healed. */
  async wave(lanes: PlannedWave, most: number = Number.POSITIVE_INFINITY): Promise<void> {
    let left = most;
    const closesAt = Date.now() + WAVE_MS;
    await Promise.all(
      lanes.map(async (lane) => {
        for (const planned of lane) {
          if (left-- <= 0) return;
          await this.#carryOut(planned);
          if (Date.now() > closesAt) return;
        }
      }),
    );
  }

  async #carryOut(planned: Planned): Promise<void> {
    const { kind, afterMs, holdMs } = planned;
    const isOutage = /^(?:broker|postgres|registry)/.test(kind);
    if (kind !== "coach-kill" && kind !== "coach-zombie") await sleep(afterMs);
    if (isOutage) await this.#caught;
    const { strike, heal, ...aimed } = await this.#blowOf(planned);
    const fault: Fault = { kind, ...aimed, from: Date.now(), to: Number.MAX_SAFE_INTEGER };
    this.#world.history.faults.push(fault);
    const struck = Promise.resolve(strike());
    const over = struck.then(() => Promise.all([sleep(holdMs), isOutage && this.#outlastCall()])).then(heal);
    // Members that are upgraded in one wave have all ended before any starts again.
    if (isOutage || kind.endsWith("upgrade")) {
      const outage = isOutage ? over : struck;
      this.#outages.add(outage);
      await outage.finally(() => this.#outages.delete(outage));
    }
    await over;
    for (const member of this.#taken) if (member.name === fault.target) this.#taken.delete(member);
    fault.to = Date.now();
  }

  /** An outage lasts until an agent has made a whole call during it, and during any that began later. */
  #outlastCall(): Promise<unknown> {
    this.#lastOutageAt = Date.now();
    const { calls } = this.#world.history;
    return until(PATIENCE_MS, () => calls.some(({ from, replyId }) => replyId && from > this.#lastOutageAt));
  }

  async #blowOf(planned: Planned): Promise<Blow> {
    const [subject] = planned.kind.split("-");
    if (subject === "model") return this.#afflict(planned);
    if (subject === "broker" || subject === "postgres" || subject === "registry")
      return outageOf(this.#world.site.stack as Stack, planned);
    if (planned.kind === "coach-add" || planned.kind === "coach-remove") return this.#resize(planned);
    const member = this.#take(subject === "erasure" ? "up" : (subject as Role), planned.choice);
    return subject === "erasure" ? this.#cutErasure(member, planned) : this.#strikeMember(member, planned);
  }

  #afflict({ kind, choice }: Planned): Blow {
    const world = this.#world;
    // A total failure opens the coaches' breakers, which then stay open for 30 s.
    const affliction = { kind, percent: choice % 4 === 0 ? 100 : 30, hits: 0 } as Affliction;
    return {
      target: `${affliction.percent}% of calls`,
      strike: () => Object.assign(world, { affliction }),
      // No review runs while the broker is down, so the fault stays until it has met some.
      heal: async () => {
        await Promise.all(this.#outages);
        await until(AIM_MS / 2, () => affliction.hits >= MODEL_HITS);
        world.affliction = null;
      },
    };
  }

  #resize({ kind, choice }: Planned): Blow {
    const { fleet } = this.#world;
    if (kind === "coach-add") {
      const coach = fleet.hire("coach");
      this.#taken.add(coach);
      return { target: coach.name, strike: () => this.#start(coach), heal: () => {} };
    }
    const coach = this.#take("coach", choice);
    // Adding and removing come in either order, and the fleet never falls below two.
    const isNeeded = fleet.all("coach").length <= 2;
    fleet.members.splice(fleet.members.indexOf(coach), 1);
    const heal = async (): Promise<void> => {
      const spare = fleet.hire("coach");
      this.#taken.add(spare);
      await this.#start(spare);
      this.#taken.delete(spare);
    };
    return { target: coach.name, strike: () => coach.end("SIGTERM"), heal: () => isNeeded && heal() };
  }

  async #strikeMember(member: Member, { kind, choice }: Planned): Promise<Blow> {
    const world = this.#world;
    const target = member.name;
    if (kind === "coach-kill" || kind === "coach-zombie") {
      this.#caught = freezeInTransaction(world.site.stack as Stack, member);
      await this.#caught;
    }
    if (/zombie|freeze/.test(kind))
      return { target, strike: () => member.signal("SIGSTOP"), heal: () => member.signal("SIGCONT") };
    const strike = (): Promise<void> => {
      if (kind.includes("kill")) return member.end("SIGKILL");
      return world.fleet.gateways.includes(member) ? drainInStream(world, member) : member.end("SIGTERM");
    };
    const heal = async (): Promise<void> => {
      if (kind.endsWith("upgrade")) member.command = command;
      const starting = this.#start(member);
      // The second kill meets the recovery from the first.
      if (kind === "up-kill-twice") await sleep(500 + choice * 200).then(() => member.end("SIGKILL"));
      await starting;
      if (kind === "up-kill-twice") await member.start();
    };
    return { target, strike, heal };
  }

  async #cutErasure(up: Member, { kind, choice }: Planned): Promise<Blow> {
    const world = this.#world;
    const erasing = await freezeInErasure(world, up, choice * 120);
    const aimed = { target: up.name, erasing };
    if (kind === "erasure-freeze") return { ...aimed, strike: () => {}, heal: () => up.signal("SIGCONT") };
    const strike = (): Promise<void> => {
      if (kind === "erasure-kill") return up.end("SIGKILL");
      up.signal("SIGCONT");
      return drain(world, up);
    };
    const heal = async (): Promise<void> => {
      await up.start();
      for (const runId of erasing) await searchFor(world, runId, "after a restart");
    };
    return { ...aimed, strike, heal };
  }

  #take(role: Role, choice: number): Member {
    const free = this.#world.fleet.all(role).filter((member) => !this.#taken.has(member));
    const member = free[choice % free.length] as Member;
    this.#taken.add(member);
    return member;
  }

  /** A gateway has to start in an outage too. The others would only refuse to, at a cost in CPU. */
  #start(member: Member): Promise<void> {
    return member.start(async () => {
      while (member.role !== "gateway" && this.#outages.size > 0) await sleep(100);
    });
  }
}
