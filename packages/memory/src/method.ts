import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { isModelProvider, isReasoningModel, type ModelProvider } from "./models/providers.ts";
import { oncePerObject } from "./once.ts";
import type { RunInfo } from "./run.ts";
import type { Arm, CheckMode, CheckSettings, LessonMode, MemoryStyle, Overrides, Phase } from "./settings.ts";

export type Provider = ModelProvider | "recorded" | "rules";

/** How one run is reviewed: the settings with nothing left open. */
export interface Method {
  memoryModel: string;
  provider: Provider;
  /** What follows the colon: a model's id or a file. */
  model: string;
  memoryUrl: string | undefined;
  preset: "lean" | "paper";
  arm: Arm;
  trigger: "cue" | "interval";
  every: number;
  window: number;
  contextTokens: number;
  bankLimit: number;
  reminderLimit: number;
  prompts: Partial<Record<Phase, string>>;
  /** Its default depends on the gateway's `--wait`, so it is left open. */
  check: CheckMode | undefined;
  checkTool: string[];
  safeTool: string[];
  lessons: LessonMode;
  /** Only a replay has it. */
  lessonsAsOf: Overrides["lessonsAsOf"];
  memoryStyle: MemoryStyle;
  digest: "on" | "off";
}

/** On demand, this many steps at most pass between reviews. */
const LONGEST_GAP = 8;

/** Behind `openai:` there may be a small model on one's own server, unless its name says otherwise. */
function defaultContextTokens(provider: Provider, model: string): number {
  if (provider === "openai") return isReasoningModel(model) ? 100_000 : 8192;
  return provider === "azure" ? 100_000 : 200_000;
}

/** Later layers win. */
export function methodOf(...layers: Overrides[]): Method {
  const last = <K extends keyof Overrides>(key: K): Overrides[K] | undefined =>
    layers.findLast((layer) => layer[key] !== undefined)?.[key];
  const memoryModel = last("memoryModel") ?? "rules";
  const provider = memoryModel.split(":", 1)[0] as Provider;
  const model = memoryModel.slice(provider.length + 1);
  const preset = last("preset") ?? (provider === "recorded" ? "paper" : "lean");
  const arm = last("arm") ?? "selective";
  const everyStep = preset === "paper" || ["always", "full-bank", "retrieval"].includes(arm);
  const trigger = last("trigger") ?? (everyStep ? "interval" : "cue");
  // The other arms are defined by what they go without.
  const canDigest = preset === "lean" && (arm === "selective" || arm === "always");
  return {
    memoryModel,
    provider,
    model,
    memoryUrl: last("memoryUrl"),
    preset,
    arm,
    trigger,
    // Rules cost nothing, so there is nothing to save by passing over a step.
    every: last("every") ?? (trigger === "interval" || provider === "rules" ? 1 : LONGEST_GAP),
    window: last("window") ?? 8,
    contextTokens: last("contextTokens") ?? defaultContextTokens(provider, model),
    bankLimit: last("bankLimit") ?? 40,
    reminderLimit: last("reminderLimit") ?? 600,
    prompts: Object.assign({}, ...layers.map((layer) => layer.prompts)),
    check: last("check"),
    checkTool: last("checkTool") ?? [],
    safeTool: last("safeTool") ?? [],
    lessons: preset === "paper" ? "off" : (last("lessons") ?? "propose"),
    lessonsAsOf: last("lessonsAsOf"),
    memoryStyle: last("memoryStyle") ?? "literal",
    digest: canDigest ? (last("digest") ?? "on") : "off",
  };
}

const NO_REPLAY: Overrides = {};
/** Runs with the same settings share one method, so that what follows from a method is worked out once. */
const methodsUnder = oncePerObject((_settings: CheckSettings) =>
  oncePerObject((_replay: Overrides) => new LRUCache<string, Method>({ max: 256 })),
);

/** The fleet's settings, then the split, then each label rule that matches, then a replay's own. */
export function methodFor(
  settings: CheckSettings,
  run: Pick<RunInfo, "id" | "labels">,
  replay: Overrides = NO_REPLAY,
): Method {
  const rules = settings.byLabel ?? [];
  const matches = rules.map((rule) =>
    Object.entries(rule.labels).every(([key, value]) => run.labels[key] === value),
  );
  const arm = settings.split && drawArm(settings.split, run.id);
  const [known, key] = [methodsUnder(settings)(replay), `${arm} ${matches}`];
  let method = known.get(key);
  if (!method) {
    method = methodOf(
      settings,
      { arm },
      ...rules.flatMap((rule, index) => (matches[index] ? rule.settings : [])),
      replay,
    );
    known.set(key, method);
  }
  return method;
}

/** `--lessons` as it holds for a run, by its labels. It is `off` under the paper's preset. */
export function lessonsModeFor(settings: CheckSettings, run: Pick<RunInfo, "id" | "labels">): LessonMode {
  return methodFor(settings, run).lessons;
}

/** Whether its reviews call a model. */
export const isServed = ({ provider }: Method): boolean => isModelProvider(provider);

/** Rules and recordings read no prompt, so they have no use for a digest. */
export const keepsDigest = (method: Method): boolean => isServed(method) && method.digest === "on";

/** What a review records of its method. The address is left out, as it may hold a secret. */
export function recordOf(method: Method): Record<string, string> {
  const { provider: _provider, model: _model, memoryUrl: _url, prompts: _prompts, ...rest } = method;
  const { check: _check, checkTool: _checkTool, safeTool: _safeTool, ...ofReviews } = rest;
  // Rules and recordings have one wording, and their reviews must not be compared as if they had two.
  if (!isServed(method)) ofReviews.memoryStyle = "literal";
  if (!keepsDigest(method)) ofReviews.digest = "off";
  const set = Object.entries(ofReviews).filter(([, value]) => value !== undefined);
  return Object.fromEntries(set.map(([key, value]) => [key, String(value)]));
}

/** Every coach draws the same arm for a run, in whatever order the weights were written. */
function drawArm(weights: Partial<Record<Arm, number>>, runId: string): Arm | undefined {
  const arms = (Object.entries(weights) as [Arm, number][]).sort(([a], [b]) => (a < b ? -1 : 1));
  const total = arms.reduce((sum, [, weight]) => sum + weight, 0);
  let point = (createHash("sha256").update(runId).digest().readUInt32BE() / 2 ** 32) * total;
  for (const [arm, weight] of arms) {
    point -= weight;
    if (point < 0) return arm;
  }
  return undefined;
}
