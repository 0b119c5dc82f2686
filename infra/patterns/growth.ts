// Looks for a text on which a pattern's work grows faster than the text. It proves such growth, and not its absence.
import { boundsOf, stepsToSearch } from "./steps.ts";
import { type Node, parsePattern } from "./syntax.ts";

type Repeat = Extract<Node, { type: "repeat" }>;

/** A text is `start`, then `unit` many times, then `end`. */
export interface SlowText {
  start: string;
  unit: string;
  end: string;
}

const ALPHABET = [
  ..."a0A _-\n\t\r\x1b\x07é…─",
  ...Array.from({ length: 94 }, (_, code) => String.fromCharCode(33 + code)),
];
/** Linear patterns stay far below this, so reaching it ends an exponential search. */
const MOST_STEPS_A_CHARACTER = 3000;

export function slowTextFor(expression: RegExp): SlowText | undefined {
  const pattern = parsePattern(expression);
  const grows = ({ start, unit, end }: SlowText, count: number): boolean => {
    const limit = MOST_STEPS_A_CHARACTER * (start.length + unit.length * count);
    const [once = 0, twice = 0] = [count, 2 * count].map((times) =>
      stepsToSearch(pattern, start + unit.repeat(times) + end, expression.sticky, limit),
    );
    // Work that doubles with the text is linear. Quadratic work tends to four times.
    return twice > limit || twice > (count > 20 ? 2.4 : 2.1) * once;
  };
  const tried = new Set<string>();
  for (const text of candidates(pattern)) {
    const key = JSON.stringify(text);
    if (!tried.has(key) && grows(text, 12) && grows(text, 100)) return text;
    tried.add(key);
  }
}

/** For each repeat: texts that reach it and go round it many times, or that reach it many times. */
function* candidates(pattern: Node): Generator<SlowText> {
  const repeats = [...repeatsIn(pattern, "")];
  const repeated = repeats.flatMap(({ repeat }) => charactersIn(repeat));
  // One character from each class that the repeats tell apart.
  const classes = new Map(
    ALPHABET.toReversed().map((one) => [repeated.map((accepts) => +accepts(one)).join(""), one]),
  );
  for (const { repeat, start, previous } of repeats) {
    const inside = charactersIn(repeat);
    const isInside = (character: string): boolean => inside.some((accepts) => accepts(character));
    const units = [...examplesOf(repeat.body), ...[...classes.values()].filter(isInside), previous].filter(
      Boolean,
    );
    const stop = ALPHABET.findLast((character) => !isInside(character)) ?? "";
    for (const unit of units) {
      for (const end of ["", `${stop}\0`]) {
        yield { start, unit, end };
        // An option that is anchored at the start may take the whole text before a slower one is tried.
        if (!start) yield { start: "\0", unit, end };
        if (start) yield { start: "", unit: start + unit, end };
      }
      // A word's boundary may be what lets a match start again.
      for (const gap of [" ", "-", "\n"].filter(isInside))
        yield { start: "", unit: start + unit + gap, end: "\0" };
    }
  }
}

/** Each repeat that can go far, with a text that leads to it and the last piece of that text. */
function* repeatsIn(
  node: Node,
  start: string,
  previous = "",
): Generator<{ repeat: Repeat; start: string; previous: string }> {
  if (
    node.type === "repeat" &&
    node.max > 1 &&
    (boundsOf(node)[1] === Infinity || node.body.type !== "character")
  )
    yield { repeat: node, start, previous };
  if (node.type === "repeat" || node.type === "look") yield* repeatsIn(node.body, start, previous);
  if (node.type !== "choice") return;
  for (const items of node.options) {
    let [reached, last] = [start, previous];
    for (const item of items) {
      yield* repeatsIn(item, reached, last);
      const example = examplesOf(item).find(Boolean) ?? "";
      reached += example;
      last = item.type === "repeat" ? "" : last + example;
    }
  }
}

/** Short texts that the node matches, one for each of its options. */
function examplesOf(node: Node): string[] {
  if (node.type === "character") return [ALPHABET.find(node.accepts) ?? ""];
  if (node.type === "repeat") return [(examplesOf(node.body)[0] ?? "").repeat(boundsOf(node)[0])];
  if (node.type !== "choice") return [""];
  return node.options.map((items) => items.map((item) => examplesOf(item)[0]).join(""));
}

function charactersIn(node: Node): ((character: string) => boolean)[] {
  if (node.type === "character") return [node.accepts];
  if (node.type === "choice") return node.options.flat().flatMap(charactersIn);
  return node.type === "repeat" ? charactersIn(node.body) : [];
}
