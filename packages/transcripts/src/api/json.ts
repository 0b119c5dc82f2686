/** Providers add fields and kinds of block every month, so these readers take what they know and pass over the rest. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function countOf(value: unknown): number {
  return Number.isSafeInteger(value) && (value as number) > 0 ? Math.min(value as number, 2 ** 31 - 1) : 0;
}

/** Tool arguments, which some APIs send as JSON text and others as a value. */
export function argumentsOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? {});
}

/** Message content as blocks. Anthropic and OpenAI let a string stand for one text block. */
export function blocksOf(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : listOf(content);
}

/** The text of a block. An image, a file or a sound leaves a mark in its place. */
export function blockText(block: Fields): string {
  const text = block.text ?? block.refusal;
  return typeof text === "string" ? text : `[… ${stringOf(block.type) || "content"} cut …]`;
}

export function contentText(content: unknown): string {
  return typeof content === "string" ? content : listOf(content).map(blockText).join("\n");
}

/** The message of an error in any provider's shape, or null if there is none. */
export function errorOf(error: unknown): string | null {
  if (!error) return null;
  return stringOf(error) || stringOf(fieldsOf(error).message) || JSON.stringify(error);
}

/** Adds the text in each of these fields of a stream's delta to the same field of `target`. */
export function appendText(target: Fields, delta: Fields, fields: readonly string[]): void {
  for (const field of fields) {
    if (delta[field]) target[field] = stringOf(target[field]) + stringOf(delta[field]);
  }
}
