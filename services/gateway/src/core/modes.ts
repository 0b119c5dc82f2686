import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Log, Subscription } from "@onbook/log";
import { FLEET, type Mode, type OnbookEvent } from "@onbook/schemas";
import { keepTrying, within } from "@onbook/service";
import { readModes, readTeamModes, type Sql } from "@onbook/store";
import type { Core } from "./core.ts";
import { replaceFile } from "./replace-file.ts";

const POLL_MS = 1000;
const QUIETEST_FIRST: readonly Mode[] = ["off", "shadow", "on"];

/** A switch's key among all switches. No label begins with "=", so a team's key is never one of the fleet's. */
function keyOf(team: string | null, label: string): string {
  return team === null ? label : `=${team} ${label}`;
}

function quietest(modes: (Mode | undefined)[]): Mode | undefined {
  return QUIETEST_FIRST.find((mode) => modes.includes(mode));
}

/**
 * A label's switch overrides the general one, and of several labels' the quietest wins. The fleet's switches give one
 * mode in this way and the team's another, and again the quieter wins.
 */
function modeFor(
  switches: ReadonlyMap<string, Mode>,
  labels: Record<string, string>,
  team: string | null,
): Mode {
  const pairs = Object.entries(labels).flatMap(([key, value]) =>
    /^[^=]/.test(key) ? `${key}=${value}` : [],
  );
  const setBy = (who: string | null): Mode | undefined =>
    quietest(pairs.map((label) => switches.get(keyOf(who, label)))) ?? switches.get(keyOf(who, ""));
  return quietest([setBy(null), setBy(team)]) ?? "on";
}

async function readSwitches(sql: Sql): Promise<Map<string, Mode>> {
  const [switches, teams] = await Promise.all([readModes(sql), readTeamModes(sql)]);
  for (const { team, label, mode } of teams) switches.set(keyOf(team, label), mode);
  return switches;
}

/**
 * The mode switches, polled from the tables. A gateway that starts without the database reads them from the log
 * instead. Retention may have removed old switches there, so it begins with the copy that it last saved.
 */
export class Modes {
  /** Resolves once the tables or the log have given the switches. */
  readonly known: Promise<void>;
  readonly #core: Core;
  readonly #file: string;
  /** What the first calls wait for. */
  readonly #firstLook: Promise<void>;
  readonly #startedAt: number;
  /** Runs that were spooled before the switches were known, and turned out to be off. */
  readonly #offRuns = new Set<string>();
  #switches = new Map<string, Mode>();
  #saved = "[]";
  #knownAt = Number.POSITIVE_INFINITY;
  #resolveKnown = (): void => {};
  #hasTables = false;
  #subscription: Subscription | null = null;

  constructor(core: Core, log: Promise<Log>) {
    const { data, prefix } = core.settings;
    this.#core = core;
    this.#file = join(data, prefix ? `modes-${prefix}.json` : "modes.json");
    this.#startedAt = core.context.now();
    this.known = new Promise((resolve) => {
      this.#resolveKnown = resolve;
    });
    try {
      this.#saved = readFileSync(this.#file, "utf8");
      this.#switches = new Map(JSON.parse(this.#saved));
    } catch {
      // There is no copy yet.
    }
    this.#firstLook = this.#poll().then((hasTables) => {
      if (!hasTables) log.then((opened) => this.#followLog(opened)).catch(() => {});
      return within(core.settings.ledgerDeadline, this.known, () => {});
    });
    core.every(POLL_MS, () => this.#poll());
  }

  async of(labels: Record<string, string>, owner: string | null): Promise<Mode> {
    await this.#firstLook;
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

  async stop(): Promise<void> {
    const subscription = this.#subscription;
    this.#subscription = null;
    await subscription?.stop();
  }

  async #poll(): Promise<boolean> {
    const answer = await this.#core.tables.probe(readSwitches);
    if (!answer) return false;
    this.#switches = answer.value;
    this.#hasTables = true;
    this.#markKnown();
    // No call waits for either, and the copy is only a fallback.
    Promise.all([this.stop(), this.#save()]).catch(() => {});
    return true;
  }

  /** Switches are on `agent.steps`, in the fleet's partition. It is read from its start until the tables answer. */
  async #followLog(log: Log): Promise<void> {
    const { context, draining } = this.#core;
    await keepTrying(context.logger, "Cannot read the modes from the log", draining, async () => {
      if (this.#hasTables) return;
      const fleet = log.partitionOf(FLEET);
      const ends = await log.ends("agent.steps");
      const switches = new Map(this.#switches);
      const reach = (offset: number): void => {
        if (this.#hasTables || offset < (ends[fleet] ?? 0)) return;
        this.#switches = switches;
        this.#markKnown();
      };
      reach(0);
      this.#subscription = await log.consume({
        topics: ["agent.steps"],
        from: async (_topic, partition) => (partition === fleet ? 0 : (ends[partition] ?? 0)),
        onBatch: ({ partition, records, next }) => {
          for (const { event } of records) {
            if (event.type !== "ModeSwitched") continue;
            const key = keyOf(event.team, event.label ?? "");
            if (event.mode) switches.set(key, event.mode);
            else switches.delete(key);
          }
          if (partition === fleet) reach(next);
        },
      });
      if (this.#hasTables || draining.aborted) await this.stop();
    });
  }

  #markKnown(): void {
    this.#knownAt = Math.min(this.#knownAt, this.#core.context.now());
    this.#resolveKnown();
  }

  async #save(): Promise<void> {
    const text = JSON.stringify([...this.#switches].sort());
    if (text === this.#saved) return;
    this.#saved = text;
    await replaceFile(this.#file, text);
  }
}
