export const TEAMS = ["red", "blue"] as const;

/** Each team's agents have two, and use either for any call, as during a rotation. Null stands for no team. */
export function agentTokensOf(team: string | null): string[] {
  return (team ? ["old", "new"] : ["plain"]).map((age) => `dummy-agent-token-${team ?? "none"}-${age}`);
}

/** Null gives the fleet's. */
export function consoleTokenOf(team: string | null): string {
  return `dummy-console-token-${team ?? "fleet"}`;
}

export function tokenSettings(teams: readonly (string | null)[]): Record<string, string> {
  const named = teams.filter((team) => team !== null);
  return {
    token: JSON.stringify(teams.includes(null) ? agentTokensOf(null) : []),
    team: JSON.stringify(named.flatMap((team) => agentTokensOf(team).map((token) => `${team}=${token}`))),
    team_console: JSON.stringify(named.map((team) => `${team}=${consoleTokenOf(team)}`)),
    console_token: consoleTokenOf(null),
  };
}
