import { createHash } from "node:crypto";

/** A 128-bit id from the parts. They are length-prefixed, so no two lists share one. */
export function hashOf(...parts: string[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 32);
}
