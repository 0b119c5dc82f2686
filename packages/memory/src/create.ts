import { OnbookError } from "@onbook/service";
import { z } from "zod";
import type { MemoryAgent, Surroundings } from "./agent.ts";
import { methodFor } from "./method.ts";
import { reviewByRules } from "./rules/rules.ts";
import { type MemorySettings, type Overrides, overrides } from "./settings.ts";
import { plan } from "./steps/cues.ts";
import { shrink } from "./steps/window.ts";

export function createMemoryAgent(settings: MemorySettings, _surroundings: Surroundings): MemoryAgent {
  if ((settings.memoryModel ?? "rules") !== "rules") throw new OnbookError("--memory-model must be rules.");
  const agent = (replay: Overrides): MemoryAgent => ({
    plan: (view) => plan(methodFor(settings, view.run, replay), view),
    shrink: (view) => shrink(methodFor(settings, view.run, replay), view),
    async review(view) {
      const { decision, ...rest } = reviewByRules(methodFor(settings, view.run, replay), view);
      return { reason: null, reminder: null, cites: [], costUsd: 0, ...rest, ...decision };
    },
    settingsFor(run) {
      const { arm, preset, memoryModel } = methodFor(settings, run, replay);
      return { arm, preset, memoryModel, promptVersion: "none" };
    },
    with(given) {
      const parsed = overrides.safeParse(given);
      if (!parsed.success) throw new OnbookError(z.prettifyError(parsed.error));
      return agent({ ...replay, ...parsed.data });
    },
    describe: () => ["memory model: rules"],
  });
  return agent({});
}
