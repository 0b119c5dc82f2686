import type { Sql } from "../database.ts";
import { insert, instant } from "../values.ts";
import type { StepsRecord } from "./run-row.ts";

/** Writes the record if it assigns a token to a team, or switches a team's mode. */
export async function projectTeamEvent(sql: Sql, { event, offset }: StepsRecord): Promise<void> {
  if (event.type === "TokenAssigned") {
    const { owner, team } = event;
    await insert(sql, "token_teams", [{ owner, team }], "(owner) do update set team = excluded.team");
  }
  if (event.type === "ModeSwitched" && event.team !== null) {
    const { team, label, mode, at, operator } = event;
    await insert(sql, "team_mode_switches", [
      { team, label: label ?? "", log_offset: offset, at: instant(at), mode, operator },
    ]);
  }
}
