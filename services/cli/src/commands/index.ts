import type { Command } from "../command.ts";
import { bank } from "./bank.ts";
import { diff } from "./diff.ts";
import { exportRuns } from "./export.ts";
import { forget } from "./forget.ts";
import { importRuns } from "./import.ts";
import { rebuild } from "./rebuild.ts";
import { replay } from "./replay.ts";
import { runs } from "./runs.ts";
import { analytics, coach, consoleService, gateway, projector } from "./services.ts";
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
  // In and out.
  importRuns,
  exportRuns,
  analytics,
  // Looking.
  runs,
  bank,
  tail,
  // Working with the log.
  rebuild,
  replay,
  diff,
  forget,
];
