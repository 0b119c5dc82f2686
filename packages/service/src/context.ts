import { type Logger, pino } from "pino";
import { Registry } from "prom-client";

export type { Logger };

/** What every service is handed instead of reaching for globals. */
export interface Context {
  logger: Logger;
  metrics: Registry;
  now(): number;
}

export interface Service {
  /** Finishes what is in hand, then releases everything. */
  stop(): Promise<void>;
}

/** Logs go to standard error as JSON lines, which leaves standard output to the command. */
export function createContext(level: string): Context {
  return { logger: pino({ level, base: null }, process.stderr), metrics: new Registry(), now: Date.now };
}
