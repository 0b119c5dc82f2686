/**
 * Has one `flush` in flight at a time. Items that arrive meanwhile, or within one turn of the event loop, go into the
 * next one together, in order, and share its result. `gather` can make that turn longer.
 */
export function batcher<Item, Result>(
  flush: (items: Item[]) => Promise<Result>,
  gather: () => Promise<unknown> = () => new Promise(setImmediate),
): (item: Item) => Promise<Result> {
  let open: { items: Item[]; result: Promise<Result> } | undefined;
  let previous: Promise<unknown> = Promise.resolve();
  return (item) => {
    if (!open) {
      const items: Item[] = [];
      const result = previous.then(gather).then(() => {
        open = undefined;
        return flush(items);
      });
      previous = result.catch(() => {});
      open = { items, result };
    }
    open.items.push(item);
    return open.result;
  };
}
