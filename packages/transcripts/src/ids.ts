export { hashOf } from "@onbook/service";

/** Hosted providers give replies and tool calls random ids, which no other has. Some servers count from `call_0`. */
export function isRandomId(id: string): boolean {
  return /[A-Za-z\d]{16}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.test(id);
}
