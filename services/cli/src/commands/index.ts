import type { Command } from "../command.ts";
import { bank } from "./bank.ts";
import { runs } from "./runs.ts";
import { coach, consoleService, gateway, projector } from "./services.ts";
import { tail } from "./tail.ts";
import { up } from "./up.ts";

/** In the order of `onbook --help`. */
export const COMMANDS: Command[] = [
  // Serving.
  up,
  gateway,
  coach,
  projector,
  consoleService,
  // Looking.
  runs,
  bank,
  tail,
];
