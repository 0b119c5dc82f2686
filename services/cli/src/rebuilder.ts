import type { Rebuilder } from "@onbook/console";
import { rebuild, verify } from "@onbook/projector";
import type { LogAndDatabase } from "./serve/remote.ts";

export function rebuilder(storage: LogAndDatabase): Rebuilder {
  return ({ verifyOnly, ...job }) => (verifyOnly ? verify : rebuild)({ ...storage, ...job });
}
