import type { Sql } from "../database.ts";
import type { Tally } from "./activity.ts";

/** A transaction that holds one partition's lock, so no other projector touches its runs. */
export interface Target {
  sql: Sql;
  partition: number;
  tally: Tally;
}

export interface Logged<Event> {
  offset: number;
  event: Event;
}

/** One string for several ids. No id holds a control character. */
export function keyOf(...ids: string[]): string {
  return ids.join("\n");
}
