import type { Rebuilder } from "@onbook/console";
import { rebuild, verify } from "@onbook/projector";
import type { Backing } from "./serve/remote.ts";

export function rebuilder(backing: Backing): Rebuilder {
  return ({ verifyOnly, ...job }) => (verifyOnly ? verify : rebuild)({ ...backing, ...job });
}
