/** Flags may ignore case, and quoting changes what every later character means. */
const TOO_HARD = /\(\?[a-zA-Z-]*i|\\Q|\[:/;
/** One escape, class, repeat count or character of a pattern in RE2's syntax. */
const PIECE =
  /\\[pPx]\{[^}]{0,64}\}|\\x..|\\[pP].|\\\d{1,3}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]?|\{\d+(?:,\d*)?\}|./gsu;
const LITERAL = /^(?:\\[^\w]|[^\\[.^$()|*+?])$/su;

/**
 * A text that every match of a pattern holds, so that most patterns can be ruled out without being compiled.
 * It is the longest run of plain characters outside any group, and empty where none is certain.
 */
export function requiredText(pattern: string): string {
  if (TOO_HARD.test(pattern)) return "";
  const pieces = pattern.match(PIECE) ?? [];
  let [longest, run, depth] = ["", "", 0];
  for (const [index, piece] of pieces.entries()) {
    // A repeat after a group of flags, as in `a(?s)*`, applies to what came before the group.
    const mayBeAbsent = /^[*?{]/.test(pieces[index + 1] ?? "") || /^\(\?[^:P<]/.test(ahead(pieces, index));
    if (piece === "|" && depth === 0) return "";
    if (piece === "(") depth++;
    if (piece === ")") depth--;
    run = depth === 0 && LITERAL.test(piece) && !mayBeAbsent ? run + piece.replace(/^\\/, "") : "";
    if (run.length > longest.length) longest = run;
  }
  return longest;
}

function ahead(pieces: string[], index: number): string {
  return pieces.slice(index + 1, index + 4).join("");
}
