import { type Context, createContext, Script } from "node:vm";

const TRIES = 3;
let runner: { script: Script; context: Context } | undefined;

/**
 * The result of synchronous work, or of `whenLate` if it takes over `ms`. Node can interrupt even a regular expression,
 * but only under a script that `vm` runs. The work is ended at any point, and none of its `finally` blocks run.
 */
export function runWithin<T>(ms: number, work: () => T, whenLate: () => T): T {
  runner ??= { script: new Script("work()"), context: createContext({}) };
  const { script, context } = runner;
  for (let left = TRIES; left > 0; left--) {
    const before = process.cpuUsage();
    context.work = work;
    try {
      return script.runInContext(context, { timeout: Math.ceil(ms) });
    } catch (error) {
      if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      // The limit is by the clock. Work that spent most of it waiting for a CPU gets another try.
      const { user, system } = process.cpuUsage(before);
      if ((user + system) / 1000 > ms / 2) break;
    } finally {
      context.work = undefined;
    }
  }
  return whenLate();
}
