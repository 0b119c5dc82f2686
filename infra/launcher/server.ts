import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { OnbookError } from "@onbook/service";
import { requireFree } from "./ports.ts";
import { type Account, cleanEnvironment } from "./programs.ts";

export interface Recipe {
  name: string;
  /** The working folder, which also takes the server's log. */
  folder: string;
  command: string[];
  /** The port for clients, then any others. */
  ports: [number, ...number[]];
  account?: Account | undefined;
  /** Asks for an orderly shutdown. */
  stopSignal: NodeJS.Signals;
  /** Ends it at once, together with whatever it started. */
  abortSignal: NodeJS.Signals;
  isReady(): Promise<boolean>;
}

const START_LIMIT_MS = 180_000;
const STOP_LIMIT_MS = 20_000;

// The server takes the shell's pid. Beside it a watcher reads a pipe from this process: a line dismisses it, while
// the end of the pipe means that this process died, by `kill -9` perhaps, and the server must not outlive it.
const WATCHED = 'signal=$1; shift; (read -r _ <&3 || kill -s "$signal" $$) & exec "$@"';

/** One real server as a local process. It always comes back on the same port, with the same data. */
export class Server {
  readonly name: string;
  readonly port: number;
  readonly log: string;
  readonly #recipe: Recipe;
  #running: { child: ChildProcess; ended: Promise<void> } | null = null;

  constructor(recipe: Recipe) {
    this.#recipe = recipe;
    this.name = recipe.name;
    this.port = recipe.ports[0];
    this.log = join(recipe.folder, "server.log");
  }

  /** The server's own pid, not a wrapper's. Null while it is down. */
  get pid(): number | null {
    return this.#running?.child.pid ?? null;
  }

  /** Resolves when the process and all of its children are gone. */
  async ended(): Promise<void> {
    await this.#running?.ended;
  }

  /** Starts it if it is down, and waits until it answers. */
  async start(signal?: AbortSignal): Promise<void> {
    if (!this.#running) await requireFree(this.name, this.#recipe.ports);
    signal?.throwIfAborted();
    this.#running ??= this.#spawn();
    const deadline = Date.now() + START_LIMIT_MS;
    while (!(await this.#recipe.isReady())) {
      if (!this.#running) throw new OnbookError(`${this.name} ended while starting. See ${this.log}.`);
      if (Date.now() > deadline) {
        await this.#end(this.#recipe.abortSignal);
        throw new OnbookError(`${this.name} did not answer in ${START_LIMIT_MS / 1000} s. See ${this.log}.`);
      }
      await sleep(100, undefined, { signal });
    }
  }

  /** Shuts it down in good order, and by force if that takes too long. */
  async stop(): Promise<void> {
    const force = setTimeout(() => void this.#end(this.#recipe.abortSignal), STOP_LIMIT_MS);
    await this.#end(this.#recipe.stopSignal);
    clearTimeout(force);
  }

  /** `kill -9`. */
  async kill(): Promise<void> {
    await this.#end("SIGKILL");
  }

  async #end(signal: NodeJS.Signals): Promise<void> {
    this.#running?.child.kill(signal);
    await this.ended();
  }

  #spawn(): { child: ChildProcess; ended: Promise<void> } {
    const { folder, command, account, abortSignal } = this.#recipe;
    const log = openSync(this.log, "a");
    const child = spawn("/bin/sh", ["-c", WATCHED, "sh", abortSignal.slice("SIG".length), ...command], {
      ...account,
      cwd: folder,
      env: cleanEnvironment(),
      stdio: ["ignore", log, log, "pipe"],
      // Out of the terminal's process group, so that Ctrl-C reaches only the launcher, which stops servers in order.
      detached: true,
    });
    closeSync(log);
    const leash = child.stdio[3] as Duplex;
    leash.on("error", () => leash.destroy()).resume();
    child.once("exit", () => leash.end("\n"));
    // Every descendant inherits the pipe, so "close" also waits for Postgres's back ends, which would block a restart.
    const ended = new Promise<void>((resolve) => {
      const settle = (): void => {
        if (this.#running?.child === child) this.#running = null;
        resolve();
      };
      child.once("close", settle).once("error", settle);
    });
    return { child, ended };
  }
}
