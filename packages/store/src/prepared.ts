const names = new Map<string, string>();

/**
 * Marks a statement that runs at every step and finds its rows by key. Postgres then plans it once for a connection,
 * which saves more than running it costs. A plan made while a table was small would go on scanning it as it grows,
 * so these run with `enable_seqscan` off: outside a transaction by themselves, and inside one by its own setting.
 */
export function prepared(text: string): string {
  if (!names.has(text)) names.set(text, `onbook_${names.size}`);
  return text;
}

export function preparedName(text: string): string | undefined {
  return names.get(text);
}
