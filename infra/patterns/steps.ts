import type { Node } from "./syntax.ts";

type Next = (at: number) => boolean;

/** Bounds are scaled down, so that a short text passes them. One over this is as good as none. */
const LARGEST_BOUND = 5000;

export function boundsOf({ min, max, body }: Extract<Node, { type: "repeat" }>): [min: number, max: number] {
  // A group keeps enough rounds for repeats inside it to show that they multiply.
  const most = min === max ? 3 : body.type === "character" ? 6 : 16;
  return [Math.min(min, 3), max > LARGEST_BOUND ? Infinity : Math.min(max, most)];
}

/** The steps that a backtracking engine such as V8's takes to find every match. Past `limit` it stops counting. */
export function stepsToSearch(pattern: Node, text: string, isSticky: boolean, limit: number): number {
  const groups: string[] = [];
  let steps = 0;

  function match(node: Node, at: number, way: 1 | -1, next: Next): boolean {
    if (++steps > limit) return true;
    switch (node.type) {
      case "character": {
        const character = text[way > 0 ? at : at - 1];
        return character !== undefined && node.accepts(character) && next(at + way);
      }
      case "assertion":
        return node.holds(text, at) && next(at);
      case "reference": {
        const said = groups[node.group] ?? "";
        return text.startsWith(said, at) && next(at + said.length);
      }
      case "look":
        return match(node.body, at, node.isBehind ? -1 : 1, () => true) !== node.isNegated && next(at);
      case "choice": {
        const { group } = node;
        const closed: Next = (end) => {
          if (group) groups[group] = text.slice(at, end);
          return next(end);
        };
        return node.options.some((items) => sequence(items, 0, at, way, closed));
      }
      case "repeat": {
        const [min, max] = boundsOf(node);
        const after = (count: number, from: number): boolean => {
          const again = (): boolean =>
            count < max &&
            match(node.body, from, way, (end) => (end !== from || count < min) && after(count + 1, end));
          if (count < min) return again();
          return node.isLazy ? next(from) || again() : again() || next(from);
        };
        return after(0, at);
      }
    }
  }

  function sequence(items: Node[], done: number, at: number, way: 1 | -1, next: Next): boolean {
    const item = items[way > 0 ? done : items.length - 1 - done];
    return item ? match(item, at, way, (end) => sequence(items, done + 1, end, way, next)) : next(at);
  }

  for (let start = 0; start <= text.length && steps <= limit; ) {
    let end = start;
    const isMatch = match(pattern, start, 1, (at) => {
      end = at;
      return true;
    });
    if (isSticky && !isMatch) break;
    start = Math.max(end, start + 1);
  }
  return steps;
}
