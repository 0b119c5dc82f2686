/** In the order of the keys, so that a report does not depend on the order of the runs. */
export function grouped<T, Key extends string | null>(items: T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return new Map([...groups].sort(([a], [b]) => ((a ?? "") < (b ?? "") ? -1 : 1)));
}
