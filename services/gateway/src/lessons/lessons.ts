import {
  callsIn,
  type FollowedLessons,
  followLessons,
  type Lesson,
  type NamedCall,
  type RunScope,
  reaches,
  WhenIndex,
  watchesCalls,
} from "@onbook/lessons";
import type { Log } from "@onbook/log";
import { lessonsModeFor } from "@onbook/memory";
import type { ToolCall } from "@onbook/schemas";
import { within } from "@onbook/service";
import { readEnforcedLessons } from "@onbook/store";
import type { Core } from "../core/core.ts";
import { Replica } from "../core/replica.ts";

const POLL_MS = 1000;

/** What enforcing needs of a lesson. It is saved to disk, so it has no evidence, which names runs. */
export type EnforcedLesson = Pick<
  Lesson,
  "id" | "team" | "owner" | "content" | "when" | "labels" | "agentKind"
>;

/** A run as the gateway knows it. Where its kind of agent is not known, lessons for every kind reach it. */
export interface Scope extends RunScope {
  /** Empty for a call that has no run yet. */
  id: string;
}

/** A call, and the enforced lesson that forbids it. */
export interface ForbiddenCall {
  call: ToolCall;
  lesson: EnforcedLesson;
}

/** Finds the first forbidden call of a reply. */
export type Enforcer = (reply: { text: string; toolCalls: readonly ToolCall[] }) => ForbiddenCall | null;

const byId = (a: EnforcedLesson, b: EnforcedLesson): number => a.id.localeCompare(b.id);

function enforcedAmong(lessons: Iterable<Lesson>): EnforcedLesson[] {
  return [...lessons]
    .filter(({ enforce, state, when }) => enforce && state === "active" && watchesCalls(when))
    .map(({ id, team, owner, content, when, labels, agentKind }) => {
      return { id, team, owner, content, when, labels, agentKind };
    })
    .sort(byId);
}

/** The tables may trail the log from which `held` came, so a lesson that they do not have at all stays. */
function updated(held: EnforcedLesson[], stored: Lesson[]): EnforcedLesson[] {
  const storedIds = new Set(stored.map(({ id }) => id));
  return [...enforcedAmong(stored), ...held.filter(({ id }) => !storedIds.has(id))].sort(byId);
}

/**
 * The active lessons, as the log has them. Until it has been read, the enforced ones come from the tables, or else from
 * the copy that the gateway last saved.
 */
export class Lessons {
  /** What the first calls wait for. */
  readonly firstLook: Promise<void> = Promise.resolve();
  /** Why Kafka does not let the gateway read the lessons, if so. */
  fault: string | null = null;
  readonly #core: Core;
  /** Whether lessons are on for runs that no `--by-label` rule matches. */
  readonly #isOnForFleet: boolean;
  readonly #replica: Replica<EnforcedLesson[]> | null = null;
  readonly #reading: Promise<void> = Promise.resolve();
  readonly #active = new Map<string, Lesson>();
  #followed: FollowedLessons | null = null;
  #hasLog = false;
  #isRefreshDue = false;
  #enforced: EnforcedLesson[] = [];
  #enforcedIndex = new WhenIndex<EnforcedLesson>([]);
  /** Made when it is first needed after a change. */
  #watchedIndex: WhenIndex<Lesson> | null = null;

