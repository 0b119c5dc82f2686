import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { amount, httpUrl, messageOf, pattern, setting, timeout, wholeNumber } from "@onbook/service";
import { z } from "zod";
import { MODEL_PROVIDERS } from "./models/providers.ts";

const ARMS = ["selective", "always", "full-bank", "advisor", "retrieval", "off"] as const;
const PHASES = ["review", "edit", "decide", "advise", "check"] as const;
export type Arm = (typeof ARMS)[number];
export type Phase = (typeof PHASES)[number];
export type ReviewPhase = Exclude<Phase, "check">;

const CHECK_MODES = ["never", "auto", "always"] as const;
export type CheckMode = (typeof CHECK_MODES)[number];

const LESSON_MODES = ["propose", "auto", "off"] as const;
export type LessonMode = (typeof LESSON_MODES)[number];

const MEMORY_STYLES = ["literal", "abstracted"] as const;
export type MemoryStyle = (typeof MEMORY_STYLES)[number];

const MODEL_FORMS = `${Object.keys(MODEL_PROVIDERS).join(":ID, ")}:ID, rules or recorded:FILE`;

const arm = z.enum(ARMS);
const promptTexts = z.partialRecord(
  z.enum(PHASES),
  z
    .string()
    .trim()
    .min(1)
    .max(50_000)
    .overwrite((text) => text.replaceAll("\r\n", "\n")),
);

