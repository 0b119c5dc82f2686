import { splitLabel } from "@onbook/service";
import type { Spending } from "../agent.ts";
import type { MemorySettings } from "../settings.ts";

type Settings = Pick<MemorySettings, "dailyTokens" | "dailyUsd" | "teamDailyTokens" | "teamDailyUsd">;

/** The name that stands for each team without a budget of its own. */
const EACH_TEAM = "*";

/** The most that a team may spend in a day. Without a budget of its own, that is the fleet's. */
export function budgetOfTeam(settings: Settings, team: string): Spending {
  const limit = (given: string[] | undefined, fleets: number): number => {
    const amounts = new Map(given?.map(splitLabel));
    return Math.min(fleets, Number(amounts.get(team) ?? amounts.get(EACH_TEAM) ?? fleets));
  };
  return {
    tokens: limit(settings.teamDailyTokens, settings.dailyTokens),
    usd: limit(settings.teamDailyUsd, settings.dailyUsd),
  };
}

/** The budget of each name in the settings. */
export function teamBudgetsOf(settings: Settings): Record<string, Spending> {
  const { teamDailyTokens = [], teamDailyUsd = [] } = settings;
  const names = [...teamDailyTokens, ...teamDailyUsd].map((text) => splitLabel(text)[0]);
  return Object.fromEntries(names.map((name) => [name, budgetOfTeam(settings, name)]));
}
