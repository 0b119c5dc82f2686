/** The projected tables that hold a run's rows, each with the column that names the run. */
export const RUN_TABLES: Readonly<Record<string, string>> = {
  runs: "id",
  steps: "run_id",
  actions: "run_id",
  banks: "run_id",
  mutations: "run_id",
  reviews: "run_id",
  proposals: "run_id",
  resolutions: "run_id",
  checks: "run_id",
  digest_sections: "run_id",
  drawings: "run_id",
  deliveries: "run_id",
  claims: "run_id",
  ledger: "run_id",
  commands: "run_id",
  ratings: "run_id",
  dead_letters: "run_id",
  run_words: "run_id",
  run_totals: "run_id",
  run_costs: "run_id",
  stops: "run_id",
  operator_actions: "run_id",
};

/** The tables beside the projected ones whose rows go with their run. `replies` is dealt with on its own. */
export const UNPROJECTED_RUN_TABLES: Readonly<Record<string, string>> = {
  reported_steps: "run_id",
  claimed_steps: "run_id",
  mcp_calls: "run_id",
  import_arrivals: "run_id",
};

/** The projected totals that outlive expired runs, each with its column of time. */
export const TOTALS: Readonly<Record<string, string>> = { activity: "start", team_activity: "start" };

/** Every table that is a function of the log, each with a column by which differences are reported. */
export const PROJECTED_TABLES: Readonly<Record<string, string>> = {
  offsets: "topic",
  ...RUN_TABLES,
  modes: "label",
  mode_switches: "label",
  token_teams: "team",
  team_mode_switches: "team",
  team_activity: "team",
  lessons: "id",
  forgotten: "hash",
  activity: "measure",
};

/** Projected tables that gateways also write, ahead of the log. Each has `run_id` and `review_id`. */
export const WRITTEN_AHEAD: readonly string[] = ["claims", "ledger"];
