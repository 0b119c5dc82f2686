import { execFile } from "node:child_process";
import type { Stack } from "@onbook/infra";
import type { Log } from "@onbook/log";
import type { Offsets, Sql } from "@onbook/store";
import type { Logged, Tables } from "../history.ts";
import type { Role } from "./member.ts";

export const PARTITIONS = 4;

/** Where a trial keeps its log and its tables: on servers of its own, or in a folder. */
export interface Site {
  /** Null when embedded. */
  stack: Stack | null;
  roles: Role[];
  settings: Record<string, string | number>;
  /** The first call of this, or of any below, may create topics and migrate the tables. */
  openLog(): Promise<Log>;
  readLog(): Promise<Logged[]>;
  hasProjected(ends: Offsets): Promise<boolean>;
  /** Where a secret stands, among the places that a returned `onbook forget` has cleared. */
  placesOf(secret: string): Promise<string[]>;
  /** For the end, when every service has stopped. */
  readTables(): Promise<Tables>;
  close(): Promise<void>;
}

export async function readTables(sql: Sql): Promise<Tables> {
  const at = "round(extract(epoch from at) * 1000)::float8 as at";
  return {
    runs: await sql.query(
      `select id, team_of(owner) as team, coalesce(stopped, false) as "isStopped"
       from runs left join stops on run_id = id`,
    ),
    lessons: await sql.query(
      `select lesson_id as id, team, state, content, evidence_run_ids as "runIds" from bi_lessons`,
    ),
    steps: await sql.query(`select run_id as "runId", number, id from steps`),
    reviews: await sql.query(`select id, ${at} from reviews`),
    mutations: await sql.query(`select run_id as "runId", sequence, ${at} from mutations`),
  };
}

/**
 * It looks for plain bytes, as the trial's texts are too short for Postgres to compress. Another process does it,
 * because closing any descriptor of `log.db` would drop the locks that the witness holds on it.
 */
export function filesWith(folder: string, text: string): Promise<string[]> {
  return new Promise((resolve, reject) => {
    const options = { cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C" } };
    // grep exits with 1 if it finds nothing, and with 2 if Onbook has deleted a file meanwhile.
    execFile("grep", ["-rlsF", text, "."], options, (error, stdout) =>
      error && typeof error.code !== "number" ? reject(error) : resolve(stdout.match(/.+/g) ?? []),
    );
  });
}
