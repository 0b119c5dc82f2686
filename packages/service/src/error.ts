/** A fault that the user can put right. Its message says what happened, where, and what to do, on one line. */
export class OnbookError extends Error {
  override readonly name: string = "OnbookError";
}

/** The message of anything thrown. A refused connection to a dual-stack host keeps its message one level down. */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
