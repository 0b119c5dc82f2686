import { failurePatterns } from "@onbook/memory/failure";
import { qualifiedRunId, teamOfOwner, timeSlices } from "@onbook/service";
import { readTracedRun } from "@onbook/store";
import { type PlacedCall, TracedRuns } from "@onbook/transcripts";
import { LRUCache } from "lru-cache";
import type { Core } from "../core/core.ts";
import { ownerOf } from "../core/locate.ts";
import { type Caller, usable } from "../read/caller.ts";
import { costOfCall } from "../spending/price.ts";
import type { TraceBatch } from "./read.ts";

const WARN_EVERY_MS = 60_000;
const MAX_RUNS = 50_000;

/** Publishes the steps that spans describe. Their runs are only observed: no reminder is kept for them. */
export class TraceRecorder {
  readonly #core: Core;
  readonly #byOwner = new Map<string | null, TracedRuns>();
  /** Who sends each run that is known to come from traces, and its first labels, which decide its mode. */
  readonly #runs = new LRUCache<string, { owner: string | null; labels: Record<string, string> }>({
    maxSize: MAX_RUNS,
    sizeCalculation: () => 1,
  });
  #quietUntil = 0;

  constructor(core: Core) {
    this.#core = core;
  }

  /** Says how many model calls it could not take, and why. Null if it took all. */
  async record(
    { calls, unread }: TraceBatch,
    { owner: sender, labels: given }: Caller,
  ): Promise<{ count: number; message: string } | null> {
    const core = this.#core;
    const pause = timeSlices();
    const taken: string[] = [];
    for (const call of calls) {
      await pause();
      const located = await this.#locate({ ...call, labels: { ...call.labels, ...given } }, sender);
      if (!located) continue;
      const { placed, owner } = located;
      const traced = this.#tracedRunsOf(owner);
      const { runId } = placed;
      const labels = { ...placed.call.labels, ...this.#runs.get(runId)?.labels };
      if ((await core.mode(labels, owner)) === "off") continue;
      if (taken.at(-1) === runId || !(await this.#mayAddTo(placed, traced, owner))) {
        taken.push(runId);
        continue;
      }
      this.#runs.set(runId, { owner, labels });
      for (const event of traced.eventsOf(placed)) {
        if (event.type === "StepActed") event.costUsd ??= costOfCall(core.settings, event);
        core.runs.publishTraced(event.type === "RunStarted" ? { ...event, owner } : event, owner);
      }
      await core.runs.spooled(runId);
    }

    const count = unread.count + taken.length;
    if (count === 0) return null;
    const conflict =
      taken[0] && `The run id ${taken[0]} is another caller's, or its steps already reach Onbook another way`;
    const message = `${[unread.message, conflict].filter(Boolean).join(". ")}.`;
    core.metrics.unparsed.inc({ side: "request" }, unread.count);
    // Most SDKs show a partial success only at their debug level.
    if (core.context.now() >= this.#quietUntil) {
      this.#quietUntil = core.context.now() + WARN_EVERY_MS;
      core.context.logger.warn(`Some traces were not recorded. ${message}`);
    }
    return { count, message };
  }

  #tracedRunsOf(owner: string | null): TracedRuns {
    const traced =
      this.#byOwner.get(owner) ?? new TracedRuns(owner ?? "", failurePatterns(this.#core.settings));
    this.#byOwner.set(owner, traced);
    return traced;
  }

  /** The call's run. As in `locateRun`, a team's may be that of a former plain token, or need the id `ID@TEAM`. */
  async #locate(
    call: PlacedCall["call"],
    owner: string | null,
  ): Promise<{ placed: PlacedCall; owner: string | null } | null> {
    const { teams } = this.#core;
    const [placed, team] = [this.#tracedRunsOf(owner).place(call), teamOfOwner(owner)];
    if (!placed || team === null || this.#runs.get(placed.runId)?.owner === owner)
      return placed && { placed, owner };
    const holderOf = async (runId: string): Promise<string | null | undefined> => {
      const known = this.#runs.get(runId);
      return known ? known.owner : ownerOf(this.#core, runId);
    };
    await teams.firstLook;
    for (const former of teams.formerOwnersOf(owner)) {
      const earlier = this.#tracedRunsOf(former).place(call);
      if (earlier && (await holderOf(earlier.runId)) === former) return { placed: earlier, owner: former };
    }
    const holder = await holderOf(placed.runId);
    const isTaken = holder !== undefined && teams.teamOf(holder) !== team;
    return {
      placed: isTaken ? { ...placed, runId: usable(qualifiedRunId(placed.runId, team)) as string } : placed,
      owner,
    };
  }

  /** Also tells `traced` of the steps that other gateways have recorded, where the call follows one that it has not seen. */
  async #mayAddTo(placed: PlacedCall, traced: TracedRuns, owner: string | null): Promise<boolean> {
    const { runId } = placed;
    const known = this.#runs.get(runId);
    if (known && (known.owner !== owner || traced.knowsHistoryOf(placed))) return known.owner === owner;
    // A step from a trace would turn a live run into backlog, and stop its reminders.
    if (!known && this.#core.runs.get(runId)?.steps.size) return false;
    const stored = (await this.#core.tables.ask((sql) => readTracedRun(sql, runId)))?.value;
    if (stored && (stored.origin !== "trace" || stored.owner !== owner)) return false;
    // The outbox drops the events of a run once it is known to be forgotten.
    if (!stored && !known) await this.#core.forgotten.check(runId);
    for (const { id, acted } of stored?.steps ?? []) traced.remember(id, acted);
    return true;
  }
}
