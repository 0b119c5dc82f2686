import type { Log } from "@onbook/log";
import { makeEvent, type ProposalResolved, type RunStopped, type StepActed } from "@onbook/schemas";
import { oneLine, qualifiedRunId } from "@onbook/service";
import { isBilled } from "@onbook/store";
import { LRUCache } from "lru-cache";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import { StoppedError } from "../http-error.ts";
import { DailyCaps } from "./daily-caps.ts";
import { MAX_REMEMBERED_RUNS, RunCaps } from "./run-caps.ts";
import { Stops } from "./stops.ts";

/** A call that is about to be made. One that opens a run without a name has no run yet. */
export interface Spender {
  run: ActiveRun | null;
  owner: string | null;
  parentRunId: string | null;
  labels: Record<string, string>;
}

const MAX_DEPTH = 100;
const WARNING_INTERVAL_MS = 3_600_000;

/** Refuses the calls of stopped runs and of those over a cap, however they arrive. */
export class Spending {
  readonly #core: Core;
  readonly #publish: (event: RunStopped) => void;
  readonly #stops: Stops;
  readonly #runCaps: RunCaps;
  readonly #dailyCaps: DailyCaps;
  /** As calls have named them. The tables trail these. */
  readonly #parents = new LRUCache<string, string>({ max: MAX_REMEMBERED_RUNS });
  readonly #labels = new WeakMap<ActiveRun, Record<string, string>>();
  readonly #warnings = new LRUCache<string, true>({ max: 1000, ttl: WARNING_INTERVAL_MS });

  constructor(core: Core, log: Promise<Log>, publish: (event: RunStopped) => void) {
    this.#core = core;
    this.#publish = publish;
    this.#stops = new Stops(core, log);
    this.#runCaps = new RunCaps(core);
    this.#dailyCaps = new DailyCaps(core);
  }

  /** Throws a `StoppedError` if the call may not be made. */
  async admit({ run, owner, parentRunId, labels }: Spender): Promise<void> {
    await Promise.all([this.#stops.firstLook, this.#dailyCaps.firstLook]);
    const parentId = parentRunId && this.#meantBy(parentRunId, owner);
    if (run && parentId) this.#parents.set(run.id, parentId);
    if (run) this.#labels.set(run, labels);
    const lineage = this.#lineageOf(run?.id ?? parentId);
    const refuse = (cause: string, stoppedId: string, reason: string | null): never => {
      this.#core.metrics.refusedCalls.inc({ cause });
      const which = stoppedId === run?.id ? "this run" : "the run of which this is a sub-agent";
      const message = [
        `Onbook has stopped ${which} (${stoppedId}).`,
        reason && `Reason: ${reason.replace(/\.?$/, ".")}`,
      ];
      throw new StoppedError(
        [...message, "Do not retry: only an operator can let it go on."].filter(Boolean).join(" "),
      );
    };

    for (const id of lineage) {
      const stop = this.#stops.of(id);
      if (!stop) continue;
      // Anybody can name any run as a parent, and must learn nothing of it by that.
      const isOwn = stop.owner === undefined ? id === run?.id : this.#core.teams.areOne(stop.owner, owner);
      if (isOwn || stop.owner === undefined) refuse("stop", id, isOwn ? stop.reason : null);
    }
    if (this.#runCaps.isOn && run) {
      const family = await this.#runCaps.refreshed(lineage, owner);
      const reason = this.#runCaps.reachedBy(family);
      if (reason && !family.isReported) {
        family.isReported = true;
        this.#publish(
          makeEvent("RunStopped", { runId: family.rootId, at: this.#core.context.now(), reason }),
        );
      }
      if (reason) refuse("run_cap", family.rootId, reason);
    }
    const cap = this.#dailyCaps.covering(owner, labels).find((own) => this.#dailyCaps.isReached(own));
    if (!cap) return;
    const cause = `${cap.name} has reached its daily cap of $${cap.usd} (--agent-daily-usd)`;
    this.#core.metrics.refusedCalls.inc({ cause: "daily_cap" });
    this.#warn(`Calls are refused: ${cause}.`);
    throw new StoppedError(`Onbook has stopped this call: ${cause}. Do not retry before 00:00 UTC.`);
  }

  /** Counts a call at once, ahead of the tables. */
  charge(run: ActiveRun, event: StepActed | ProposalResolved, isNewStep: boolean): void {
    if (!isBilled(event)) return;
    const dailyCaps = this.#dailyCaps.covering(run.owner, { ...run.labels, ...this.#labels.get(run) });
    for (const cap of dailyCaps) this.#dailyCaps.add(cap, event.costUsd ?? 0);
    if (this.#runCaps.isOn) {
      const family = this.#runCaps.familyOf(this.#lineageOf(run.id), run.owner);
      family.usd += event.costUsd ?? 0;
      if (isNewStep) family.steps += 1;
    }
    if (event.costUsd !== null) return;
    this.#core.metrics.unpricedCalls.inc();
    if (dailyCaps.length === 0 && this.#core.settings.agentRunUsd === undefined) return;
    const why = event.usage
      ? "it has no known price. Give one in --prices"
      : "its calls report no tokens. Use --agent-run-steps";
    this.#warn(`A cap in dollars cannot bind on ${oneLine(event.model ?? "an unnamed model", 200)}: ${why}.`);
  }

  close(): Promise<void> {
    return this.#stops.close();
  }

  /** The run, and those above it as far as they are known. */
  #lineageOf(runId: string | null): string[] {
    const lineage = new Set<string>();
    for (let id = runId; id && !lineage.has(id) && lineage.size < MAX_DEPTH; ) {
      lineage.add(id);
      id = this.#stops.parentOf(id) ?? this.#parents.get(id) ?? null;
    }
    return [...lineage];
  }

  /** A team's run is `ID@TEAM` if somebody else had the id first. */
  #meantBy(runId: string, owner: string | null): string {
    const team = this.#core.teams.teamOf(owner);
    const qualified = team === null ? runId : qualifiedRunId(runId, team);
    return this.#core.runs.get(qualified) || this.#stops.of(qualified) ? qualified : runId;
  }

  #warn(message: string): void {
    if (this.#warnings.has(message)) return;
    this.#warnings.set(message, true);
    this.#core.context.logger.warn(message);
  }
}
