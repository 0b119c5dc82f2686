/** At most `limit` characters of the text: its head and tail, around a mark that says how much is missing. */
export function cut(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const mark = (missing: number): string => `\n[… ${missing} characters cut …]\n`;
  const kept = limit - mark(text.length).length;
  if (kept < 0) return limit < 1 ? "" : `${text.slice(0, limit - 1).toWellFormed()}…`;
  const head = text.slice(0, Math.ceil(kept / 2));
  const tail = text.slice(text.length - Math.floor(kept / 2));
  return (head + mark(text.length - kept) + tail).toWellFormed();
}

/** Text that a terminal shows and does not obey: control and direction characters become visible escapes. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(
      /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

/** The start of the text on one line. */
export function oneLine(text: string, limit: number): string {
  const flatten = (part: string): string => part.replace(/\s+/g, " ").trim();
  // The start of a long text is nearly always enough.
  const start = flatten(text.slice(0, 2 * limit));
  const flat = start.length > limit || text.length <= 2 * limit ? start : flatten(text);
  return flat.length <= limit ? flat : `${flat.slice(0, limit - 1).toWellFormed()}…`;
}
