/** The text if it is a W3C trace context: a version, a trace id, a span id and flags. An invalid one is to be ignored. */
export function traceparentIn(text: string): string | null {
  return /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}(?=-|$)/.exec(text)?.[0] ?? null;
}
