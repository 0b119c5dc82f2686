import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { accepts, HOST } from "../../../infra/launcher/ports.ts";
import type { Exit, History } from "../history.ts";
import { until } from "./until.ts";

export type Role = "gateway" | "coach" | "projector" | "console" | "analytics" | "up";

/** Past the gateway's drain deadline. A process that takes longer to stop is killed, and the checker is told. */
const STOP_LIMIT_MS = 40_000;
const START_ATTEMPTS = 30;

export interface Workplace {
  folder: string;
  env: Record<string, string>;
  detached: boolean;
  history: Pick<History, "exits" | "withoutLedger">;
}

interface Life {
  child: ChildProcess;
  ended: Promise<unknown>;
  order: Pick<Exit, "sent" | "sentAt">;
}

/** One service of the built command, which can be ended and started again under its name. */
export class Member {
  /** Where agents and operators reach it. Each is null unless it takes their calls. */
  url: string | null = null;
  consoleUrl: string | null = null;
  #life: Life | null = null;
  readonly #place: Workplace;

  constructor(
    readonly role: Role,
    readonly name: string,
    /** The built `onbook` that its next start runs. */
    public command: string,
    place: Workplace,
  ) {
    this.#place = place;
  }

  get pid(): number | null {
    return this.#life?.child.pid ?? null;
  }

  /** Whether it has been sent a signal to end, or has ended. */
  get isEnding(): boolean {
    return this.#life?.order.sent !== null;
  }

  /** Tries again as a supervisor would, because only a gateway starts during an outage. */
  async start(beforeEach: () => unknown = () => {}): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      await beforeEach();
      if (this.#life || (await this.#spawn())) return;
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
    [this.url, this.consoleUrl] = [null, null];
    life.order = { sent: signal, sentAt: Date.now() };
    life.child.kill(signal);
    const force = setTimeout(() => life.child.kill("SIGKILL"), STOP_LIMIT_MS);
    await life.ended;
    clearTimeout(force);
  }

  #spawn(): Promise<boolean> {
    const { role, name, command } = this;
    const { folder, env, detached, history } = this.#place;
    const child = spawn(process.execPath, [command, role], { env, detached, cwd: folder, stdio: "pipe" });
    const life: Life = { child, ended: once(child, "close"), order: { sent: null, sentAt: null } };
    this.#life = life;
    if (role === "up") void this.#serveEarly(life, Number(env.ONBOOK_GATEWAY_PORT));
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
          const url = new RegExp(`^${role === "up" ? "console" : role} +(http://\\S+)`).exec(line)?.[1];
          if (!url || life.order.sent) return;
          this[role === "up" || role === "console" ? "consoleUrl" : "url"] = url;
          wasServing = true;
          resolve(true);
        });
      }
      child.once("close", (code) => {
        process.off("exit", orphaned);
        const lastWords = said.slice(-12).join(" ").slice(-600);
        history.exits.push({ name, at: Date.now(), ...life.order, code, wasServing, lastWords });
        [this.url, this.consoleUrl, this.#life] = [null, null, null];
        resolve(false);
      });
    });
  }

  /** The gateway of `onbook up` serves while the tables still recover, long before its address is printed. */
  async #serveEarly(life: Life, port: number): Promise<void> {
    const isWanted = (): boolean => this.#life === life && life.order.sent === null;
    await until(Number.POSITIVE_INFINITY, async () => !isWanted() || (await accepts(port)));
    if (isWanted()) this.url = `http://${HOST}:${port}`;
  }
}
