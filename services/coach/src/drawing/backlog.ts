import { isCrowded } from "@onbook/lessons/draw";
import type { Drawer, Reason } from "@onbook/memory";
import { CONTESTED, messageOf, repeat, type Service, teamOfOwner } from "@onbook/service";
import {
  OCCASION_KINDS,
  type Occasion,
  type OccasionCursor,
  type OccasionKind,
  readOccasions,
  type StepsRecord,
} from "@onbook/store";
import { LRUCache } from "lru-cache";
import type { CoachContext } from "../context.ts";
import type { Partition } from "../partition.ts";
import { type Attempt, drawFrom } from "./draw.ts";
import { readTeachers } from "./material.ts";

const TICK_MS = 500;
/** With nothing to draw from, the pause between two passes over the tables doubles up to this. */
const LONGEST_REST_MS = 60_000;
const LONGEST_PAUSE_MS = 900_000;
const PASSED_OVER_MS = 600_000;

function mayMakeOccasion({ event }: StepsRecord): boolean {
  if (event.type === "ProposalResolved") return event.changed === true;
  return event.type === "OutcomeReported" || event.type === "ReminderRated";
}

interface Pause {
  ms: number;
  until: number;
}

function doubled(pause: Pause | undefined, longestMs: number): Pause {
  const ms = Math.min(2 * (pause?.ms ?? 0) || TICK_MS, longestMs);
  return { ms, until: performance.now() + ms };
}

const isOver = (pause: Pause | undefined): boolean => !pause || pause.until <= performance.now();

/** Goes through the tables for occasions to draw lessons from, and takes one at a time, when no review is waiting. */
export class DrawingBacklog implements Service {
  readonly #context: CoachContext;
  readonly #drawer: Drawer;
  readonly #partitions: ReadonlyMap<number, Partition>;
  readonly #ticker: Service;
  /** The kinds that the present pass has not finished, and where it is in each. */
  #cursors = new Map<OccasionKind, OccasionCursor | null>();
  #rest: Pause | undefined;
  /** By occasion if the cause is its own, and otherwise by owner and model, so that one team's trouble delays no other. */
  readonly #pauses = new LRUCache<string, Pause>({ max: 10_000 });
  /** Those that are done, or have no runs for this coach to draw from. A further run of a task gives it another key. */
  readonly #passedOver = new LRUCache<string, true>({ max: 50_000, ttl: PASSED_OVER_MS });

  constructor(context: CoachContext, drawer: Drawer, partitions: ReadonlyMap<number, Partition>) {
    this.#context = context;
    this.#drawer = drawer;
    this.#partitions = partitions;
    this.#ticker = repeat(
      TICK_MS,
      () => this.#tick(),
      (error) => context.logger.debug(`Cannot draw lessons: ${messageOf(error)}`),
    );
  }

  /** Looks again soon if one of these records may make an occasion. */
  notice(records: readonly StepsRecord[]): void {
    if (this.#rest && records.some(mayMakeOccasion)) this.#rest = undefined;
  }

  /** Call it once the leases have ended, which cuts off a drawing in flight. */
  stop(): Promise<void> {
    return this.#ticker.stop();
  }

  async #tick(): Promise<void> {
    const { database, stopping } = this.#context;
    if (this.#partitions.size === 0) return;
    if (this.#cursors.size === 0) {
      if (!isOver(this.#rest)) return;
      this.#cursors = new Map(OCCASION_KINDS.map((kind) => [kind, null]));
    }
    for (const [kind, after] of this.#cursors) {
      const { occasions, next } = await readOccasions(database, kind, [...this.#partitions.keys()], after);
      if (next) this.#cursors.set(kind, next);
      else this.#cursors.delete(kind);
      for (const occasion of occasions) if (!stopping.aborted) await this.#consider(occasion);
    }
    if (this.#cursors.size === 0) this.#rest = doubled(this.#rest, LONGEST_REST_MS);
  }

  async #consider(occasion: Occasion): Promise<void> {
    const { kind, runId, owner, labels, subject, judged } = occasion;
    const rule = owner === CONTESTED ? null : this.#drawer.ruleFor({ id: runId, labels });
    const key = JSON.stringify([kind, kind === "outcomes" ? judged : runId, subject]);
    if (!rule || this.#passedOver.has(key)) return;
    const [ofTeam, ofOccasion] = [`${owner} ${rule.method}`, key];
    if (!isOver(this.#pauses.get(ofTeam)) || !isOver(this.#pauses.get(ofOccasion))) return;

    const attempt = await this.#attempt(occasion).catch(
      (error): Reason => ({ reason: messageOf(error), reasonCode: "other" }),
    );
    if (attempt === "drawn" || attempt === "none") {
      this.#passedOver.set(key, true);
      if (attempt === "drawn") this.#pauses.delete(ofTeam);
      return;
    }
    const { reason, reasonCode } = attempt;
    const isOwn = reasonCode === "other" || reasonCode.startsWith("run-");
    const paused = this.#pauses.get(isOwn ? ofOccasion : ofTeam);
    if (!paused && reasonCode !== "overloaded" && !this.#context.stopping.aborted)
      this.#context.logger.info({ team: teamOfOwner(owner) }, `Drawing lessons waits: ${reason}`);
    // A call that times out may be billed.
    const longestMs = isOwn || reasonCode === "timeout" ? LONGEST_PAUSE_MS : LONGEST_REST_MS;
    this.#pauses.set(isOwn ? ofOccasion : ofTeam, doubled(paused, longestMs));
  }

  async #attempt(occasion: Occasion): Promise<Attempt> {
    const { database, lessons, slots } = this.#context;
    const reserved = this.#drawer.refusalFor(teamOfOwner(occasion.owner));
    if (reserved) return reserved;
    if (isCrowded(lessons.all.values(), occasion.owner))
      return {
        reason: "too many drawn lessons are proposed or active; retire some",
        reasonCode: "quota-spent",
      };
    const teachers = await readTeachers(database, this.#drawer, occasion);
    const partition = teachers && this.#partitions.get(teachers[0].partition);
    const rule = teachers && this.#drawer.ruleFor(teachers[0]);
    if (!partition || !rule) return "none";
    if (!(await lessons.caughtUp()))
      return { reason: "the lessons cannot be read", reasonCode: "unreachable" };

    let attempt: Attempt = { reason: "the coach is busy", reasonCode: "overloaded" };
    await slots.spare(async () => {
      attempt = await drawFrom(partition.context, this.#drawer, occasion, rule, teachers);
    });
    return attempt;
  }
}
