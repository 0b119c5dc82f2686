import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { command } from "../../infra/build.ts";
import type { Exit, History } from "./history.ts";

export type Role = "gateway" | "coach" | "projector";

/** Past the gateway's drain deadline. A process that takes longer to stop is killed, and the checker is told. */
const STOP_LIMIT_MS = 40_000;
const START_ATTEMPTS = 30;

export interface Workplace {
  folder: string;
  env: Record<string, string>;
  detached: boolean;
  history: Pick<History, "exits" | "withoutLedger">;
}

/** One service of the built command, which can be ended and started again under its name. */
export class Member {
  /** Null unless it takes calls. */
  url: string | null = null;
  #life: { child: ChildProcess; ended: Promise<unknown>; order: Pick<Exit, "sent" | "sentAt"> } | null = null;
  readonly #place: Workplace;

  constructor(
    readonly role: Role,
    readonly name: string,
    place: Workplace,
  ) {
    this.#place = place;
  }

  get pid(): number | null {
    return this.#life?.child.pid ?? null;
  }

  /** Tries again as a supervisor would, because a coach or a projector does not start during an outage. */
  async start(): Promise<void> {
    for (let attempt = 1; !this.#life && !(await this.#spawn()); attempt++) {
      if (attempt === START_ATTEMPTS)
        throw new Error(`${this.name} does not start. See ${this.#place.folder}.`);
      await sleep(1000);
    }
  }

  /** One of a gateway's metrics. Null unless it answers. */
  async metric(name: string): Promise<number | null> {
    if (!this.url) return null;
    const page = await fetch(`${this.url}/metrics`)
      .then((reply) => reply.text())
      .catch(() => "");
    const value = new RegExp(`^onbook_gateway_${name} (\\d+)$`, "m").exec(page)?.[1];
    return value ? Number(value) : null;
  }

  /** A gateway that starts without the database says nothing of it, but counts its failures. */
  async watchBlindness(stopped: AbortSignal): Promise<void> {
    for (let [seen, pid, from] = [0, this.pid, Date.now()]; !stopped.aborted; await sleep(500)) {
      const [askedAt, asked] = [Date.now(), this.pid];
      if (asked !== pid) [seen, pid, from] = [0, asked, askedAt];
      const failures = await this.metric("ledger_failures_total");
      if (failures === null) continue;
      if (failures > seen)
        this.#place.history.withoutLedger.push({ gateway: this.name, from, to: Date.now() });
      [seen, from] = [failures, askedAt];
    }
  }

  signal(signal: "SIGSTOP" | "SIGCONT"): void {
    this.#life?.child.kill(signal);
  }

  async end(signal: "SIGKILL" | "SIGTERM"): Promise<void> {
    const life = this.#life;
    if (!life) return;
    this.url = null;
    life.order = { sent: signal, sentAt: Date.now() };
    life.child.kill(signal);
    const force = setTimeout(() => life.child.kill("SIGKILL"), STOP_LIMIT_MS);
    await life.ended;
    clearTimeout(force);
  }

  #spawn(): Promise<boolean> {
    const { role, name } = this;
    const { folder, env, detached, history } = this.#place;
    const child = spawn(process.execPath, [command, role], { env, detached, cwd: folder, stdio: "pipe" });
    const life = { child, ended: once(child, "close"), order: { sent: null, sentAt: null } };
    this.#life = life;
    const orphaned = (): unknown => child.kill("SIGKILL");
    process.once("exit", orphaned);
    const said: string[] = [];
    let wasServing = false;
    return new Promise((resolve) => {
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          said.push(line);
          appendFileSync(join(folder, "services.log"), `${new Date().toISOString()} ${name} ${line}\n`);
          if (line.includes("cannot use the database"))
            history.withoutLedger.push({ gateway: name, from: JSON.parse(line).time, to: Date.now() });
          const url = new RegExp(`^${role} +(http://\\S+)`).exec(line)?.[1];
          if (!url) return;
          [this.url, wasServing] = [url, true];
          resolve(true);
        });
      }
      child.once("close", (code) => {
        process.off("exit", orphaned);
        const lastWords = said.slice(-12).join(" ").slice(-600);
        history.exits.push({ name, at: Date.now(), ...life.order, code, wasServing, lastWords });
        [this.url, this.#life] = [null, null];
        resolve(false);
      });
    });
  }
}
