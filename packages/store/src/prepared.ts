const names = new Map<string, string>();

/**
 * What prepared statements run under. A plan made while a table was small would go on scanning it as it grows. And left
 * to choose, Postgres plans a statement anew at every run if it takes a list of keys.
 */
const BY_KEY = ["enable_seqscan = off", "plan_cache_mode = force_generic_plan"];
export const SESSION_BY_KEY = BY_KEY.map((setting) => `set ${setting}`).join("; ");
export const TRANSACTION_BY_KEY = BY_KEY.map((setting) => `set local ${setting}`).join("; ");

/**
 * Marks a statement that runs at every step and finds its rows by key. Postgres then plans it once for a connection,
 * which saves more than running it costs. A transaction that runs one should begin with `TRANSACTION_BY_KEY`.
 */
export function prepared(text: string): string {
  if (!names.has(text)) names.set(text, `onbook_${names.size}`);
  return text;
}

export function preparedName(text: string): string | undefined {
  return names.get(text);
}
