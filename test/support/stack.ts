import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject, onTestFinished, vi } from "vitest";
import { command } from "../../infra/build.ts";
import { sealTables } from "../../services/cli/src/serve/seal.ts";
import { freshPrefix, services } from "./services.ts";

export type Mode = "embedded" | "kafka";
export const MODES: Mode[] = services ? ["embedded", "kafka"] : ["embedded"];

/** Nothing listens here, so a call that a test did not expect goes nowhere. */
const NOWHERE = "http://127.0.0.1:1";
export const ENV = {
  PATH: process.env.PATH ?? "",
  ONBOOK_ANTHROPIC_UPSTREAM: NOWHERE,
  ONBOOK_OPENAI_UPSTREAM: NOWHERE,
  ONBOOK_GEMINI_UPSTREAM: NOWHERE,
  ONBOOK_URL: NOWHERE,
  ...Object.fromEntries(
    ["GATEWAY", "CONSOLE", "COACH", "PROJECTOR", "ANALYTICS"].map((name) => [`ONBOOK_${name}_PORT`, "0"]),
  ),
};

/** On a machine that other tests keep busy, the embedded tables' one connection can miss the usual deadline. */
export const PATIENT = { ONBOOK_LEDGER_DEADLINE: "20s" };

/** Retries `check` until it stops throwing. */
export function eventually<T>(check: () => T | Promise<T>, timeout = 50_000): Promise<T> {
  return vi.waitFor(check, { timeout, interval: 100 });
}

/** `args`, after those of the flag and value pairs in `defaults` that it does not give itself. */
export function withDefaults(defaults: string[], args: string[]): string[] {
  return [...defaults.filter((_, index) => !args.includes(defaults[index - (index % 2)] as string)), ...args];
}

/**
 * A test's process ends before optimising its code has paid off, and other tests keep the other cores busy. These
 * spare it a sixth of its CPU time. The package's tests, the fault trial and the benchmarks run Node as users do.
 */
const SHORT_LIVED = ["--no-opt", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering", "--single-threaded-gc"];

/** The built command, in a clean environment. */
export class Onbook {
  readonly child: ChildProcess;
  readonly exited: Promise<number | null>;
  stdout = "";
  stderr = "";

  constructor(args: string[], env: Record<string, string> = {}) {
    this.child = spawn(process.execPath, [...SHORT_LIVED, command, ...args], {
      env: { ...ENV, ...env },
      cwd: tmpdir(),
    });
    this.child.stdout?.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    this.child.stderr?.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.exited = once(this.child, "close").then(([code]) => code);
  }

  /** The address on the start-up line of a service. */
  async urlOf(service: string): Promise<string> {
    const line = new RegExp(`^${service} +(http://\\S+)\\s`, "m");
    const gone = () => this.child.exitCode !== null || this.child.signalCode !== null;
    await vi.waitUntil(() => line.test(this.stdout) || gone(), { timeout: 110_000, interval: 50 });
    const url = line.exec(this.stdout)?.[1];
    if (!url) throw new Error(`onbook ended before its ${service} started:\n${this.stdout}${this.stderr}`);
    return url;
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}

/** Runs a command to its end. */
export async function onbook(
  args: string[],
  options: { env?: Record<string, string>; input?: string | Buffer } = {},
) {
  const running = new Onbook(args, options.env);
  running.child.stdin?.on("error", () => {}).end(options.input);
  const code = await running.exited;
  return { code, stdout: running.stdout, stderr: running.stderr };
}

/** A data folder and, on Kafka, a prefix, with the processes started on them. Call `stop` when done. */
export class Stack {
  readonly data = mkdtempSync(join(tmpdir(), "onbook-"));
  readonly prefix = freshPrefix();
  /** Those of the latest `up`, or of the latest single service. */
  url = "";
  gatewayUrl = "";
  readonly #started: Onbook[] = [];

  constructor(readonly mode: Mode) {
    if (mode !== "embedded") return;
    cpSync(inject("emptyTables"), join(this.data, "tables"), { recursive: true });
    sealTables(join(this.data, "tables"));
  }

  /** A stack that stops when the current test ends. */
  static forTest(mode: Mode): Stack {
    const stack = new Stack(mode);
    onTestFinished(() => stack.stop());
    return stack;
  }

  /** `--kafka` and the rest, or nothing when embedded. */
  get addresses(): string[] {
    if (this.mode === "embedded" || !services) return [];
    const { kafka, registry, database } = services;
    return ["--kafka", kafka, "--registry", registry, "--database", database, "--prefix", this.prefix];
  }

  /** Starts `up` or one service, and waits until it serves. A flag in `args` replaces the stack's own. */
  async start(service: string, args: string[] = [], env: Record<string, string> = {}): Promise<Onbook> {
    const data = service === "up" || service === "gateway" ? ["--data", this.data] : [];
    const flags = withDefaults([...data, ...this.addresses], args);
    const running = new Onbook([service, ...flags], { ...(this.mode === "embedded" && PATIENT), ...env });
    this.#started.push(running);
    const url = await running.urlOf(service === "up" ? "console" : service);
    if (service === "up" || service === "console") this.url = url;
    if (service === "up" || service === "gateway") this.gatewayUrl = await running.urlOf("gateway");
    return running;
  }

  /** Runs a command against the console, and throws unless it succeeds. */
  async cli(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await onbook([...args, "--url", this.url]);
    if (code !== 0) throw new Error(`onbook ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  /** GETs from the console's API, or POSTs `body`. */
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever the API answers
  async api(path: string, body?: unknown): Promise<any> {
    const post = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${this.url}/api${path}`, body === undefined ? {} : post);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }

  /** Publishes events, and waits until every step of their runs has its verdict in the tables. */
  async publish(events: { runId: string }[]): Promise<void> {
    const { offsets } = await this.api("/events", { events });
    await this.settled([...new Set(events.map((event) => event.runId))], offsets);
  }

  settled(runs: string[], offsets: number[] = []): Promise<void> {
    return eventually(async () => {
      const progress = await this.api("/progress", { runs, offsets });
      const unsettled = progress.runs.filter((run: { settled: boolean }) => !run.settled);
      if (!progress.projected || unsettled.length > 0)
        throw new Error(`Not settled: ${JSON.stringify(unsettled)}`);
    });
  }

  async stop(): Promise<void> {
    await Promise.all(this.#started.map((running) => running.stop("SIGKILL")));
    rmSync(this.data, { recursive: true, force: true });
  }
}
