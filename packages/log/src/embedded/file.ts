import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { FLEET, LESSONS_TOPIC, type Topic } from "@onbook/schemas";
import Database from "libsql";
import type { Erasure } from "../log.ts";
import type { Outgoing, Stored } from "../records.ts";

/** "ONBK", so that another program's database is never taken for a log. */
const APPLICATION_ID = 0x4f4e424b;
const FORMAT = 1;
const BATCH_RECORDS = 500;
const BATCH_BYTES = 2_000_000;

const TABLES = `
  CREATE TABLE settings (partitions INTEGER NOT NULL);
  CREATE TABLE schemas (id INTEGER PRIMARY KEY, schema TEXT NOT NULL UNIQUE);
  CREATE TABLE records (
    topic TEXT NOT NULL, part INTEGER NOT NULL, position INTEGER NOT NULL, key BLOB, value BLOB,
    PRIMARY KEY (topic, part, position));
  CREATE TABLE positions (
    grp TEXT NOT NULL, topic TEXT NOT NULL, part INTEGER NOT NULL, next INTEGER NOT NULL,
    PRIMARY KEY (grp, topic, part));
  CREATE TABLE members (id INTEGER PRIMARY KEY AUTOINCREMENT, grp TEXT NOT NULL, pid INTEGER NOT NULL);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT};`;

/** Added to a file of release 0.1.0 too, whose forgotten runs then count as pending. Its readers are not affected. */
const ERASURE_TABLES = `
  CREATE INDEX records_by_key ON records (key);
  -- The end of each partition that has had records deleted, so that no offset is given out twice.
  CREATE TABLE ends (topic TEXT NOT NULL, part INTEGER NOT NULL, next INTEGER NOT NULL, PRIMARY KEY (topic, part));
  CREATE TABLE erasures (
    key BLOB NOT NULL, kind TEXT NOT NULL, at INTEGER NOT NULL, pending INTEGER NOT NULL, PRIMARY KEY (key, kind));
  CREATE INDEX erasures_pending ON erasures (pending) WHERE pending;
  INSERT OR IGNORE INTO erasures SELECT key, 'forgotten', 0, 1 FROM records
  WHERE topic = 'agent.steps' AND CAST(key AS TEXT) <> '${FLEET}' AND hex(substr(value, 1, 5)) IN (
    SELECT printf('%010X', id) FROM schemas WHERE json_extract(schema, '$.name') LIKE '%RunForgotten');`;

type Parameter = string | number | Buffer;
type Blob = ArrayBuffer | null;

