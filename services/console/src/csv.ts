/** What makes a spreadsheet take a cell for a formula, also after spaces or in full-width form (OWASP, "CSV Injection"). */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

function cellOf(value: string | number | null): string {
  if (typeof value !== "string") return String(value ?? "");
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** RFC 4180, with text that stays text in a spreadsheet. Null is an empty cell. */
export function toCsv(rows: (string | number | null)[][]): string {
  return rows.map((row) => `${row.map(cellOf).join(",")}\r\n`).join("");
}
