import type { Log } from "@onbook/log";
import { FLEET, type Mode, type ModeSwitched, modeFor, type OnbookEvent, switchKey } from "@onbook/schemas";
import { readModes, readTeamModes, type Sql } from "@onbook/store";
import type { Core } from "./core.ts";
import { Replica } from "./replica.ts";

const POLL_MS = 1000;

/** The switches in force, each with its `switchKey`. */
type Switches = [string, Mode][];

async function readSwitches(sql: Sql, held: Switches): Promise<Switches> {
  const [switches, teams] = await Promise.all([readModes(sql), readTeamModes(sql)]);
  for (const { team, label, mode } of teams) switches.set(switchKey(team, label), mode);
  const rows = [...switches].sort();
  return JSON.stringify(rows) === JSON.stringify(held) ? held : rows;
}

/** The mode switches. */
export class Modes {
  /** Resolves once the tables or the log have given the switches. */
  readonly known: Promise<void>;
  readonly #core: Core;
  readonly #replica: Replica<Switches, ModeSwitched>;
  readonly #startedAt: number;
  /** Runs that were spooled before the switches were known, and turned out to be off. */
  readonly #offRuns = new Set<string>();
  #switches = new Map<string, Mode | null>();
  #knownAt = Number.POSITIVE_INFINITY;

  constructor(core: Core, log: Promise<Log>) {
    this.#core = core;
    this.#startedAt = core.context.now();
    this.#replica = new Replica<Switches, ModeSwitched>(core, {
      name: "modes",
      pollMs: POLL_MS,
      empty: [],
      isSaved: true,
      read: readSwitches,
      fallback: { log, isOrder: (event) => event.type === "ModeSwitched", key: FLEET },
      onChange: (rows, later) => {
        this.#switches = new Map(rows);
        for (const { team, label, mode } of later) this.#switches.set(switchKey(team, label ?? ""), mode);
      },
    });
    this.known = this.#replica.known.then(() => {
      this.#knownAt = core.context.now();
    });
  }

  async of(labels: Record<string, string>, owner: string | null): Promise<Mode> {
    await this.#replica.firstLook;
    return modeFor(this.#switches, labels, this.#core.teams.teamOf(owner));
  }

  /** Whether an event was spooled while the switches were unknown, for a run that is off. Ask in spool order. */
  isRecordedInError(event: OnbookEvent): boolean {
    if (event.at < this.#startedAt || event.at > this.#knownAt) return false;
    if (
      event.type === "RunStarted" &&
      modeFor(this.#switches, event.labels, this.#core.teams.teamOf(event.owner)) === "off"
    ) {
      this.#offRuns.add(event.runId);
      this.#core.runs.remove(event.runId);
    }
    return this.#offRuns.has(event.runId);
  }

  stop(): Promise<void> {
    return this.#replica.stop();
  }
}