/** The SQLite file behind the embedded log. All of its SQL is here. */
export class LogFile {
  readonly partitions: number;
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string, partitions: number) {
    if (path !== ":memory:") mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.#db = new Database(path);
    try {
      this.#db.exec("PRAGMA busy_timeout = 5000; PRAGMA synchronous = FULL");
      this.partitions = this.transaction(() => this.#initialise(partitions));
      this.#db.exec("PRAGMA journal_mode = WAL");
    } catch (error) {
      this.#db.close();
      throw error;
    }
  }

  #initialise(partitions: number): number {
    if (this.#value("SELECT count(*) FROM sqlite_schema") === 0) {
      this.#db.exec(TABLES);
      this.#run("INSERT INTO settings VALUES (?)", partitions);
    }
    if (this.#value("PRAGMA application_id") !== APPLICATION_ID) throw new Error("it is not an Onbook log");
    if (this.#value("PRAGMA user_version") !== FORMAT) throw new Error("a newer version of Onbook wrote it");
    if (!this.#value("SELECT 1 FROM sqlite_schema WHERE name = 'erasures'")) this.#db.exec(ERASURE_TABLES);
    return this.#value("SELECT partitions FROM settings") as number;
  }

  transaction<R>(work: () => R): R {
    this.#db.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.#db.exec("COMMIT");
      return result;
    } catch (error) {
      // After a full disk SQLite has already rolled back.
      if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
      throw error;
    }
  }

  /** Changes whenever another connection commits. */
  version(): number {
    return this.#value("PRAGMA data_version") as number;
  }

  register(schema: string): number {
    this.#run("INSERT OR IGNORE INTO schemas (schema) VALUES (?)", schema);
    return this.#value("SELECT id FROM schemas WHERE schema = ?", schema) as number;
  }

  schema(id: number): string | undefined {
    return this.#value<string>("SELECT schema FROM schemas WHERE id = ?", id);
  }

  end(topic: Topic, partition: number): number {
    const sql = `SELECT max(
      coalesce((SELECT max(position) + 1 FROM records WHERE topic = ?1 AND part = ?2), 0),
      coalesce((SELECT next FROM ends WHERE topic = ?1 AND part = ?2), 0))`;
    return this.#value(sql, topic, partition) ?? 0;
  }

  /** Returns the offset after the record. */
  append({ topic, partition, key, value }: Outgoing): number {
    const offset = this.end(topic, partition);
    this.#run("INSERT INTO records VALUES (?, ?, ?, ?, ?)", topic, partition, offset, key, value);
    return offset + 1;
  }

  read(topic: Topic, partition: number, from: number): Stored[] {
    const range = "FROM records WHERE topic = ? AND part = ? AND position >= ? ORDER BY position LIMIT ?";
    const sizes = this.#rows<[number]>(
      `SELECT length(value) ${range}`,
      topic,
      partition,
      from,
      BATCH_RECORDS,
    );
    let count = 0;
    for (let bytes = 0; count < sizes.length && bytes < BATCH_BYTES; count++) bytes += sizes[count]?.[0] ?? 0;
    if (count === 0) return [];
    const sql = `SELECT position, key, value ${range}`;
    return this.#rows<[number, Blob, Blob]>(sql, topic, partition, from, count).map(
      ([offset, key, value]) => ({
        offset,
        key: key && Buffer.from(key),
        value: value && Buffer.from(value),
      }),
    );
  }

  /** Puts `change`'s result in the place of each value of the run, or of the lesson. Null deletes the record. */
  rewrite(
    runId: string,
    change: (value: Buffer | null) => Buffer | null,
    of: "run" | "lesson" = "run",
  ): void {
    // A run may have been given the id of a lesson.
    const inTopics = `topic ${of === "lesson" ? "=" : "<>"} '${LESSONS_TOPIC}'`;
    const sql = `SELECT rowid, topic, part, position FROM records WHERE key = ? AND ${inTopics}`;
    for (const [row, topic, partition, offset] of this.#rows<[number, Topic, number, number]>(
      sql,
      Buffer.from(runId),
    )) {
      const [stored] = this.#rows<[Blob]>("SELECT value FROM records WHERE rowid = ?", row)[0] ?? [];
      const before = stored ? Buffer.from(stored) : null;
      const after = change(before);
      if (after === null) {
        this.#run(
          "INSERT INTO ends VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET next = max(next, excluded.next)",
          ...[topic, partition, offset + 1],
        );
        this.#run("DELETE FROM records WHERE rowid = ?", row);
      } else if (after !== before) this.#run("UPDATE records SET value = ? WHERE rowid = ?", after, row);
    }
  }

  addErasure(runId: string, kind: Erasure["kind"], at: number): void {
    this.#run("INSERT OR IGNORE INTO erasures VALUES (?, ?, ?, 1)", Buffer.from(runId), kind, at);
  }

  /** A lesson can be learned again, and so be erased more than once. */
  addLessonErasure(lessonId: string, at: number): void {
    this.#run("INSERT OR REPLACE INTO erasures VALUES (?, 'lesson', ?, 1)", Buffer.from(lessonId), at);
  }

  erasuresOf(key: Buffer): Erasure["kind"][] {
    return this.#rows<[Erasure["kind"]]>("SELECT kind FROM erasures WHERE key = ?", key).flat();
  }

  pendingErasures(): Erasure[] {
    const sql = "SELECT CAST(key AS TEXT), kind FROM erasures WHERE pending";
    return this.#rows<[string, Erasure["kind"]]>(sql).map(([runId, kind]) => ({ runId, kind }));
  }

  finishErasure({ runId, kind }: Erasure): void {
    this.#run("UPDATE erasures SET pending = 0 WHERE key = ? AND kind = ?", Buffer.from(runId), kind);
  }

  /** A run that an operator forgot as well stays forgotten. */
  dropExpired(before: number): void {
    const sql = `SELECT CAST(key AS TEXT) FROM erasures GROUP BY key
      HAVING max(kind = 'expired' AND at < ?) AND NOT max(pending OR kind = 'forgotten')`;
    for (const [runId] of this.#rows<[string]>(sql, before)) {
      this.rewrite(runId, () => null);
      this.#run("DELETE FROM erasures WHERE key = ?", Buffer.from(runId));
    }
  }

  /** Writes the file anew, which leaves out free pages and the stale bytes within pages. */
  vacuum(): void {
    this.#db.exec("VACUUM");
  }

  /** False if a reader in another process is in the way. */
  emptyWriteAheadLog(): boolean {
    return this.#rows<[number]>("PRAGMA wal_checkpoint(TRUNCATE)")[0]?.[0] === 0;
  }

  position(group: string, topic: Topic, partition: number): number | undefined {
    const sql = "SELECT next FROM positions WHERE grp = ? AND topic = ? AND part = ?";
    return this.#value(sql, group, topic, partition);
  }

  setPosition(group: string, topic: Topic, partition: number, next: number): void {
    this.#run("INSERT OR REPLACE INTO positions VALUES (?, ?, ?, ?)", group, topic, partition, next);
  }

  join(group: string): number {
    return Number(
      this.#run("INSERT INTO members (grp, pid) VALUES (?, ?)", group, process.pid).lastInsertRowid,
    );
  }

  leave(member: number): void {
    this.#run("DELETE FROM members WHERE id = ?", member);
  }

  newestMember(group: string): { id: number; pid: number } | undefined {
    const sql = "SELECT id, pid FROM members WHERE grp = ? ORDER BY id DESC LIMIT 1";
    return this.#rows<[number, number]>(sql, group).map(([id, pid]) => ({ id, pid }))[0];
  }

  close(): void {
    // libsql keeps the connection until its statements are collected, so its own last checkpoint may never come.
    this.#db.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
    this.#statements.clear();
    this.#db.close();
  }

  #prepared(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #run(sql: string, ...parameters: Parameter[]): Database.RunResult {
    return this.#prepared(sql).run(parameters);
  }

  #rows<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#prepared(sql).raw().all(parameters) as Row[];
  }

  #value<V = number>(sql: string, ...parameters: Parameter[]): V | undefined {
    return (this.#prepared(sql).raw().get(parameters) as [V] | undefined)?.[0];
  }
}
