/** What an empty text costs, to mask or to keep, in characters. */
const CHARACTERS_PER_TEXT = 100;

/** The rough size of a JSON value, in characters. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return CHARACTERS_PER_TEXT + value.length;
  let size = 0;
  if (typeof value === "object") for (const name in value) size += sizeOf(value[name as keyof typeof value]);
  return size;
}
