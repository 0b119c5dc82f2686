import type { Command } from "../command.ts";

/** In the order of `onbook --help`. Each loads on demand, so that a look at a bank does not wait for Kafka's client. */
export const COMMANDS: Record<string, () => Promise<Command>> = {
  // Serving.
  up: async () => (await import("./up.ts")).up,
  gateway: async () => (await import("./services.ts")).gateway,
  coach: async () => (await import("./services.ts")).coach,
  projector: async () => (await import("./services.ts")).projector,
  console: async () => (await import("./services.ts")).consoleService,
  analytics: async () => (await import("./services.ts")).analytics,
  // In and out.
  hook: async () => (await import("./hook.ts")).hook,
  import: async () => (await import("./import.ts")).importRuns,
  export: async () => (await import("./export.ts")).exportRuns,
  // Looking.
  runs: async () => (await import("./runs.ts")).runs,
  bank: async () => (await import("./bank.ts")).bank,
  tail: async () => (await import("./tail.ts")).tail,
  cost: async () => (await import("./cost.ts")).cost,
  // Working with the log.
  rebuild: async () => (await import("./rebuild.ts")).rebuild,
  replay: async () => (await import("./replay.ts")).replay,
  diff: async () => (await import("./diff.ts")).diff,
  forget: async () => (await import("./forget.ts")).forget,
  // Operating.
  lessons: async () => (await import("./lessons.ts")).lessons,
  mode: async () => (await import("./mode.ts")).mode,
  stop: async () => (await import("./stop.ts")).stop,
  doctor: async () => (await import("./doctor.ts")).doctor,
  // Measuring.
  attach: async () => (await import("./attach.ts")).attach,
  eval: async () => (await import("./eval.ts")).evaluate,
  score: async () => (await import("./score.ts")).score,
};
