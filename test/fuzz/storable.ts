import assert from "node:assert/strict";
import { encodeEvent, type OnbookEvent } from "@onbook/schemas";
import { fitEvent } from "@onbook/transcripts";

/** The log takes the event, so that no step is dropped for what an agent or a provider wrote. */
export function assertStorable(event: OnbookEvent): void {
  const encoded = encodeEvent(fitEvent(event), 1);
  assert.equal("flaw" in encoded ? encoded.flaw : null, null);
}
