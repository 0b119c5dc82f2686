import { type Logger, pino } from "pino";
import { Registry } from "prom-client";

export type { Logger };

/** What every service is handed instead of reaching for globals. */
export interface Context {
  logger: Logger;
  metrics: Registry;
  now(): number;
  /** With a config file: calls back at each edit of it. `readSettings` throws if the edit is bad. */
  onConfigChange?(listener: (readSettings: () => unknown) => void): void;
}

export interface Service {
  /** Finishes what is in hand, then releases everything. */
  stop(): Promise<void>;
}

/** Logs go to standard error as JSON lines, which leaves standard output to the command. */
export function createContext(level: string): Context {
  return { logger: pino({ level, base: null }, process.stderr), metrics: new Registry(), now: Date.now };
}
