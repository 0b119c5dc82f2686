import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Stack } from "@onbook/infra";
import { type Log, openKafkaLog } from "@onbook/log";
import { TOPICS } from "@onbook/schemas";
import { createContext } from "@onbook/service";
import { type Database, openPostgres, readOffsets, schemaFor, shortfall } from "@onbook/store";
import { command } from "../../../infra/build.ts";

export interface Ground {
  addresses: Stack["addresses"];
  servers: Record<string, number>;
  /** The share of the full workload, for a quick look. */
  size: number;
  /** A folder for CPU profiles of Onbook's processes. */
  profile?: string;
}

const NOWHERE = "http://127.0.0.1:1";
const ENV = {
  NODE_ENV: "production",
  KAFKAJS_NO_PARTITIONER_WARNING: "1",
  ONBOOK_ANTHROPIC_UPSTREAM: NOWHERE,
  ONBOOK_OPENAI_UPSTREAM: NOWHERE,
  ONBOOK_GEMINI_UPSTREAM: NOWHERE,
  ...Object.fromEntries(
    ["GATEWAY", "COACH", "PROJECTOR", "CONSOLE"].map((name) => [`ONBOOK_${name}_PORT`, "0"]),
  ),
};
const PATIENCE_MS = 300_000;
export const beside = (name: string): string => join(import.meta.dirname, name);

export async function until(what: string, holds: () => unknown, everyMs = 100): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(everyMs);
  }
}

/** A program other than Node. It must end when its standard input does. */
export interface Program {
  path: string;
  env: Record<string, string>;
}

/** A process in a clean environment, by default of Node. It ends if this one does. */
export class Child {
  readonly process: ChildProcess;
  readonly exited: Promise<unknown>;
  readonly pid: number;
  output = "";
  url = "";

  constructor(args: string[], program?: Program) {
    this.process = program
      ? spawn(program.path, args, { env: program.env, cwd: tmpdir(), stdio: ["pipe", "pipe", "inherit"] })
      : spawn(process.execPath, ["--expose-gc", "--import", beside("leash.mjs"), ...args], {
          env: ENV,
          cwd: tmpdir(),
          stdio: ["ignore", "pipe", "inherit", "ipc"],
        });
    this.pid = this.process.pid as number;
    this.process.stdout?.on("data", (text) => (this.output += text));
    this.exited = once(this.process, "exit").then(([code]) => code);
  }

  /** Waits for a line of its output, whose first group is its URL. */
  async announces(line: RegExp): Promise<this> {
    await until(`${line}`, () => line.test(this.output) || this.process.exitCode !== null, 20);
    if (!line.test(this.output)) throw new Error(`${this.process.spawnargs.join(" ")} ended: ${this.output}`);
    this.url = line.exec(this.output)?.[1] ?? "";
    return this;
  }

  /** The sum of the series that start with this. */
  async metric(name: string): Promise<number> {
    const lines = (await (await fetch(`${this.url}/metrics`)).text()).split("\n");
    return lines.reduce(
      (total, line) => total + (line.startsWith(name) ? Number(line.split(" ").at(-1)) : 0),
      0,
    );
  }

  /** What is left after a full garbage collection. */
  async heapMb(): Promise<number> {
    this.process.send("heap");
    return (await once(this.process, "message"))[0] / 2 ** 20;
  }

  async stop(): Promise<void> {
    this.process.kill();
    await this.exited;
  }
}

/** One benchmark's own topics, tables and processes. */
export class Rig {
  readonly prefix = `bench_${randomBytes(4).toString("hex")}`;
  readonly #data = mkdtempSync(join(tmpdir(), "onbook-bench-"));
  /** Node's flags for the Onbook processes that are started from now on. */
  nodeFlags: string[] = [];
  readonly #teardown: (() => unknown)[] = [];

  constructor(
    readonly ground: Ground,
    readonly partitions = 4,
  ) {}

  /** A part of the workload, at the size asked for. */
  sized(full: number): number {
    return Math.ceil(full * this.ground.size);
  }

  /** The processes that take part in everything, with these. */
  pids(children: Record<string, Child>): Record<string, number> {
    const own = Object.entries(children).map(([name, { pid }]) => [name, pid]);
    return { ...Object.fromEntries(own), ...this.ground.servers, driver: process.pid };
  }

  defer(step: () => unknown): void {
    this.#teardown.push(step);
  }

  node(args: string[]): Child {
    const child = new Child(args);
    this.defer(() => child.stop());
    return child;
  }

  standIn(role: string, ...args: string[]): Promise<Child> {
    const script = ["--import", import.meta.resolve("tsx"), beside("stand-ins.ts")];
    return this.node([...script, role, ...args]).announces(/^ready (\S*)\n/m);
  }

  onbook(name: string, ...args: string[]): Child {
    const flags = { ...this.ground.addresses, prefix: this.prefix, partitions: this.partitions };
    return this.#command(name, { ...flags, ...(name === "gateway" && { data: this.#data }) }, args);
  }

  /** Embedded `onbook up` on an empty folder, once it has said that it is up. Its URL is the gateway's. */
  embedded(...args: string[]): Promise<Child> {
    const data = mkdtempSync(join(this.#data, "embedded-"));
    return this.#command("up", { data }, args).announces(/^gateway +(http:\/\/\S+)\s/m);
  }

  #command(name: string, own: object, args: string[]): Child {
    const { profile } = this.ground;
    const flags = { ...own, "log-level": "warn" };
    return this.node([
      ...this.nodeFlags,
      ...(profile ? ["--cpu-prof", `--cpu-prof-dir=${profile}`, `--cpu-prof-name=${name}.cpuprofile`] : []),
      ...[command, name, ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`), ...args],
    ]);
  }

  service(name: string, ...args: string[]): Promise<Child> {
    return this.onbook(name, ...args).announces(new RegExp(`^${name} +(http://\\S+)\\s`, "m"));
  }

  async open(): Promise<{ log: Log; database: Database; projected(): Promise<void> }> {
    const { prefix, partitions, ground } = this;
    const context = createContext("warn");
    const log = await openKafkaLog({ ...ground.addresses, prefix, partitions }, context);
    this.defer(() => log.close());
    const database = await openPostgres(ground.addresses.database, schemaFor(prefix), context);
    this.defer(() => database.close());
    // Its tables would otherwise be vacuumed during the next benchmark.
    this.defer(() => database.script(`drop schema ${database.schema} cascade`));
    const projected = async (): Promise<void> => {
      const ends = Object.fromEntries(
        await Promise.all(TOPICS.map(async (topic) => [topic, await log.ends(topic)])),
      );
      await until("the projector", async () => shortfall(await readOffsets(database), ends) === 0);
    };
    return { log, database, projected };
  }

  async stop(): Promise<void> {
    for (const step of this.#teardown.splice(0).reverse()) await step();
    rmSync(this.#data, { recursive: true, force: true });
  }
}
