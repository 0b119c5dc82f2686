import { type FollowedLessons, followLessons, type Lesson } from "@onbook/lessons";
import { LessonIndex } from "@onbook/lessons/select";
import type { Log } from "@onbook/log";
import { batcher, type Logger, messageOf, repeat, type Service, within } from "@onbook/service";
import { readTokenTeams, type Sql } from "@onbook/store";

/** How long work that wants every lesson waits for the topic. It then goes on with those that have been read. */
const PATIENCE_MS = 5000;
const TOKEN_TEAMS_EVERY_MS = 5000;

/** A coach's copy of every lesson. Reviews go on while the topic is out of reach. */
export class CoachLessons {
  readonly index: LessonIndex = new LessonIndex();
  readonly #sql: Sql;
  readonly #logger: Logger;
  #followed: FollowedLessons | undefined;
  #polling: Service | undefined;
  #tokenTeams = "[]";
  #isOverdue = false;
  /** All who ask at one time share a look at the end of the topic. */
  readonly #catchUp = batcher(async () => {
    await this.#followed?.caughtUp();
    this.#isOverdue = false;
    return true;
  });

  constructor(sql: Sql, logger: Logger) {
    this.#sql = sql;
    this.#logger = logger;
  }

  get all(): ReadonlyMap<string, Lesson> {
    return this.#followed?.lessons ?? new Map();
  }

  /** Reads the topic whole, and keeps following it. */
  async start(log: Log): Promise<void> {
    this.#followed = followLessons(log, this.#logger, (lesson) => this.index.put(lesson));
    const quietly = (error: unknown): void =>
      this.#logger.debug(`Cannot reach the tables: ${messageOf(error)}`);
    await Promise.all([this.#readTokenTeams().catch(quietly), this.caughtUp()]);
    this.#polling = repeat(TOKEN_TEAMS_EVERY_MS, () => this.#readTokenTeams(), quietly);
  }

  /** Resolves to whether it has all that the log holds now. While the topic is out of reach, only the first call waits. */
  async caughtUp(): Promise<boolean> {
    if (this.#isOverdue) return false;
    return within(PATIENCE_MS, this.#catchUp(null), () => {
      this.#isOverdue = true;
      return false;
    });
  }

  async stop(): Promise<void> {
    await Promise.all([this.#followed?.stop(), this.#polling?.stop()]);
  }

  async #readTokenTeams(): Promise<void> {
    const listed = (await readTokenTeams(this.#sql)).map(({ owner, team }) => [owner, team] as const);
    const text = JSON.stringify(listed);
    if (text !== this.#tokenTeams) this.index.setTokenTeams(new Map(listed));
    this.#tokenTeams = text;
  }
}
