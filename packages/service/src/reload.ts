import type { Context } from "./context.ts";
import { messageOf, OnbookError } from "./error.ts";

export interface Reloaded<T> {
  current: T;
  /** Whether the newest edit of the config file was refused. */
  isStale: boolean;
}

/**
 * What `build` makes of a listener's tokens, made again at each edit of the config file. If the file cannot be read or
 * `build` throws, the previous value stays. So it does if the edit would leave the listener open without a token.
 */
export function followTokens<Settings, T extends { isOpen: boolean }>(
  listener: string,
  settings: Settings,
  { logger, onConfigChange }: Context,
  build: (settings: Settings) => T,
  onChange: () => void = () => {},
): Reloaded<T> {
  const reloaded = { current: build(settings), isStale: false };
  onConfigChange?.((readSettings) => {
    try {
      const next = build(readSettings() as Settings);
      if (next.isOpen && !reloaded.current.isOpen) {
        throw new OnbookError("It lists no token. Restart Onbook to serve without tokens.");
      }
      Object.assign(reloaded, { current: next, isStale: false });
      onChange();
      logger.info(
        `The ${listener} has read its tokens from the config file again. Other settings need a restart.`,
      );
    } catch (error) {
      reloaded.isStale = true;
      logger.error(
        `The ${listener} keeps its old tokens, as the config file cannot be used. ${messageOf(error)}`,
      );
    }
  });
  return reloaded;
}
