/** A regular expression as a tree. What one character may be is left to the engine, as `accepts`. */
export type Node =
  | { type: "character"; accepts(character: string): boolean }
  | { type: "assertion"; holds(text: string, at: number): boolean }
  | { type: "choice"; options: Node[][]; group?: number }
  | { type: "look"; body: Node; isBehind: boolean; isNegated: boolean }
  | { type: "repeat"; body: Node; min: number; max: number; isLazy: boolean }
  | { type: "reference"; group: number };

const ASSERTION = /[$^]|\\[bB]/y;
const OPENING = /\((?:\?(<?)([=!])|\?(:)|\?<\w+>)?/y;
const REFERENCE = /\\([1-9])/y;
const CHARACTER = /\[(?:[^\]\\]|\\.)*\]|\\(?:[pPu]\{[^}]*\}|u\w{4}|x\w{2}|c\w|.)|./suy;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(?:(,)(\d*))?\})(\?)?/y;

export function parsePattern({ source, flags }: RegExp): Node {
  const ownFlags = `${flags.replace(/[gyd]/g, "")}y`;
  let [at, groups] = [0, 0];
  const take = (token: RegExp): RegExpExecArray | null => {
    token.lastIndex = at;
    const found = token.exec(source);
    at += found?.[0].length ?? 0;
    return found;
  };

  function choice(group?: number): Node {
    const options: Node[][] = [[]];
    while (at < source.length && source[at] !== ")") {
      if (take(/\|/y)) options.push([]);
      else options.at(-1)?.push(repeated(atom()));
    }
    at++;
    return { type: "choice", options, group };
  }

  function atom(): Node {
    const opening = take(OPENING);
    if (opening?.[2])
      return { type: "look", isBehind: !!opening[1], isNegated: opening[2] === "!", body: choice() };
    if (opening) return choice(opening[3] ? undefined : ++groups);
    const reference = take(REFERENCE);
    if (reference) return { type: "reference", group: Number(reference[1]) };
    const assertion = take(ASSERTION);
    const native = new RegExp((assertion ?? take(CHARACTER))?.[0] ?? "", ownFlags);
    const holds = (text: string, index: number): boolean => {
      native.lastIndex = index;
      return native.test(text);
    };
    if (assertion) return { type: "assertion", holds };
    const known: boolean[] = [];
    return {
      type: "character",
      accepts: (character) => (known[character.charCodeAt(0)] ??= holds(character, 0)),
    };
  }

  function repeated(body: Node): Node {
    const [found, sign, least, comma, most, lazy] = take(QUANTIFIER) ?? [];
    if (!found) return body;
    const min = sign ? Number(sign === "+") : Number(least);
    const max = sign === "?" ? 1 : sign || (comma && !most) ? Infinity : Number(most ?? least);
    return { type: "repeat", body, min, max, isLazy: !!lazy };
  }

  return choice();
}
