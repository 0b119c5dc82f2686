import { hash } from "node:crypto";

/** A 128-bit id from the parts. They are length-prefixed, so no two lists share one. */
export function hashOf(...parts: string[]): string {
  // A gateway hashes every step of every request, so this makes one call and no Hash object.
  let joined = "";
  for (const part of parts) joined += `${part.length}:${part}`;
  return hash("sha256", joined).slice(0, 32);
}