/** A password or a key in the query would end up in error messages. Azure's deployments need their one parameter. */
const serverUrl = httpUrl
  .max(2000)
  .regex(
    /^[^/]*\/\/[^/@?#]+(?:\/[^?#]*)?(?:\?api-version=[\w.-]+)?$/,
    "must have no password, query or fragment, apart from ?api-version=",
  );

/** A config file gives these as they are; a flag or a variable gives them as JSON. */
function structured<T extends z.ZodType>(schema: T): z.ZodPreprocess<T> {
  return z.preprocess((value, context) => {
    try {
      return typeof value === "string" ? JSON.parse(value) : value;
    } catch {
      context.addIssue("must be JSON");
      return z.NEVER;
    }
  }, schema);
}

const promptFolder = z.preprocess((value, context) => {
  if (typeof value !== "string") return value;
  try {
    const files = readdirSync(value);
    const found = PHASES.filter((phase) => files.includes(`${phase}.md`));
    if (found.length === 0) throw new Error(`it holds none of ${PHASES.join(".md, ")}.md`);
    return Object.fromEntries(
      found.map((phase) => [phase, readFileSync(join(value, `${phase}.md`), "utf8")]),
    );
  } catch (error) {
    context.addIssue(`must be a folder of prompts: ${messageOf(error)}`);
    return z.NEVER;
  }
}, promptTexts);

/** The settings that can differ from run to run. Those left out come from the preset. */
const perRun = {
  memoryModel: setting(
    z
      .string()
      .max(1000)
      .regex(
        new RegExp(`^(?:rules|(?:${Object.keys(MODEL_PROVIDERS).join("|")}|recorded):\\P{Cc}+)$`, "u"),
        `must be ${MODEL_FORMS}`,
      )
      .optional(),
    {
      help: `${MODEL_FORMS} (default: an Anthropic model if ANTHROPIC_API_KEY is set, else rules)`,
      value: "MODEL",
    },
  ),
  memoryUrl: setting(serverUrl.optional(), {
    help: "where the memory model is served (default: its provider's own address)",
    value: "URL",
  }),
  preset: setting(z.enum(["lean", "paper"]).optional(), {
    help: "lean (the default) or paper, the published method",
    value: "NAME",
  }),
  arm: setting(arm.optional(), { help: `what agents get: ${ARMS.join(", ")}`, value: "ARM" }),
  trigger: setting(z.enum(["cue", "interval"]).optional(), {
    help: "cue: review on demand as well as by --every; interval: by --every alone",
    value: "WHEN",
  }),
  every: setting(wholeNumber(1, 100).optional(), { help: "review at least every N steps", value: "N" }),
  window: setting(wholeNumber(1, 32).optional(), {
    help: "how many of the latest steps a review sees at least (default: 8)",
    value: "K",
  }),
  contextTokens: setting(wholeNumber(4096).optional(), {
    help: "the memory model's context size, which prompts are fitted to (default: by the model; 8192 for an open one)",
    value: "TOKENS",
  }),
  bankLimit: setting(wholeNumber(4, 1000).optional(), {
    help: "the number of entries past which a bank is consolidated (default: 40)",
    value: "N",
  }),
  reminderLimit: setting(wholeNumber(100, 8000).optional(), {
    help: "the length past which a reminder is suppressed (default: 600)",
    value: "CHARACTERS",
  }),
  prompts: setting(promptFolder.optional(), {
    help: "a folder with your own review.md, edit.md, decide.md, advise.md or check.md",
    value: "DIR",
  }),
  check: setting(z.enum(CHECK_MODES).optional(), {
    help: "hold and check replies with a call that is hard to undo: never; auto, which delays no streamed text; or always (default: auto; never under --wait never or --preset paper)",
    value: "WHEN",
  }),
  checkTool: setting(z.array(pattern).max(100).optional(), {
    help: "check every call of the tools whose names match",
    value: "REGEX",
    repeat: true,
  }),
  safeTool: setting(z.array(pattern).max(100).optional(), {
    help: "check no call of the tools whose names match, unless --check-tool matches too",
    value: "REGEX",
    repeat: true,
  }),
  lessons: setting(z.enum(LESSON_MODES).optional(), {
    help: "propose (the default): what is learned from other runs waits for approval; auto: it does not; off: no lessons, as under --preset paper",
    value: "MODE",
  }),
  memoryStyle: setting(z.enum(MEMORY_STYLES).optional(), {
    help: "how a model words entries and lessons: literal (the default), with exact names and values, or abstracted",
    value: "STYLE",
  }),
  digest: setting(z.enum(["on", "off"]).optional(), {
    help: "on (the default): a model compresses a long run's old steps for its reviews; off, as under --preset paper",
    value: "on|off",
  }),
};

/** The settings that only a replay has. */
export const replaySettings = z.object({
  lessonsAsOf: setting(z.enum(["step", "now"]).optional(), {
    help: "step (the default): only the lessons that were active at the time of each step; now: today's",
    value: "WHEN",
  }),
});

/** What a replay may change. It names no folder, and leaves the budgets alone. */
export const overrides = z.strictObject({
  ...perRun,
  ...replaySettings.shape,
  prompts: promptTexts.optional(),
});
export type Overrides = z.output<typeof overrides>;

const price = z.strictObject({
  input: amount,
  output: amount,
  cacheRead: amount.optional(),
  cacheWrite: amount.optional(),
});
export type Price = z.output<typeof price>;

const byLabel = z.array(
  z.strictObject({ labels: z.record(z.string(), z.string()), settings: z.strictObject(perRun) }),
);
const split = z
  .partialRecord(arm, amount)
  .refine((weights) => Object.values(weights).some((weight) => weight > 0), "must give some arm a weight");

export const memorySettings = z.object({
  ...perRun,
  byLabel: setting(structured(byLabel).optional(), {
    help: 'settings for runs with given labels: [{"labels":{…},"settings":{…}}]',
    value: "JSON",
  }),
  split: setting(structured(split).optional(), {
    help: 'divide runs between arms by weight: {"selective":9,"off":1}',
    value: "JSON",
  }),
  reviewDeadline: setting(timeout.prefault("90s"), {
    help: "how long a review may take, retries included, before it has failed",
    value: "TIME",
  }),
  dailyTokens: setting(wholeNumber(0).prefault(50_000_000), {
    help: "the fleet's budget for a UTC day, in tokens",
    value: "TOKENS",
  }),
  dailyUsd: setting(amount.prefault(100), {
    help: "the fleet's budget for a UTC day, in dollars",
    value: "USD",
  }),
  teamDailyTokens: setting(
    z
      .array(
        z.string().regex(/^(?:[\w.-]{1,64}|\*)=\d{1,15}$/, "must be NAME=TOKENS, such as payments=5000000"),
      )
      .optional(),
    {
      help: "one team's budget for a UTC day, in tokens; the name * stands for each team without its own",
      value: "NAME=TOKENS",
      repeat: true,
    },
  ),
  teamDailyUsd: setting(
    z
      .array(
        z.string().regex(/^(?:[\w.-]{1,64}|\*)=\d{1,9}(?:\.\d+)?$/, "must be NAME=USD, such as payments=20"),
      )
      .optional(),
    {
      help: "one team's budget for a UTC day, in dollars; the name * stands for each team without its own",
      value: "NAME=USD",
      repeat: true,
    },
  ),
  runTokens: setting(wholeNumber(0).optional(), { help: "one run's budget, in tokens", value: "TOKENS" }),
  runUsd: setting(amount.optional(), { help: "one run's budget, in dollars", value: "USD" }),
  tokensPerMinute: setting(wholeNumber(1).prefault(2_000_000), {
    help: "the most that one coach sends to the memory model in a minute",
    value: "TOKENS",
  }),
  prices: setting(structured(z.record(z.string(), price)).optional(), {
    help: 'dollars a million tokens, by model id: {"ID":{"input":1,"output":5}}',
    value: "JSON",
  }),
  embeddingsUrl: setting(serverUrl.optional(), {
    help: "an OpenAI-compatible embeddings server, for the retrieval arm",
    value: "URL",
  }),
  embeddingsModel: setting(z.string().min(1).prefault("sentence-transformers/all-MiniLM-L6-v2"), {
    help: "the model to ask that server for",
    value: "ID",
  }),
});
export type MemorySettings = z.output<typeof memorySettings>;

/** What a gateway must know to tell which replies to hold. Give it the same values as the coaches. */
export const checkSettings = memorySettings.pick({
  check: true,
  checkTool: true,
  safeTool: true,
  lessons: true,
  preset: true,
  arm: true,
  split: true,
  byLabel: true,
});
export type CheckSettings = z.output<typeof checkSettings>;
