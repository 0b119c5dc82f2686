/** Installers and builds report each item on a line such as "Unpacking x", "Compiling y" or "Get:12 z". */
const PROGRESS = /^ {0,12}(?:[A-Za-z][a-z]{2,14}ing |Get:\d)/;
const TROUBLE = /error|fail|warn|missing|denied|cannot|not found|\bno$/i;
/** Of a stretch of such lines, this many stay at each end. It is cut only if at least as many go as stay. */
const KEPT = 3;

/** Output without the middle of each long stretch of progress lines. A line that reports trouble ends a stretch. */
export function withoutProgress(text: string): string {
  const kept: string[] = [];
  let stretch = 0;
  const endStretch = (): void => {
    const middle = stretch - 2 * KEPT;
    if (middle >= 2 * KEPT) kept.splice(-KEPT - middle, middle, `[… ${middle} such lines cut …]`);
    stretch = 0;
  };
  for (const line of text.split("\n")) {
    if (PROGRESS.test(line) && !TROUBLE.test(line)) stretch += 1;
    else endStretch();
    kept.push(line);
  }
  endStretch();
  return kept.join("\n");
}