  constructor(core: Core, log: Promise<Log>) {
    const { byLabel, ...fleet } = core.settings;
    this.#core = core;
    this.#isOnForFleet = lessonsModeFor(fleet, { id: "", labels: {} }) !== "off";
    if (!this.#isOnForFleet && !byLabel?.length) return;
    this.#replica = new Replica<EnforcedLesson[]>(core, {
      name: "lessons",
      pollMs: POLL_MS,
      empty: [],
      isSaved: true,
      read: async (sql, held) => {
        const stored = this.#hasLog ? held : updated(held, await readEnforcedLessons(sql));
        return this.#hasLog || JSON.stringify(stored) === JSON.stringify(held) ? held : stored;
      },
      onChange: (lessons) => {
        this.#enforced = lessons;
        this.#enforcedIndex = new WhenIndex(lessons);
      },
    });
    this.firstLook = this.#replica.firstLook;
    this.#reading = log.then((opened) => this.#follow(opened)).catch(() => {});
  }

  /** Whether any team enforces a lesson. Wait for `firstLook` first. */
  get hasEnforced(): boolean {
    return this.#enforced.length > 0;
  }

  /** Waits a while for the log to have been read. Until it has, `activeFor` may lack some. */
  async areKnown(): Promise<boolean> {
    if (this.#replica) await within(this.#core.settings.ledgerDeadline, this.#reading, () => {});
    return this.#hasLog || !this.#replica;
  }

  /**
   * Null if no enforced lesson reaches the run. An agent chooses its own labels, so no label's settings lift one.
   * `readsText` is for agents without tools, whose harness runs the commands in their text.
   */
  enforcerFor(scope: Scope, readsText: boolean): Enforcer | null {
    const isInScope = (lesson: EnforcedLesson): boolean => this.#reaches(lesson, scope);
    if (!(this.#isOnForFleet || this.#isOnFor(scope)) || !this.#enforced.some(isInScope)) return null;
    // A reply is judged by the same lessons at every stage.
    const index = this.#enforcedIndex;
    return (reply) => {
      for (const call of readsText ? callsIn(reply) : reply.toolCalls) {
        const [lesson] = index.matching(call, isInScope);
        if (lesson) return { call, lesson };
      }
      return null;
    };
  }

  /** Whether an active lesson names the call. `scopeOf` is asked only once a lesson may. */
  watches(call: NamedCall, scopeOf: () => Scope): boolean {
    this.#watchedIndex ??= new WhenIndex(this.#active.values());
    let scope: Scope | undefined;
    const found = this.#watchedIndex.matching(call, (lesson) => {
      scope ??= scopeOf();
      return this.#reaches(lesson, scope);
    });
    return found.length > 0 && scope !== undefined && this.#isOnFor(scope);
  }

  /** Here a lesson for one kind of agent reaches only a run that is known to be of that kind. */
  activeFor(scope: Scope): Lesson[] {
    const { teams } = this.#core;
    if (!this.#isOnFor(scope)) return [];
    return [...this.#active.values()].filter((lesson) => reaches(lesson, scope, (of) => teams.teamOf(of)));
  }

  async stop(): Promise<void> {
    await Promise.all([this.#followed?.stop(), this.#replica?.stop()]);
  }

  #isOnFor(scope: Scope): boolean {
    return lessonsModeFor(this.#core.settings, scope) !== "off";
  }

  #reaches(lesson: EnforcedLesson, scope: Scope): boolean {
    const run = scope.agentKind === null ? { ...scope, agentKind: lesson.agentKind } : scope;
    return reaches(lesson, run, (owner) => this.#core.teams.teamOf(owner));
  }

  async #follow(log: Log): Promise<void> {
    const { context, draining } = this.#core;
    this.fault = log.lessonsFault ?? null;
    // Where Kafka denies the topic, the tables go on giving the enforced lessons.
    if (draining.aborted || this.fault) return;
    this.#followed = followLessons(log, context.logger, (lesson) => this.#take(lesson));
    await this.#followed.caughtUp();
    if (draining.aborted) return;
    this.#hasLog = true;
    this.#refreshEnforced();
  }

  #take(lesson: Lesson): void {
    const before = this.#active.get(lesson.id);
    const isActive = lesson.state === "active";
    if (isActive) this.#active.set(lesson.id, lesson);
    else this.#active.delete(lesson.id);
    // Most events only add evidence.
    if (isActive === Boolean(before) && (!before || before.agentKind === lesson.agentKind)) return;
    this.#watchedIndex = null;
    if (!lesson.enforce || !this.#hasLog || this.#isRefreshDue) return;
    // Once for a whole batch of events.
    this.#isRefreshDue = true;
    queueMicrotask(() => this.#refreshEnforced());
  }

  #refreshEnforced(): void {
    this.#isRefreshDue = false;
    this.#replica?.adopt(enforcedAmong(this.#active.values()));
  }
}
